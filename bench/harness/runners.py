"""The ways to have a program do a job, and to learn what it cost."""

import json
import os
import re
import select
import signal
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from . import fixtures
from .builds import Program, tool
from .servers import Servers
from .system import BUILD, CLIENT_CORE, NEUTRAL_ENV, SERVER_CORE, BenchError, run, start
from .workloads import Job

TIMEOUT = 120
HEADERS = (
    *("-H", "accept: application/json"),
    *("-H", "authorization: Bearer 6f1c0b9e4d7a42c8b35e90f1a7d2c4e8"),
    *("-H", "user-agent: inventory-sync/2.4 (linux; x86_64)"),
)


@dataclass(frozen=True)
class Report:
    """A driver's line of JSON. Times are in seconds."""

    wall: float
    cpu: float
    peak_kib: int
    p50: float | None = None
    p99: float | None = None
    version: str = ""
    compiling: float = 0

    @staticmethod
    def parse(output: str) -> "Report":
        try:
            return Report(**json.loads(output.splitlines()[-1]))
        except (IndexError, TypeError, ValueError):
            raise BenchError(f"expected a driver's report, got {output[-200:]!r}") from None


@dataclass(frozen=True)
class Stage:
    """What all runners of one run share."""

    cleanup: ExitStack
    directory: Path
    servers: Servers
    seconds: float  # How long a run should last, where the job leaves that open.
    wrapper: Sequence[str]


