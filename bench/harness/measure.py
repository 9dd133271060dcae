"""Builds the drivers of some rows, and takes their interleaved runs."""

import os
import re
import shlex
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from .builds import tool
from .drivers import DRIVERS
from .results import Result, Sample, summarise
from .runners import Report, Runner, Stage
from .system import CLIENT_CORE, CORES, BenchError, say
from .workloads import Job, Row


@dataclass(frozen=True)
class Entrant:
    name: str
    driver: str
    job: Job


def entrants(row: Row) -> list[Entrant]:
    everyone = [
        Entrant(name, "weft" if name in row.resized else name, row.resized.get(name, row.job))
        for name in row.entrants
    ]
    return [entrant for entrant in everyone if entrant.driver in DRIVERS]


def _machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{models[0] if models else os.uname().machine}, {len(CORES)} cores"


def _sample(job: Job, report: Report, server_cpu: float) -> Sample:
    units = job.calls * (job.megabytes or 1)
    latencies = {"p50": report.p50, "p99": report.p99}
    return {
        "cpu": report.cpu * 1e6 / units,
        "rate": units / report.wall,
        **{key: value * 1e6 for key, value in latencies.items() if value is not None},
        "memory": report.peak_kib / 1024,
        "compiling": report.compiling / report.wall,
        "client": report.cpu / report.wall,
        "server": min(server_cpu / report.wall, 1),
    }


class Bench:
    """A driver that fails is reported and left out, and the others go on."""

    def __init__(self, stage: Stage, field: list[Entrant]) -> None:
        self.stage = stage
        self.runners: dict[str, Runner] = {}
        self.failures: list[str] = []
        tool("stopwatch")
        for name in dict.fromkeys(entrant.driver for entrant in field):
            say(f"building {name}")
            try:
                self.runners[name] = DRIVERS[name].runner(DRIVERS[name].build(), stage)
            except BenchError as error:
                self._fail(name, error)
        for entrant in field:
            stage.servers.get(entrant.job.server)
        # Drivers inherit this, and the runner itself sleeps while they work.
        os.sched_setaffinity(0, [CLIENT_CORE])

    def _fail(self, what: str, error: BenchError) -> None:
        say(f"{what}: {error}")
        self.failures.append(what)

    def command_line(self, entrant: Entrant) -> str:
        runner = self.runners[entrant.driver]
        variables = [f"{k}={v}" for k, v in runner.env.items() if os.environ.get(k) != v]
        setting = ["taskset", "-c", str(CLIENT_CORE), "env", "-u", "SSL_CERT_FILE", *variables]
        return f"{shlex.join(setting)} \\\n  {shlex.join(runner.command(entrant.job))}"

    def _run_once(self, runner: Runner, job: Job) -> tuple[Sample, str]:
        server = self.stage.servers.get(job.server)
        before = server.cpu_seconds()
        report = runner.measure(job)
        share = job.calls / (job.calls + job.warmup * runner.warms_up)
        # A cold run is many processes, and cache hits do not reach the server.
        server_cpu = 0 if job.cold or job.tier else (server.cpu_seconds() - before) * share
        version = f"{runner.program.version} {report.version}".strip()
        return _sample(job, report, server_cpu), version

    def measure(self, row: Row, field: list[Entrant], runs: int) -> Result:
        field = [entrant for entrant in field if entrant.driver in self.runners]
        jobs: dict[str, Job] = {}
        samples: dict[str, list[Sample]] = {entrant.name: [] for entrant in field}
        versions: dict[str, str] = {}
        for turn in range(runs):
            # Alternating the order cancels a steady drift.
            for entrant in field[:: -1 if turn % 2 else 1]:
                name, runner = entrant.name, self.runners[entrant.driver]
                if name not in samples:
                    continue
                try:
                    if name not in jobs:
                        jobs[name] = runner.rehearse(entrant.job)
                    sample, versions[entrant.driver] = self._run_once(runner, jobs[name])
                    samples[name].append(sample)
                except BenchError as error:
                    self._fail(f"{name} on {row.key}", error)
                    del samples[name]
        return Result(
            date=datetime.now(UTC).isoformat(timespec="seconds"),
            machine=_machine(),
            server=self.stage.servers.get(field[0].job.server).version if field else "no server",
            runs=runs,
            versions=versions,
            figures={name: summarise(taken) for name, taken in samples.items()},
        )
