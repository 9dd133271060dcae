"""Servers that never get to the point: the client must give up by itself."""

import gzip
import threading
import time

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import Page, Protocol
from harness.payload import numbered_paths
from harness.replies import CHUNKED, chunks, echo_target, head, redirect, reply
from harness.scene import Scene

FLOOD_BYTES = 32_000_000  # far beyond any sane limit, small enough to be harmless


def expect_gives_up(scene: Scene, opening: bytes, repeated: bytes) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(opening)
        for _ in range(FLOOD_BYTES // (len(repeated) * 500)):
            peer.send(repeated * 500)
        peer.wire.stall()

    server = scene.http1(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def endless_header_fields(scene: Scene) -> None:
    expect_gives_up(scene, b"HTTP/1.1 200 OK\r\n", b"X-Again: " + b"v" * 100 + b"\r\n")


@case
def endless_interim_responses(scene: Scene) -> None:
    expect_gives_up(scene, b"", head("Link: </style.css>; rel=preload", status="103 Early Hints"))


@case
def max_time_stops_a_dripping_body(scene: Scene) -> None:
    """-m limits the whole transfer, not the gap between bytes."""

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(head("Content-Length: 200"))
        peer.wire.trickle(b"." * 200, pause=0.05)

    server = scene.http1(script)
    scene.run("-m", "1", server.url()).expect_timeout(1)
    server.expect_targets("/")


@case
def connect_timeout_covers_the_tls_handshake(scene: Scene) -> None:
    server = scene.http1(lambda peer: peer.wire.stall())
    scene.run("--connect-timeout", "1", f"https://{server.authority()}/").expect_timeout(1)
    server.expect_shunned()


@case
def connect_timeout_spares_a_slow_response(scene: Scene) -> None:
    """Once connected, that timer is off."""

    def script(peer: Http1) -> None:
        peer.read_request()
        time.sleep(1.5)
        peer.send(reply(b"at last"))

    server = scene.http1(script, tls=True)
    scene.run("--connect-timeout", "1", server.url()).expect_success(b"at last")
    server.expect_targets("/")


@case_for_each(
    {
        "status-line": b"HTTP/1.1 200 ",
        "field-value": b"HTTP/1.1 200 OK\r\nX-Long: ",
        "chunk-extension": head(CHUNKED) + b"5;",
        "trailer": head(CHUNKED) + b"0\r\nX-Long: ",
    }
)
def endless(scene: Scene, opening: bytes) -> None:
    expect_gives_up(scene, opening, b"v" * 100)


@case
def endless_trailer_fields(scene: Scene) -> None:
    expect_gives_up(scene, head(CHUNKED) + b"0\r\n", b"X-Again: " + b"v" * 100 + b"\r\n")


@case
def h2_endless_interim_responses(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        request = peer.read_request()
        for _ in range(20_000):
            peer.send_head(request, status=103)
        peer.wire.stall()

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def h2_oversized_head(scene: Scene) -> None:
    """A few kilobytes of HPACK that repeat one field until it is 8 MB."""
    server = scene.app(Protocol.H2, {"/": Page(b"body", [f"X-Again: {'v' * 4000}"] * 2000)})
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def codings_stacked_without_end(scene: Scene) -> None:
    encoded = b"core"
    for _ in range(100):
        encoded = gzip.compress(encoded)
    server = scene.site({"/": reply(encoded, "Content-Encoding: " + ",".join(["gzip"] * 100))})
    scene.run("--compressed", server.url()).expect_failure()
    server.expect_targets("/")


@case
def redirect_loop_stops_by_default(scene: Scene) -> None:
    server = scene.site({"/": redirect("/")})
    scene.run("-L", server.url()).expect_failure()
    expect_equal("requests", len(server.requests), 51)


@case
def redirect_with_a_body_that_never_ends(scene: Scene) -> None:
    server = scene.site({"/": head("Location: /next", CHUNKED, status="302 Found") + chunks(b"a")})
    scene.run("-L", server.url()).expect_success(b"/next")


@case
def max_time_spans_redirects(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        for _ in peer:
            time.sleep(0.4)
            peer.send(redirect("/again"))

    scene.run("-L", "-m", "1", scene.http1(script).url()).expect_timeout(1)


@case
def max_time_stops_an_upload_that_nobody_reads(scene: Scene) -> None:
    finished = threading.Event()
    server = scene.http1(lambda _: finished.wait(5))
    result = scene.run("-m", "1", "-T", scene.file("up", bytes(32_000_000)), server.url("/f"))
    finished.set()
    result.expect_timeout(1)


@case
def h2_max_time_despite_pings(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        peer.send_head(peer.read_request())
        for _ in range(100):
            peer.ping()
            time.sleep(0.05)

    scene.run("-m", "1", scene.http2(script).url()).expect_timeout(1)


@case
def max_time_is_for_each_transfer(scene: Scene) -> None:
    """The clock of a transfer that waits its turn has not started."""

    def script(peer: Http1) -> None:
        for request in peer:
            time.sleep(0.5)
            peer.send(echo_target(request))

    paths = numbered_paths(5)
    urls = scene.http1(script).urls(paths)
    scene.run_parallel(urls, "--parallel-max", "1", "-m", "2").expect_success()
    scene.expect_saved([path.encode() for path in paths])


@case
def connect_timeout_covers_the_tunnel(scene: Scene) -> None:
    proxy = scene.proxy(lambda peer: peer.wire.stall())
    result = scene.run("--connect-timeout", "1", "-x", proxy.url(""), "https://site.test/")
    result.expect_timeout(1)


@case
def connect_timeout_with_two_stalling_addresses(scene: Scene) -> None:
    server = scene.http1(lambda peer: peer.wire.stall())
    scene.add_dead_address(server, silent=True)
    scene.run("--connect-timeout", "1", f"https://{server.authority()}/").expect_timeout(1)
