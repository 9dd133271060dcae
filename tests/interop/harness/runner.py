"""The command line: chooses cases, plays them and prints the report."""

import argparse
import fnmatch
import os
import shlex
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .catalog import Case, load_cases
from .check import Failure
from .scene import Scene

CASES_AT_ONCE = 6
CASE_SECONDS = 8.0
RUN_SECONDS = 300.0


def main(case_directory: Path) -> int:
    cases = load_cases(case_directory)
    parser = argparse.ArgumentParser(description="Check an HTTP client command.")
    parser.add_argument("client", help="the command; quote it if it has several words")
    parser.add_argument("names", nargs="*", metavar="case", help="a name or a pattern")
    arguments = parser.parse_args()

    command = shlex.split(arguments.client)
    if not command or not (program := shutil.which(command[0])):
        parser.error(f"not an executable command: {arguments.client}")
    command[0] = os.path.abspath(program)  # The client runs in each case's own folder.
    patterns = arguments.names or ["*"]
    if unknown := [pattern for pattern in patterns if not fnmatch.filter(cases, pattern)]:
        parser.error(f"no such case: {', '.join(unknown)}")
    chosen = [cases[name] for pattern in patterns for name in fnmatch.filter(cases, pattern)]

    run_deadline = time.monotonic() + RUN_SECONDS
    failed = 0
    with ThreadPoolExecutor(CASES_AT_ONCE) as pool:
        reasons = pool.map(lambda case: _play(case, command, run_deadline), chosen)
        for case, reason in zip(chosen, reasons, strict=True):
            if reason is not None:
                failed += 1
                print(f"FAIL {case.name}: {reason}", flush=True)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _play(case: Case, command: Sequence[str], run_deadline: float) -> str | None:
    """Return why the case failed, or None if it passed."""
    now = time.monotonic()
    if now >= run_deadline:
        return "not played: earlier cases used up the time for the whole run"
    try:
        with Scene(command, min(now + CASE_SECONDS, run_deadline)) as scene:
            case.play(scene)
    except Failure as failure:
        return str(failure)
    except Exception as error:  # One broken case must not hide the other results.
        return f"error in the case itself: {error!r}"
    return None
