"""Runs the client command and judges how it ended."""

import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .check import Failure, abridged, expect, expect_equal

_SETTINGS_PREFIXES = ("curl_", "ssl_cert_", "xdg_config_")
_SANITIZER_MARKS = ("Sanitizer", "runtime error:")


@dataclass(frozen=True)
class Result:
    status: int
    stdout: bytes
    stderr: str
    seconds: float

    def expect_success(self, stdout: bytes | None = None) -> None:
        expect(self.status == 0, f"exit {self.status}, wanted 0: {abridged(self.stderr)}")
        if stdout is not None:
            expect_equal("output", self.stdout, stdout)

    def expect_failure(self) -> None:
        expect(self.status != 0, f"exit 0, wanted a failure; output {abridged(self.stdout)}")
        expect(self.stderr, f"exit {self.status} without a message on stderr")

    def expect_exit(self, status: int, complaint: str = "") -> None:
        """It failed with this status, and its message holds `complaint`."""
        expect(self.status == status, f"exit {self.status}, wanted {status}: {self.stderr!r}")
        self.expect_failure()
        expect(complaint in self.stderr, f"{abridged(self.stderr)} does not say {complaint!r}")

    def expect_timeout(self, limit: float) -> None:
        """It failed because `limit` seconds ran out: neither early nor long after."""
        self.expect_failure()
        expect(
            limit - 0.1 <= self.seconds <= limit + 2,
            f"gave up after {self.seconds:.1f} s, wanted {limit:g} s: {abridged(self.stderr)}",
        )


def run_client(
    argv: Sequence[str], home: Path, deadline: float, stdin: bytes, variables: Mapping[str, str]
) -> Result:
    """Run to the end. A hang, a crash or a sanitizer report fails any case."""
    started = time.monotonic()
    with subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=_environment(home) | dict(variables),
        cwd=home,
        process_group=0,
    ) as process:
        try:
            stdout, raw_stderr = process.communicate(stdin, timeout=deadline - started)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Failure(f"still running after {deadline - started:.0f} s") from None
    stderr = raw_stderr.decode(errors="replace").strip()
    expect(process.returncode >= 0, f"killed by signal {-process.returncode}")
    expect(not any(mark in stderr for mark in _SANITIZER_MARKS), f"sanitizer: {abridged(stderr)}")
    return Result(process.returncode, stdout, stderr, time.monotonic() - started)


def _environment(home: Path) -> dict[str, str]:
    """The caller's environment without proxies, trust stores or personal settings."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith("_proxy") and not name.lower().startswith(_SETTINGS_PREFIXES)
    }
    return kept | {"HOME": str(home)}
