"""Serves Autobahn's cases on 127.0.0.1 to a client, and judges the report. Runs on Python 2.7.

Usage: autobahn_suite.py CLIENT REPORT_FOLDER CASE_PATTERN...
"""

import collections
import contextlib
import functools
import json
import os
import socket
import subprocess
import sys

from autobahntestsuite import fuzzing  # type: ignore[import-not-found]
from twisted.internet import reactor, threads  # type: ignore[import-not-found]

PASSING = ("OK", "NON-STRICT", "INFORMATIONAL")


def free_port():
    with contextlib.closing(socket.socket()) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run_client(client, folder, patterns):
    url = "ws://127.0.0.1:" + str(free_port())
    fuzzing.listenWS = functools.partial(fuzzing.listenWS, interface="127.0.0.1")
    fuzzing.startServer({"url": url, "outdir": folder, "cases": patterns}, 0)
    outcome = []
    finished = threads.deferToThread(subprocess.call, [client, url])
    finished.addBoth(outcome.append).addBoth(lambda _: reactor.stop())
    reactor.run()
    return outcome == [0]


def judge(folder):
    with open(os.path.join(folder, "index.json")) as report:
        results = json.load(report)["weft"]
    passed = len(results) > 0
    for name, result in sorted(results.items()):
        if result["behavior"] not in PASSING or result["behaviorClose"] not in PASSING:
            sys.stderr.write(name + " failed: " + json.dumps(result) + "\n")
            passed = False
    for aspect in ("behavior", "behaviorClose"):
        counts = collections.Counter(result[aspect] for result in results.values())
        sys.stderr.write(aspect + ": " + json.dumps(counts, sort_keys=True) + "\n")
    return passed


if __name__ == "__main__":
    ran = run_client(sys.argv[1], sys.argv[2], sys.argv[3:])
    sys.exit(0 if ran and judge(sys.argv[2]) else 1)
