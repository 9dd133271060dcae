"""--retry, --doh-url, --har and --waterfall."""

import json
import re

from harness.catalog import case
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.pages import Protocol, moved
from harness.replies import redirect, reply
from harness.scene import Scene
from harness.server import LOOPBACK, Server


def busy_at_first(scene: Scene, *fields: str) -> Server:
    answers = iter([reply(b"busy", *fields, status="429 Slow Down")])

    def script(peer: Http1) -> None:
        for _ in peer:
            peer.send(next(answers, reply(b"done")))

    return scene.http1(script)


@case
def retry_repeats_what_is_safe(scene: Scene) -> None:
    result = scene.run("--retry", "2", busy_at_first(scene, "Retry-After: 1").url(), bare=True)
    result.expect_success(b"done")
    expect("429 (waiting 1000 ms)" in result.stderr, f"no warning in {result.stderr!r}")
    scene.run("--retry", "2", "-d", "pay", busy_at_first(scene).url()).expect_success(b"busy")
    scene.run(busy_at_first(scene).url()).expect_success(b"busy")


@case
def retry_stays_inside_the_time_limit(scene: Scene) -> None:
    url = busy_at_first(scene, "Retry-After: 100").url()
    scene.run("-f", "--retry", "2", "-m", "60", url).expect_exit(22, "429")


@case
def doh_resolves_names(scene: Scene) -> None:
    def name_server(peer: Http1) -> None:
        for request in peer:
            question = request.body[12:]
            known = question == b"\5found\4test\0\0\1\0\1"
            record = b"\xc0\x0c\0\1\0\1\0\0\0\x3c\0\4\x7f\0\0\1" if known else b""
            peer.send(reply(b"\0\0\x81\x80\0\1\0%c\0\0\0\0" % known + question + record))

    doh = scene.http1(name_server, names=["dns.test"], tls=True).url("/dns-query")
    port = scene.site(names=[LOOPBACK]).port
    scene.run("--doh-url", doh, f"http://found.test:{port}/a").expect_success(b"/a")
    scene.run("--doh-url", doh, f"http://lost.test:{port}/").expect_exit(6, "lost.test")
    scene.run("--doh-url", "nonsense", f"http://{LOOPBACK}:{port}/").expect_exit(3, "nonsense")


@case
def har_records_the_run(scene: Scene) -> None:
    server = scene.site({"/a": redirect("/b", "Set-Cookie: id=s3cret")})
    urls = (server.url("/a"), scene.closed_port())
    scene.run("-L", "-b", "id=s3cret", "--har", "run.har", *urls).expect_exit(7)
    recording = scene.file("run.har").read_text()
    expect("s3cret" not in recording, "the recording holds a cookie")
    entries = json.loads(recording)["log"]["entries"]
    expect_equal("statuses", [entry["response"]["status"] for entry in entries], [302, 200, 0])
    expect_equal("body", entries[1]["response"]["content"]["text"], "/b")
    for entry in entries:
        parts = sum(max(time, 0) for name, time in entry["timings"].items() if name != "ssl")
        expect(abs(entry["time"] - parts) < 1e-6, f"the time is not the sum of {entry['timings']}")
    scene.run("--har", "missing/run.har", server.url()).expect_exit(23, "missing/run.har")


@case
def waterfall_shows_shared_connections(scene: Scene) -> None:
    server = scene.app(Protocol.H2, {"/b": moved("/c\u009b" + "x" * 200)})
    urls = server.urls(["/a", "/b"])
    result = scene.run("-ZL", "--waterfall", *urls, variables={"LC_ALL": "C"})
    result.expect_success()
    title, _, *rows, legend = result.stderr.splitlines()
    expect_equal("title", title, f"3 requests to {server.authority()} on 1 connection")
    shapes = (r"/a +200 #1 new ", r"/b +302 #1 ", r"> /c\S+\.\.x+ +200 #1 ")
    for row, shape in zip(rows, shapes, strict=True):
        expect(re.fullmatch(shape + r" *[\d.]+ m?s +\.*d*c*t*-*#*(?<! )", row), f"odd row {row!r}")
    expect_equal("the longest row", max(map(len, rows)), 79)
    expect_equal("legend", legend, ". queue  d DNS  c connect  t TLS  - wait  # download")


@case
def waterfall_shows_failures_and_cache_hits(scene: Scene) -> None:
    url = scene.site({"/": reply(b"kept", "Cache-Control: max-age=600")}).url()
    result = scene.run("--waterfall", "--cache-dir", "cache", url, url, scene.closed_port())
    result.expect_exit(7)
    for shape in (r"200 #1 new", r"200 cache", r"127\.0\.0\.1:\d+/ +failed -"):
        expect(re.search(shape, result.stderr), f"no {shape} in {result.stderr!r}")
