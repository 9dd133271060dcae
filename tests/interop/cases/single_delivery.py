"""A POST that the server may have acted on is not sent again (RFC 9110 section 9.2.2)."""

from collections.abc import Callable

from h2.errors import ErrorCodes

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import BOTH_VERSIONS, Page, Protocol
from harness.replies import echo_target, redirect
from harness.request import Request
from harness.scene import Scene
from harness.server import LOOPBACK


@case
def post_not_repeated_on_reused_connection(scene: Scene) -> None:
    """The server takes the whole second POST, then dies without a word."""

    def script(peer: Http1) -> None:
        for request in peer:
            if request.target == "/pay":
                return
            peer.send(echo_target(request))

    server = scene.http1(script)
    result = scene.run("-d", "amount=5", *server.urls(["/login", "/pay"]))
    server.expect_targets("/login", "/pay")
    result.expect_failure()


@case
def h2_post_not_repeated_after_internal_error(scene: Scene) -> None:
    """Only REFUSED_STREAM promises that nothing was processed (RFC 9113 section 8.7)."""

    def script(peer: Http2) -> None:
        for request in peer:
            peer.reset(request, ErrorCodes.INTERNAL_ERROR)

    server = scene.http2(script)
    scene.run("-d", "amount=5", server.url("/pay")).expect_failure()
    server.expect_targets("/pay")


def go_away_and_close(peer: Http2, request: Request) -> None:
    peer.go_away(request.stream, ErrorCodes.INTERNAL_ERROR)


def refuse_after_answering(peer: Http2, request: Request) -> None:
    peer.send_head(request)
    peer.reset(request, ErrorCodes.REFUSED_STREAM)


@case_for_each(
    {
        "close": lambda peer, request: None,
        "tcp-reset": lambda peer, request: peer.wire.reset(),
        "cancel": lambda peer, request: peer.reset(request, ErrorCodes.CANCEL),
        "no-error": lambda peer, request: peer.reset(request, ErrorCodes.NO_ERROR),
        "goaway-that-covers-it": go_away_and_close,
        "first-goaway-of-two": lambda peer, request: peer.go_away(2**31 - 1),
        "refusal-that-comes-too-late": refuse_after_answering,
    }
)
def h2_post_not_repeated_after(scene: Scene, mishap: Callable[[Http2, Request], None]) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            if request.target == "/pay":
                return mishap(peer, request)
            peer.respond(request, b"")

    server = scene.http2(script)
    scene.run("-d", "amount=5", *server.urls(["/login", "/pay"])).expect_failure()
    server.expect_targets("/login", "/pay")


@case_for_each(
    {
        "post-without-a-body": ("-X", "POST"),
        "patch": ("-X", "PATCH", "-d", "amount=5"),
        "unknown-method": ("-X", "CHARGE"),
        "form": ("-F", "amount=5"),
    }
)
def not_repeated_after_tcp_reset(scene: Scene, flags: tuple[str, ...]) -> None:
    def script(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        peer.read_request()
        peer.wire.reset()

    server = scene.http1(script, tls=True)
    scene.run(*flags, *server.urls(["/login", "/pay"])).expect_failure()
    server.expect_targets("/login", "/pay")


@case
def post_not_repeated_at_the_next_address(scene: Scene) -> None:
    server = scene.one_shot(b"")
    server.addresses.append(LOOPBACK)
    scene.run("-d", "amount=5", server.url("/pay")).expect_failure()
    server.expect_targets("/pay")


@case_for_each(BOTH_VERSIONS)
def post_not_repeated_after_503(scene: Scene, protocol: Protocol) -> None:
    server = scene.app(protocol, {"/pay": Page(b"busy", ["Retry-After: 0"], 503)})
    scene.run("-d", "amount=5", server.url("/pay")).expect_success(b"busy")
    server.expect_targets("/pay")


@case
def post_not_repeated_when_its_redirect_fails(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        for request in peer:
            if request.target == "/receipt":
                return
            peer.send(redirect("/receipt", status="303 See Other"))

    server = scene.http1(script)
    scene.run("-L", "-d", "amount=5", server.url("/pay")).expect_failure()
    expect_equal("payments", server.targets.count("/pay"), 1)


@case
def put_from_a_pipe_not_repeated_without_its_body(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        peer.read_request()

    server = scene.http1(script)
    uploads = ["-T", scene.file("up", b"file"), server.url("/a"), "-T", "-", server.url("/b")]
    scene.run(*uploads, stdin=b"piped").expect_failure()
    server.expect_bodies(b"file", b"piped")
