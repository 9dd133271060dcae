"""A body cut short is an error, never a success (RFC 9112 section 8, RFC 9113 section 8.1)."""

from collections.abc import Callable

from h2.errors import ErrorCodes
from hyperframe import frame as frames

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.codings import ENCODERS
from harness.http1 import Http1
from harness.http2 import Http2
from harness.payload import numbered_paths, text
from harness.replies import CHUNKED, chunks, head, reply
from harness.request import Request
from harness.scene import Scene
from harness.wire import Wire

BODY = text(30_000)


@case
def body_one_byte_short(scene: Scene) -> None:
    server = scene.one_shot(reply(BODY)[:-1])
    scene.run("-o", scene.file("out"), server.url()).expect_failure()
    server.expect_targets("/")


@case
def last_chunk_missing(scene: Scene) -> None:
    server = scene.one_shot(head(CHUNKED) + chunks(BODY))
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def h2_reset_no_error_mid_body(scene: Scene) -> None:
    """Without END_STREAM the response is incomplete, however polite the reset code."""

    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request)
            peer.send_data(request, BODY)
            peer.reset(request, ErrorCodes.NO_ERROR)

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def h2_body_shorter_than_length(scene: Scene) -> None:
    """A gateway loses its backend and ends the stream as if all were well."""

    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, [("content-length", str(len(BODY)))])
            peer.send_data(request, BODY[:1000], end=True)

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


ENDINGS: dict[str, tuple[bool, Callable[[Wire], None]]] = {
    "close": (False, Wire.hang_up),
    "reset": (False, Wire.reset),
    "close-notify": (True, Wire.hang_up),
    "tls-without-close-notify": (True, lambda wire: wire.hang_up(close_notify=False)),
    "tls-reset": (True, Wire.reset),
}


def expect_all_fail(scene: Scene, ending: str, pages: list[bytes]) -> None:
    """Serve each of the pages, end the connection, and want a failure each time."""
    tls, end = ENDINGS[ending]

    def script(peer: Http1) -> None:
        peer.send(pages[int(peer.read_request().target[1:])])
        end(peer.wire)

    paths = numbered_paths(len(pages))
    server = scene.http1(script, tls=tls)
    outputs = ["-o", "/dev/null"] * len(pages)
    result = scene.run("--compressed", "-w", "%{exitcode} ", *outputs, *server.urls(paths))
    for page, status in zip(pages, result.stdout.split(), strict=True):
        expect(status != b"0", f"success with a response that ends in {page[-30:]!r}")
    expect_equal("pages asked for", set(server.targets), set(paths))


@case_for_each({name: name for name in ENDINGS})
def cut_at_every_byte_by(scene: Scene, ending: str) -> None:
    whole = [reply(b"hello"), head(CHUNKED) + chunks(b"hello", 3) + b"0\r\n"]
    pages = [page[:length] for page in whole for length in range(1, len(page))]
    expect_all_fail(scene, ending, pages if not ENDINGS[ending][0] else pages[::-3])


@case_for_each({name: name for name in ENDINGS})
def compressed_body_cut_by(scene: Scene, ending: str) -> None:
    """Where the close is the only framing, and where only the framing is incomplete."""
    pages = []
    for coding, encode in ENCODERS.items():
        label, encoded = f"Content-Encoding: {coding}", encode(BODY)
        pages += [
            head(label) + encoded[:-1],
            head(label, CHUNKED) + chunks(encoded),
            head(label, f"Content-Length: {len(encoded) + 1}") + encoded,
        ]
    expect_all_fail(scene, ending, pages)


@case_for_each({name: name for name in ("reset", "tls-without-close-notify", "tls-reset")})
def close_delimited_body_ended_by(scene: Scene, ending: str) -> None:
    """Only an orderly close can say that such a body is whole (RFC 9112 sections 8 and 9.8)."""
    expect_all_fail(scene, ending, [head() + BODY])


@case_for_each(
    {
        "close": lambda peer, request: None,
        "tcp-reset": lambda peer, request: peer.wire.reset(),
        "goaway": lambda peer, request: peer.go_away(request.stream),
        "goaway-that-disowns-it": lambda peer, request: peer.go_away(0),
        "cancel": lambda peer, request: peer.reset(request, ErrorCodes.CANCEL),
        "refusal": lambda peer, request: peer.reset(request, ErrorCodes.REFUSED_STREAM),
        "half-a-last-frame": lambda peer, request: peer.wire.send(
            frames.DataFrame(request.stream, b"the end", flags=["END_STREAM"]).serialize()[:-3]
        ),
    }
)
def h2_body_cut_by(scene: Scene, mishap: Callable[[Http2, Request], None]) -> None:
    """Sending the request again would repeat what was already written."""

    def script(peer: Http2) -> None:
        request = peer.read_request()
        peer.send_head(request)
        peer.send_data(request, BODY)
        peer.ping()
        while not peer.pings_answered:
            peer.read_frame()
        mishap(peer, request)

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case_for_each({"head": False, "trailers": True})
def h2_promised_body_ends_with(scene: Scene, trailers: bool) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, [("content-length", "5")], end=not trailers)
            if trailers:
                peer.send_trailers(request, [("x-outcome", "fine")])

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def h2_whole_response_and_then_an_abrupt_close(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        peer.respond(peer.read_request(), BODY)
        peer.wire.hang_up(close_notify=False)

    scene.run(scene.http2(script).url()).expect_success(BODY)


@case
def one_cut_body_fails_a_parallel_run(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        request = peer.read_request()
        page = reply(BODY, "Connection: close")
        peer.send(page[:-1] if request.target == "/cut" else page)

    scene.run_parallel(scene.http1(script).urls(["/cut", "/a", "/b"])).expect_failure()
    expect_equal("the last download", scene.file("saved-2").read_bytes(), BODY)