def _percentiles(report: Report, latencies: list[float]) -> Report:
    ordered = sorted(latencies)
    return replace(report, p50=ordered[len(ordered) // 2], p99=ordered[len(ordered) * 99 // 100])


class Runner:
    """A program that speaks the driver protocol, started afresh for each run."""

    warms_up = True  # Whether it honours a job's `warmup`.

    def __init__(self, program: Program, stage: Stage) -> None:
        self.program, self.stage = program, stage
        self.scratch = Path(tempfile.mkdtemp(dir=stage.directory))
        store = stage.servers.certificates.store
        self.env = NEUTRAL_ENV | program.env | {"SSL_CERT_DIR": str(store)}

    def url(self, job: Job) -> str:
        return f"https://127.0.0.1:{self.stage.servers.get(job.server).port}/{job.resource}/"

    def arguments(self, job: Job) -> list[str]:
        plain = ("mode", "http", "calls", "warmup", "concurrency", "limit", "paths", "expect")
        values: dict[str, object] = {key: getattr(job, key) for key in plain}
        values |= {"url": self.url(job), "gzip": int(job.resource == "gzip")}
        if not job.cold:
            values["ca"] = self.stage.servers.certificates.ca
        if job.post or job.upload:
            values["post" if job.post else "upload"] = fixtures.blank(job.post or job.upload)
        if job.burst:
            values["burst"] = job.burst
        if job.feature:
            cache = tempfile.mkdtemp(dir=self.scratch)
            values |= {"feature": job.feature, "size": job.size, "cache": cache}
        if job.beside:
            values["beside"] = self.url(replace(job, server="h2o", resource=job.beside))
        if job.tier:
            values |= {"tier": job.tier, "cache": self.scratch / f"cache-{job.tier}-{job.paths}"}
        return [f"{key}={value}" for key, value in values.items()]

    def command(self, job: Job) -> list[str]:
        return [*self.stage.wrapper, *self.program.command, *self.arguments(job)]

    def execute(self, command: list[str]) -> Report:
        if self.stage.wrapper:
            return Report.parse(run(*command, cwd=BUILD, env=self.env, stderr=None))
        output = run(*command, env=self.env, stderr=subprocess.PIPE, timeout=TIMEOUT)
        return Report.parse(output)

    def time_process(self, job: Job) -> tuple[Report, Path]:
        """The cost of the whole process, and the file that holds its output."""
        output = self.scratch / "output"
        return self.execute([tool("stopwatch"), str(output), *self.command(job)]), output

    def measure(self, job: Job) -> Report:
        if not job.cold:
            return self.execute(self.command(job))
        launches: list[Report] = []
        while sum(launch.wall for launch in launches) < self.stage.seconds / 2:
            launch, output = self.time_process(job)
            launches.append(launch)
        typical = replace(
            launch,
            wall=statistics.median(launch.wall for launch in launches),
            cpu=statistics.median(launch.cpu for launch in launches),
            version=Report.parse(output.read_text()).version,
        )
        return _percentiles(typical, [launch.wall for launch in launches])

    def _fill_time(self, job: Job, report: Report) -> Job:
        calls = int(job.calls * self.stage.seconds / report.wall)
        return replace(job, calls=max(calls, 50, 2 * job.concurrency))

    def rehearse(self, job: Job) -> Job:
        """Returns the job with its number of calls settled."""
        if job.calls:
            return job
        trial = replace(job, calls=max(200, 30 * job.concurrency))
        return self._fill_time(trial, self.measure(trial))


class Resident(Runner):
    """A JVM, which stays for all runs to keep its compiled code, and is stopped between them."""

    WARM_UP_RUNS = 80  # The longest warm-up, in the time of so many runs.
    HOT_CALLS = 25_000  # The optimising compiler waits for about 15,000.
    HOT_HANDSHAKES = 1_500  # Each goes round its loops many times.

    _process: subprocess.Popen[str] | None = None

    def _pin_compilers(self, core: int) -> None:
        assert self._process
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            with suppress(OSError):  # The thread has ended.
                compiles = "Compiler" in (thread / "comm").read_text()
                os.sched_setaffinity(int(thread.name), [core if compiles else CLIENT_CORE])

    def _ask(self, job: Job, compiler_core: int) -> Report:
        if not self._process or self._process.poll() is not None:
            command = [*self.stage.wrapper, *self.program.command]
            self._process = start(self.stage.cleanup, CLIENT_CORE, command, self.env)
        self._pin_compilers(compiler_core)
        process = self._process
        assert process.stdin and process.stdout
        print(*self.arguments(job), sep="\t", file=process.stdin, flush=True)
        process.send_signal(signal.SIGCONT)
        if not select.select([process.stdout], [], [], TIMEOUT)[0]:
            process.kill()
        line = process.stdout.readline()
        if not line:
            raise BenchError(f"the JVM ended with status {process.wait()}")
        process.send_signal(signal.SIGSTOP)
        return Report.parse(line)

    def measure(self, job: Job) -> Report:
        return super().measure(job) if job.cold else self._ask(job, CLIENT_CORE)

    def rehearse(self, job: Job) -> Job:
        """Repeats the job, with the compiler on the other core, until it has nothing left to do."""
        if job.cold:
            return job
        trial = job if job.calls else super().rehearse(job)
        cold_calls = (
            0 if job.megabytes else self.HOT_HANDSHAKES if job.reconnects else self.HOT_CALLS
        )
        # Counted in CPU time, so that a busy machine does not cut the warm-up short.
        allowance = self.WARM_UP_RUNS * self.stage.seconds
        while True:
            report = self._ask(trial, SERVER_CORE)
            cold_calls -= trial.calls
            allowance -= report.cpu
            if not job.calls:
                trial = self._fill_time(trial, report)
            if (cold_calls < 0 and report.compiling < 0.02 * report.cpu) or allowance < 0:
                return trial


class CurlLike(Runner):
    """A command with curl's flags. Start-up is part of its cost."""

    warms_up = False

    def arguments(self, job: Job) -> list[str]:
        flags = ["-sSf", "-Z", "--parallel-max", str(job.concurrency), *HEADERS]
        url, ca = self.url(job), str(self.stage.servers.certificates.ca)
        return [*flags, "--cacert", ca, *(f"{url}{i}" for i in range(job.calls))]

    def measure(self, job: Job) -> Report:
        report, output = self.time_process(job)
        if output.stat().st_size != job.calls * job.expect:
            raise BenchError(f"wrote {output.stat().st_size} bytes for {job.calls} calls")
        version = run(*self.program.command, "--version", env=self.env).split()[1]
        return replace(report, version=version)


class H2load(Runner):
    """The floor: nghttp2 and OpenSSL with no client around them, and no certificate check."""

    warms_up = False

    def arguments(self, job: Job) -> list[str]:
        urls = self.scratch / f"urls-{job.server}-{job.resource}"
        urls.write_text("".join(f"{self.url(job)}{i}\n" for i in range(job.paths)))
        flags = [f"-n{job.calls}", "-i", str(urls), *HEADERS]
        flags += [f"-m{job.limit}"] if job.http == 2 else ["--h1", f"-c{job.limit}"]
        if job.post or job.upload:
            flags += ["-d", str(fixtures.blank(job.post or job.upload))]
        if job.concurrency == 1:
            flags += [f"--log-file={self.scratch}/log"]
        return flags

    def measure(self, job: Job) -> Report:
        log = self.scratch / "log"
        log.unlink(missing_ok=True)
        report, output = self.time_process(job)
        text = output.read_text()
        if f" {job.calls} 2xx" not in text or f"({job.calls * job.expect}) data" not in text:
            raise BenchError(f"wrong responses:\n{text[-800:]}")
        amount, unit = re.findall(r"finished in ([\d.]+)(\w+)", text)[0]
        report = replace(
            report,
            wall=float(amount) * {"s": 1, "ms": 1e-3, "us": 1e-6}[unit],
            version=run(*self.program.command, "--version").split()[1],
        )
        if job.concurrency > 1:
            return report
        lines = log.read_text().splitlines()
        return _percentiles(report, [int(line.split()[2]) * 1e-6 for line in lines])
