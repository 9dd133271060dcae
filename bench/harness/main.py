"""The command line of bench/run."""

import argparse
import json
import shlex
import signal
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from . import report, results, tables
from .drivers import DRIVERS
from .measure import Bench, Entrant, entrants
from .runners import Stage
from .servers import Servers
from .system import BENCH, BUILD, CORES, ROOT, BenchError, say
from .workloads import ROWS, Row

RUNS, SECONDS = 5, 0.25
MEASURED, REPORTED = BUILD / "results.json", BENCH / "results.json"


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Measures weft against its peers, after installing and building what it needs.",
        epilog=f"Rows: {', '.join(row.key for row in ROWS)}. Drivers: {', '.join(DRIVERS)}.",
    )
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help="a workload or one of its rows (all)")
    add("--json", type=Path, metavar="FILE", help="write the ratios that have targets")
    add("--runs", type=_count, metavar="N", help=f"runs of each driver ({RUNS})")
    add("--report", action="store_true", help="then update docs/performance.md and its chart")
    add("--report-only", action="store_true", help="update them from earlier runs")
    add = parser.add_argument_group("for tuning; these results are never reported").add_argument
    add("--only", type=lambda text: text.split(","), metavar="DRIVER,...", help="only these")
    add("--quick", action="store_true", help="one short run of each driver")
    add("--calls", type=_count, metavar="N", help="calls in a run, where the row leaves it open")
    add("--server", choices=("canned", "h2o", "nginx"), help="another server for 1 KiB calls")
    add("--wrap", type=shlex.split, metavar="COMMAND", help="run drivers under perf or the like")
    add("--serve", action="store_true", help="print the drivers' commands and keep the servers up")
    return parser


def _is_tuning(options: argparse.Namespace) -> bool:
    flags = ("only", "quick", "calls", "server", "wrap", "serve")
    return options.runs < RUNS or any(getattr(options, flag) for flag in flags)


def _parse() -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_intermixed_args()
    options.runs = options.runs or (1 if options.quick else RUNS)
    names = {name for row in ROWS for name in (row.key, row.workload)}
    unknown = {*options.workloads} - names | {*(options.only or [])} - {*DRIVERS}
    if unknown:
        parser.error(f"no such workload or driver: {', '.join(sorted(unknown))} (see --help)")
    if options.report and _is_tuning(options):
        parser.error(f"--report needs at least {RUNS} runs, and none of the options for tuning")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"--json: {options.json.parent} is not a directory")
    return options


def _field(row: Row, options: argparse.Namespace) -> list[Entrant]:
    field = []
    for entrant in entrants(row):
        job = entrant.job
        if options.server and job.resource == "small" and job.server in ("canned", "h2o", "nginx"):
            job = replace(job, server=options.server)
        job = replace(job, calls=job.calls or options.calls or (20_000 if options.serve else 0))
        if not options.only or entrant.driver in options.only:
            field.append(replace(entrant, job=job))
    return field


def _serve(bench: Bench, plan: list[tuple[Row, list[Entrant]]]) -> None:
    for row, field in plan:
        for entrant in field:
            if entrant.driver in bench.runners:
                print(f"# {row.key} {entrant.name}\n{bench.command_line(entrant)}", flush=True)
    say("the servers are up until this process is interrupted")
    signal.pause()


def _measure(
    bench: Bench, plan: list[tuple[Row, list[Entrant]]], options: argparse.Namespace
) -> None:
    taken, ratios = [], []
    for row, field in plan:
        result = bench.measure(row, field, options.runs)
        print(tables.figures(row, result), flush=True)
        taken.append(result)
        ratios += results.ratios(row, result)
        if len(result.figures) == len(field) and not _is_tuning(options):
            results.merge(MEASURED, {row.key: result})
    print(tables.versions(taken))
    if ratios:
        print(tables.verdicts(ratios))
    if options.json:
        entries = [ratio.as_json() for ratio in ratios if ratio.target is not None]
        options.json.write_text(json.dumps(entries, indent=1) + "\n")


def _run(options: argparse.Namespace) -> list[str]:
    """Returns what failed."""
    wanted = set(options.workloads)
    rows = [row for row in ROWS if not wanted or wanted & {row.key, row.workload}]
    plan = [(row, field) for row in rows if (field := _field(row, options))]
    if not plan:
        raise BenchError("none of those drivers takes part in those workloads")
    if len(CORES) < 2:
        raise BenchError("two cores are needed: one for the server and one for the client")
    BUILD.mkdir(parents=True, exist_ok=True)
    with ExitStack() as cleanup:
        directory = Path(cleanup.enter_context(tempfile.TemporaryDirectory("", "run-", BUILD)))
        seconds = SECONDS / 3 if options.quick else SECONDS
        stage = Stage(cleanup, directory, Servers(cleanup, directory), seconds, options.wrap or [])
        bench = Bench(stage, [entrant for _, field in plan for entrant in field])
        if options.serve:
            _serve(bench, plan)
        else:
            _measure(bench, plan, options)
    return bench.failures


def main() -> int:
    """A missed target is a result. Only a failure to measure gives a status other than 0."""
    options = _parse()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        failures = [] if options.report_only else _run(options)
        if options.report or options.report_only:
            if not MEASURED.exists() and not REPORTED.exists():
                raise BenchError("there are no complete results to report")
            latest = results.merge(REPORTED, results.load(MEASURED))
            report.write(ROOT / "docs" / "performance.md", latest)
        if failures:
            raise BenchError(f"failed, and so left out: {'; '.join(failures)}")
    except BenchError as error:
        say(f"bench/run: {error}")
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
