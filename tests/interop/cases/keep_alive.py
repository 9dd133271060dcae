"""Pooled connections that the server has given up on (RFC 9112 section 9)."""

import threading
import time

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import BOTH_VERSIONS, Page, Protocol, moved
from harness.payload import noise, numbered_paths
from harness.replies import echo_target, redirect, reply
from harness.scene import Scene
from harness.server import Server

IDLE_SECONDS = 1.2  # a client may fairly trust a connection that it used a moment ago


def visit_across_idle_close(scene: Scene, farewell: bytes, *flags: str) -> Server:
    """Fetch /a and /b, with a detour elsewhere during which their server hangs up."""
    client_left, closed = threading.Event(), threading.Event()

    def impatient(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        if peer.wire.number == 0:
            client_left.wait(5)
            peer.send(farewell)
            peer.wire.hang_up()
            closed.set()

    def detour(peer: Http1) -> None:
        request = peer.read_request()
        client_left.set()
        closed.wait(5)
        time.sleep(IDLE_SECONDS)
        peer.send(echo_target(request))

    server, elsewhere = scene.http1(impatient), scene.http1(detour, names=["other.test"])
    result = scene.run(*flags, server.url("/a"), elsewhere.url("/detour"), server.url("/b"))
    result.expect_success(b"/a/detour/b")
    server.expect_targets("/a", "/b")
    return server


@case
def stale_connection_get_is_retried(scene: Scene) -> None:
    """The server's idle timer fires just as the second request arrives."""

    def script(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        peer.read_request()

    server = scene.http1(script)
    scene.run(*server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_targets("/a", "/b", "/b")


@case
def post_after_idle_close(scene: Scene) -> None:
    """The close arrived while the connection was idle, so the POST can go on a new one."""
    server = visit_across_idle_close(scene, b"", "-d", "item=1")
    expect_equal("second body", server.requests[1].body, b"item=1")


@case
def idle_408_is_not_the_next_answer(scene: Scene) -> None:
    """Load balancers say 408 on an idle connection before they close it."""
    farewell = reply(b"idle too long", "Connection: close", status="408 Request Timeout")
    visit_across_idle_close(scene, farewell)


@case_for_each({"close": False, "reset": True})
def stale_tls_connection_is_retried_after(scene: Scene, reset: bool) -> None:
    """A PUT is idempotent, and its file must go out whole the second time."""

    def script(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        peer.read_request()
        if reset:
            peer.wire.reset()

    content = noise(100_000)
    server, upload = scene.http1(script, tls=True), scene.file("up", content)
    result = scene.run("-T", upload, server.url("/a"), "-T", upload, server.url("/b"))
    result.expect_success(b"/a/b")
    server.expect_bodies(content, content, content)


@case
def stale_connection_during_a_redirect(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        request = peer.read_request()
        peer.send(redirect("/next") if request.target == "/" else echo_target(request))

    server = scene.http1(script)
    scene.run("-L", "-d", "item=1", server.url()).expect_success(b"/next")
    server.expect_methods("POST", "GET")


@case
def every_pooled_connection_is_stale(scene: Scene) -> None:
    """A restarted server drops each old connection as it is next used."""
    count = 6
    all_connected = threading.Barrier(count)

    def script(peer: Http1) -> None:
        request = peer.read_request()
        if peer.wire.number < count:
            all_connected.wait(5)
        peer.send(redirect(elsewhere.url("/wait")) if request.target == "/0" else reply(b"ok"))
        peer.read_request()

    def detour(peer: Http1) -> None:
        peer.read_request()
        time.sleep(0.2)
        peer.send(redirect(server.url("/last")))

    server, elsewhere = scene.http1(script), scene.http1(detour, names=["other.test"])
    scene.run_parallel(server.urls(numbered_paths(count)), "-L").expect_success()
    scene.expect_saved([b"ok"] * count)


@case_for_each(
    {
        "in-capitals": reply(b"ok", "Connection: CLOSE"),
        "in-a-list": reply(b"ok", "Connection: Upgrade, close"),
        "on-a-second-line": reply(b"ok", "Connection: close", "Connection: keep-alive"),
        "implied-by-http10": reply(b"ok").replace(b"1.1", b"1.0"),
    }
)
def connection_close(scene: Scene, page: bytes) -> None:
    """The server is slow to close, but reads no more."""

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(page)
        peer.wire.stall()

    server = scene.http1(script)
    scene.run("-d", "item=1", *server.urls(["/a", "/b"])).expect_success(b"okok")
    server.expect_connections(2)


@case
def connection_close_asked_by_the_user(scene: Scene) -> None:
    server = scene.site()
    scene.run("-H", "Connection: close", *server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_connections(2)


@case
def request_timeout_crosses_the_next_request(scene: Scene) -> None:
    """The 408 for an idle connection was already on its way (RFC 9110 section 15.5.9)."""

    def script(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        peer.read_request()
        peer.send(reply(b"idle too long", "Connection: close", status="408 Request Timeout"))

    server = scene.http1(script)
    scene.run(*server.urls(["/a", "/b"])).expect_success(b"/a/b")


@case
def h2_stale_connection_get_is_retried(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        request = peer.read_request()
        peer.respond(request, request.target.encode())
        peer.read_request()

    server = scene.http2(script)
    scene.run(*server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_targets("/a", "/b", "/b")


@case
def h2_post_after_idle_close(scene: Scene) -> None:
    """No GOAWAY, as when a load balancer drops the connection."""
    closed = threading.Event()

    def impatient(peer: Http2) -> None:
        request = peer.read_request()
        peer.respond(request, request.target.encode())
        peer.wire.hang_up(close_notify=False)
        closed.set()

    def detour(peer: Http1) -> None:
        request = peer.read_request()
        closed.wait(5)
        peer.send(echo_target(request))

    server, elsewhere = scene.http2(impatient), scene.http1(detour, names=["other.test"])
    result = scene.run("-d", "item=1", server.url("/a"), elsewhere.url("/detour"), server.url("/b"))
    result.expect_success(b"/a/detour/b")
    server.expect_targets("/a", "/b")


@case
def server_that_never_answers_is_not_hammered(scene: Scene) -> None:
    server = scene.one_shot(b"")
    scene.run(server.url()).expect_failure()
    expect(1 <= server.connections <= 4, f"{server.connections} connections")


@case_for_each(BOTH_VERSIONS)
def connection_outlives_errors_and_redirects(scene: Scene, protocol: Protocol) -> None:
    server = scene.app(protocol, {"/gone": Page(b"gone", status=404), "/old": moved("/new")})
    scene.run("-L", *server.urls(["/gone", "/old", "/last"])).expect_success(b"gone/new/last")
    server.expect_connections(1)
