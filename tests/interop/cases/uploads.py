"""Servers that answer or throttle an upload in progress (RFC 9112 9.5, RFC 9113 6.9 and 8.1)."""

import threading
import time

from h2.errors import ErrorCodes
from h2.settings import SettingCodes

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import BOTH_VERSIONS, EVERY_PROTOCOL, Protocol
from harness.payload import noise
from harness.replies import head, redirect, reply
from harness.scene import Scene


@case
def early_413_during_upload(scene: Scene) -> None:
    """The user needs the server's answer, not the broken pipe that follows it."""

    def script(peer: Http1) -> None:
        peer.read_head()
        peer.wire.read(10_000)
        peer.send(reply(b"too big ", "Connection: close", status="413 Content Too Large"))
        peer.wire.hang_up()
        time.sleep(0.5)
        peer.wire.reset()

    server = scene.http1(script)
    upload = scene.file("up", bytes(16_000_000))
    result = scene.run("-H", "Expect:", "-T", upload, "-w", "%{http_code}", server.url("/f"))
    result.expect_success(b"too big 413")
    server.expect_targets("/f")


@case
def h2_early_response_then_reset_no_error(scene: Scene) -> None:
    """The reset only means "stop sending"; the complete response before it stands."""

    def script(peer: Http2) -> None:
        peer.replenish = False
        while True:
            request = peer.read_head()
            peer.respond(request, b"denied ", status=403)
            peer.reset(request, ErrorCodes.NO_ERROR)

    server = scene.http2(script)
    result = scene.run(
        "-T", scene.file("up", bytes(1_000_000)), "-w", "%{http_code}", server.url("/f")
    )
    result.expect_success(b"denied 403")
    server.expect_targets("/f")


@case
def h2_upload_through_small_window(scene: Scene) -> None:
    content = noise(200_000)
    server = scene.http2(Http2.echo_targets, settings={SettingCodes.INITIAL_WINDOW_SIZE: 2000})
    scene.run("-T", scene.file("up", content), server.url("/f")).expect_success(b"/f")
    server.expect_targets("/f")
    expect_equal("upload", server.requests[0].body, content)


@case_for_each({"plain": False, "tls": True})
def early_answer_and_no_more_reading(scene: Scene, tls: bool) -> None:
    """The server neither closes nor drains, so a client that only writes waits for ever."""
    finished = threading.Event()

    def script(peer: Http1) -> None:
        peer.read_head()
        peer.send(reply(b"denied ", status="403 Forbidden"))
        finished.wait(7)

    server, upload = scene.http1(script, tls=tls), scene.file("up", bytes(16_000_000))
    result = scene.run("-H", "Expect:", "-T", upload, "-w", "%{http_code}", server.url("/f"))
    finished.set()
    result.expect_success(b"denied 403")


@case_for_each({"plain": False, "tls": True})
def early_answer_and_an_immediate_reset(scene: Scene, tls: bool) -> None:
    """The write fails first, but the answer is there to be read."""

    def script(peer: Http1) -> None:
        peer.read_head()
        peer.wire.read(10_000)
        peer.send(reply(b"too big", "Connection: close", status="413 Content Too Large"))
        peer.wire.reset()

    server, upload = scene.http1(script, tls=tls), scene.file("up", bytes(16_000_000))
    scene.run("-H", "Expect:", "-T", upload, server.url("/f")).expect_success(b"too big")


@case
def early_redirect_restarts_the_upload(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_head()
        peer.wire.read(10_000)
        peer.send(redirect(store.url("/new"), status="307 Temporary Redirect"))
        peer.wire.stall()

    content = noise(8_000_000)
    store, front = scene.site(names=["store.test"]), scene.http1(script)
    result = scene.run("-L", "-H", "Expect:", "-T", scene.file("up", content), front.url("/f"))
    result.expect_success(b"/new")
    store.expect_bodies(content)


@case
def upload_is_echoed_as_it_arrives(scene: Scene) -> None:
    """A 200 that comes early is no cue to stop sending."""
    content = noise(12_000_000)

    def script(peer: Http1) -> None:
        peer.read_head()
        peer.send(head(f"Content-Length: {len(content)}"))
        for _ in range(len(content) // 100_000):
            peer.send(peer.wire.read(100_000))

    url = scene.http1(script).url("/f")
    scene.run("-H", "Expect:", "-T", scene.file("up", content), url).expect_success(content)


@case
def h2_head_comes_before_the_upload_ends(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        request = peer.read_head()
        peer.send_head(request)
        peer.read_body(request)
        peer.send_data(request, b"stored", end=True)

    content = noise(1_000_000)
    server = scene.http2(script)
    scene.run("-T", scene.file("up", content), server.url("/f")).expect_success(b"stored")
    server.expect_bodies(content)


@case
def h2_early_response_without_a_reset(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        peer.replenish = False
        while True:
            peer.respond(peer.read_head(), b"denied", status=403)

    upload = scene.file("up", bytes(1_000_000))
    scene.run("-T", upload, scene.http2(script).url("/f")).expect_success(b"denied")


@case
def h2_window_opens_by_settings(scene: Scene) -> None:
    """It starts shut, so what was sent before the SETTINGS has made it negative."""

    def script(peer: Http2) -> None:
        peer.replenish = False
        request = peer.read_head()
        peer.grant(0, 1_000_000)
        time.sleep(0.1)
        peer.send_settings({SettingCodes.INITIAL_WINDOW_SIZE: 1_000_000})
        peer.read_body(request)
        peer.respond(request, b"stored")

    content = noise(300_000)
    server = scene.http2(script, settings={SettingCodes.INITIAL_WINDOW_SIZE: 0})
    scene.run("-T", scene.file("up", content), server.url("/f")).expect_success(b"stored")
    server.expect_bodies(content)


@case
def upload_cut_off_without_an_answer(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_head()
        peer.wire.reset()

    server, upload = scene.http1(script), scene.file("up", bytes(16_000_000))
    scene.run("--data-binary", f"@{upload}", server.url()).expect_failure()
    server.expect_targets("/")


@case_for_each(EVERY_PROTOCOL)
def upload_of_unknown_length(scene: Scene, protocol: Protocol) -> None:
    content = noise(700_000)
    server = scene.app(protocol)
    scene.run("-T", "-", server.url("/f"), stdin=content).expect_success(b"/f")
    scene.run("-T", "-", server.url("/f")).expect_success(b"/f")
    server.expect_bodies(content, b"")


@case_for_each(BOTH_VERSIONS)
def empty_bodies_declare_their_length(scene: Scene, protocol: Protocol) -> None:
    """Some servers answer 411 otherwise."""
    server = scene.app(protocol)
    for flags in (["-d", ""], ["-T", scene.file("empty", b"")], ["-X", "POST"]):
        scene.run(*flags, server.url("/f")).expect_success(b"/f")
    server.expect_header("content-length", "0", "0", "0")


@case_for_each(BOTH_VERSIONS)
def chunked_upload_on_request(scene: Scene, protocol: Protocol) -> None:
    server = scene.app(protocol)
    scene.run("-H", "Transfer-Encoding: chunked", "-d", "a=1", server.url()).expect_success(b"/")
    server.expect_bodies(b"a=1")
    server.expect_header("transfer-encoding", "chunked" if protocol is Protocol.HTTP else None)
