"""Rewrites the results in docs/performance.md, and draws their chart."""

from pathlib import Path

from . import chart, tables
from .results import Result, ratios
from .system import BenchError
from .workloads import ROWS

BEGIN, END = "<!-- begin results: written by bench/run --report -->", "<!-- end results -->"


def write(page: Path, results: dict[str, Result]) -> None:
    rows = [(row, results[row.key]) for row in ROWS if row.key in results]
    before, _, rest = page.read_text().partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise BenchError(f"{page} lacks the lines {BEGIN} and {END}")
    found = [ratio for row, result in rows for ratio in ratios(row, result)]
    absent = [row.key for row in ROWS if row.key not in results]
    picture = page.with_suffix(".svg")
    sections = [
        f"![Each ratio beside its target]({picture.name})\n",
        tables.verdicts(found),
        *([f"Not measured: {', '.join(absent)}.\n"] if absent else []),
        "### Versions\n",
        tables.versions([result for _, result in rows]),
        "### Figures\n",
        *(tables.figures(row, result) for row, result in rows),
    ]
    picture.write_text(chart.draw(found))
    page.write_text("\n".join([f"{before}{BEGIN}\n", *sections, f"{END}{after}"]))
