"""A row's figures, the ratios that follow from them, and the file that keeps them."""

import json
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

from .workloads import Row

# One run of one driver: cpu (µs a call or a MB), rate (calls or MB a second), p50 and p99 (µs),
# memory (MiB), and the shares of their cores that went to the client, to its just-in-time
# compiler and to the server.
Sample = dict[str, float]


@dataclass(frozen=True)
class Result:
    date: str
    machine: str
    server: str
    runs: int
    versions: dict[str, str]
    # By driver and metric: the median, the least and the most.
    figures: dict[str, dict[str, list[float]]]

    def median(self, driver: str, metric: str) -> float:
        return self.figures[driver][metric][0]

    def compiling(self, driver: str) -> bool:
        return self.median(driver, "compiling") > 0.1 * self.median(driver, "client")

    def server_bound(self, driver: str) -> bool:
        server = self.median(driver, "server")
        return server > 0.75 and server > self.median(driver, "client")


def summarise(samples: list[Sample]) -> dict[str, list[float]]:
    columns = {metric: [sample[metric] for sample in samples] for metric in samples[0]}
    return {
        metric: [float(f"{pick(values):.5g}") for pick in (statistics.median, min, max)]
        for metric, values in columns.items()
    }


@dataclass(frozen=True)
class Ratio:
    """Above 1 favours weft."""

    row: Row
    subject: str
    metric: str
    peer: str
    ratio: float
    target: float | None
    caveats: tuple[str, ...]

    @property
    def interface(self) -> str:
        if self.subject == "weft" or self.subject in self.row.resized:
            modes = {"async": "queue", "blocking": "execute", "callback": "enqueue"}
            return modes[self.row.job.mode]
        return self.subject.removeprefix("weft-")

    @property
    def scaling(self) -> bool:
        """Whether this compares weft with itself at another size."""
        return self.subject in self.row.resized or self.peer in self.row.resized

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target

    def as_json(self) -> dict[str, object]:
        variant = "" if self.row.headline else self.row.key.partition("/")[2]
        parts = (self.metric, "scaling" if self.scaling else "", variant)
        return {
            "workload": self.row.workload,
            "interface": self.interface,
            "metric": "/".join(filter(None, parts)),
            "peer": self.peer,
            "ratio": self.ratio,
            "target": self.target,
        }


def ratios(row: Row, result: Result) -> list[Ratio]:
    """Each target's subject against the best of its peers that were measured."""
    found = []
    for target in row.targets:
        subject, metric = target.subject, target.metric
        peers = [peer for peer in target.peers if peer in result.figures]
        if subject not in result.figures or not peers:
            continue
        ours = result.median(subject, metric)
        by_peer = {peer: result.median(peer, metric) / ours for peer in peers}
        if metric == "rate":
            by_peer = {peer: 1 / ratio for peer, ratio in by_peer.items()}
        best = min(by_peer, key=by_peer.__getitem__)
        doubts = {
            "server-bound": metric == "rate" and result.server_bound(subject),
            "peer still compiling": result.compiling(best),
        }
        caveats = tuple(doubt for doubt, holds in doubts.items() if holds)
        found.append(Ratio(row, subject, metric, best, by_peer[best], target.ratio, caveats))
    return found


def load(path: Path) -> dict[str, Result]:
    rows = json.loads(path.read_text()) if path.exists() else {}
    return {key: Result(**fields) for key, fields in rows.items()}


def merge(path: Path, results: dict[str, Result]) -> dict[str, Result]:
    """Keeps in the file the latest result of each row, one a line, and returns them."""
    by_age = sorted([*load(path).items(), *results.items()], key=lambda item: item[1].date)
    kept = dict(by_age)
    lines = [f"{json.dumps(key)}: {json.dumps(asdict(kept[key]))}" for key in sorted(kept)]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return kept
