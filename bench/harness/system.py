"""Places, packages and processes."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent
BUILD = ROOT / "build" / "bench"

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]

# Servers and drivers see none of the user's proxies, trust stores or tuning. A machine's OpenSSL
# settings can prefer a slow key exchange, which would tax only the clients that read them.
NEUTRAL_ENV = {"PATH": os.environ["PATH"], "HOME": str(Path.home()), "OPENSSL_CONF": os.devnull}

Command = Sequence[str | Path]


class BenchError(Exception):
    """Something could not be built or measured. The message is for the user."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(
    *command: str | Path,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    stderr: int | None = subprocess.STDOUT,
) -> str:
    """Returns the command's output. `env` replaces the environment."""
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            errors="replace",
            process_group=0,
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
    name = shlex.join(map(str, command))[:200]
    with process:
        try:
            output, errors = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise BenchError(f"{name}: no result after {timeout} s") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        raise BenchError(f"{name}: exit status {process.returncode}\n{(errors or output)[-2000:]}")
    return output


def start(
    cleanup: ExitStack,
    core: int,
    command: Command,
    env: Mapping[str, str] = NEUTRAL_ENV,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[str]:
    """Starts a process on one core. It ends with `cleanup`, or with this process."""
    pinned = ["setpriv", "--pdeathsig", "KILL", "taskset", "-c", str(core), *command]
    process = subprocess.Popen(
        pinned, env=env, pass_fds=pass_fds, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def shared_script(*call: str) -> None:
    """Calls a function of scripts/common.sh, in the foreground, where sudo can ask its question."""
    shell = ["bash", "-euo", "pipefail", "-c", 'source scripts/common.sh; "$@"', "bench", *call]
    # Without the user's compiler flags, weft is built as it ships.
    env = {key: value for key, value in os.environ.items() if not key.endswith("FLAGS")}
    if subprocess.run(shell, cwd=ROOT, env=env, stdout=sys.stderr, check=False).returncode != 0:
        raise BenchError(f"{shlex.join(call)} failed")


@cache
def install(*packages: str) -> None:
    shared_script("need_packages", *packages)
