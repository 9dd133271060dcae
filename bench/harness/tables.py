"""Results as Markdown tables, padded so that they also read well on a terminal."""

from .results import Ratio, Result
from .workloads import Row


def table(head: list[str], body: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(head, *body, strict=True)]
    lines = [head, ["-" * width for width in widths], *body]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _spread(figure: list[float] | None, scale: float) -> str:
    if figure is None:
        return ""
    median, least, most = (_number(value * scale) for value in figure)
    return median if least == most else f"{median} ({least}-{most})"


def figures(row: Row, result: Result) -> str:
    slow = row.job.megabytes or row.job.cold or row.job.concurrency > row.job.limit
    time_unit, time_scale = ("ms", 1e-3) if slow else ("µs", 1)
    columns = {
        "cpu": ("CPU µs/MB" if row.job.megabytes else "CPU µs/call", 1),
        "rate": ("MB/s" if row.job.megabytes else "Calls/s", 1),
        "p50": (f"p50 {time_unit}", time_scale),
        "p99": (f"p99 {time_unit}", time_scale),
        "memory": ("Peak MiB", 1),
    }
    if row.job.megabytes:
        del columns["p99"]  # A run is one call.
    body = []
    for name, found in result.figures.items():
        cells = [_spread(found.get(metric), scale) for metric, (_, scale) in columns.items()]
        server = result.median(name, "server")
        load = f"{server:.0%}" * (server > 0) + ", the bottleneck" * result.server_bound(name)
        warming = result.compiling(name) and not row.job.cold
        notes = " (floor)" * (name == "h2load") + " (still compiling)" * warming
        body.append([name + notes, *cells, load])
    title = (
        f"**{row.key}**: {row.what}. HTTP/{'2' if row.job.http == 2 else '1.1'}, {result.server}."
    )
    head = ["Client", *(label for label, _ in columns.values()), "Server busy"]
    return f"{title}\n\n{table(head, body)}"


def _verdict(ratio: Ratio) -> str:
    words = [] if ratio.target is None else ["**missed**" if ratio.missed else "met"]
    if ratio.ratio < 1 and not ratio.scaling:
        words.append("**behind**")
    return ", ".join([*words, *ratio.caveats])


def verdicts(ratios: list[Ratio]) -> str:
    body = [
        [
            ratio.row.key,
            ratio.interface,
            ratio.metric,
            f"{ratio.subject} against {ratio.peer}" if ratio.scaling else ratio.peer,
            f"{ratio.ratio:.2f}",
            "none" if ratio.target is None else f"{ratio.target:.3g}",
            _verdict(ratio),
        ]
        for ratio in ratios
    ]
    targets = [ratio for ratio in ratios if ratio.target is not None]
    met = sum(not ratio.missed for ratio in targets)
    head = ["Workload", "Interface", "Metric", "Best peer", "Ratio", "Target", "Verdict"]
    summary = f"A ratio above 1 favours weft. Targets met: {met} of {len(targets)}."
    return f"{summary}\n\n{table(head, body)}"


def versions(results: list[Result]) -> str:
    used = sorted({pair for result in results for pair in result.versions.items()})
    machines = "; ".join(sorted({result.machine for result in results}))
    days = ", ".join(sorted({result.date[:10] for result in results}))
    runs = min(result.runs for result in results)
    summary = f"Medians of {runs} or more runs, with their range. Measured {days} on {machines}."
    return f"{summary}\n\n{table(['Client', 'Version'], [list(pair) for pair in used])}"
