"""Where an HTTP/1.1 body ends (RFC 9112 sections 6 and 7)."""

from hyperframe import frame as frames

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.payload import noise
from harness.replies import CHUNKED, LAST_CHUNK, chunks, echo_target, head, reply
from harness.scene import Scene


@case
def duplicate_content_length(scene: Scene) -> None:
    """An application and its gateway each add the same, correct length."""
    server = scene.site({"/": reply(b"hello", "Content-Length: 5")})
    scene.run(server.url()).expect_success(b"hello")
    server.expect_targets("/")


@case
def conflicting_content_length(scene: Scene) -> None:
    """Neither value can be trusted, so the response must be discarded."""
    server = scene.one_shot(head("Content-Length: 11", "Content-Length: 5") + b"hello world")
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def content_length_is_not_a_number(scene: Scene) -> None:
    server = scene.one_shot(head("Content-Length: 5kB") + b"hello world")
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def chunk_extensions_and_trailers(scene: Scene) -> None:
    """Arriving byte by byte; reading past the trailers leaves the connection usable."""
    body = (
        b'5;seq=1\r\nhello\r\n6;note="a;b";flag\r\n world\r\n0;end\r\nX-Sum: 1\r\nX-Ms: 2\r\n\r\n'
    )

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.wire.trickle(head(CHUNKED, "Trailer: X-Sum, X-Ms") + body)
        peer.send(echo_target(peer.read_request()))

    server = scene.http1(script)
    scene.run(*server.urls(["/", "/next"])).expect_success(b"hello world/next")
    server.expect_connections(1)


@case
def bodiless_statuses_do_not_wait(scene: Scene) -> None:
    """204 and 304 end at the blank line, whatever length the 304 mentions."""
    server = scene.site(
        {
            "/204": head(status="204 No Content"),
            "/304": head("Content-Length: 5000", status="304 Not Modified"),
        }
    )
    result = scene.run("-w", "<%{http_code}>", *server.urls(["/204", "/304", "/next"]))
    result.expect_success(b"<204><304>/next<200>")
    server.expect_connections(1)


@case
def head_response_does_not_wait(scene: Scene) -> None:
    page = head("Content-Length: 5000")
    server = scene.site({"/": page})
    scene.run("-I", server.url(), server.url()).expect_success(page * 2)
    expect_equal("methods", [request.method for request in server.requests], ["HEAD"] * 2)
    server.expect_connections(1)


@case
def http10_body_ends_at_close(scene: Scene) -> None:
    body = noise(200_000)
    server = scene.one_shot(b"HTTP/1.0 200 OK\r\nServer: old\r\n\r\n" + body)
    result = scene.run("-w", "%{size_download}", *server.urls(["/a", "/b"]))
    result.expect_success((body + b"200000") * 2)
    server.expect_targets("/a", "/b")


@case_for_each(
    {
        "length-list": head("Content-Length: 5, 5") + b"hello",
        "length-padded": head("content-length:\t 005 ") + b"hello",
        "chunked-in-capitals": head("TRANSFER-ENCODING: Chunked") + chunks(b"hello") + LAST_CHUNK,
        "chunk-size-padded": head(CHUNKED) + b"00000005 \r\nhello\r\n000\r\n\r\n",
        "chunks-with-bare-lf": head(CHUNKED) + b"5\nhello\n0\n\n",
        "http10-keep-alive": reply(b"hello", "Connection: Keep-Alive").replace(b"1.1", b"1.0"),
    }
)
def odd_framing_is_read(scene: Scene, page: bytes) -> None:
    server = scene.site({"/": page})
    scene.run(*server.urls(["/", "/next"])).expect_success(b"hello/next")
    server.expect_connections(1)


@case_for_each(
    {
        "negative-length": head("Content-Length: -5") + b"hello",
        "length-list-that-differs": head("Content-Length: 5, 4") + b"hello",
        "length-past-64-bits": head(f"Content-Length: {2**64 + 5}") + b"hello",
        "chunk-size-past-64-bits": head(CHUNKED) + b"10000000000000005\r\nhello\r\n" + LAST_CHUNK,
        "chunk-size-not-hex": head(CHUNKED) + b"five\r\nhello\r\n" + LAST_CHUNK,
        "chunk-size-negative": head(CHUNKED) + b"-5\r\nhello\r\n" + LAST_CHUNK,
        "chunk-longer-than-its-size": head(CHUNKED) + b"3\r\nhello\r\n" + LAST_CHUNK,
        "chunked-label-on-plain-text": head(CHUNKED) + b"<html>hello</html>\r\n",
    }
)
def broken_framing_fails(scene: Scene, page: bytes) -> None:
    server = scene.one_shot(page)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def chunked_overrides_content_length(scene: Scene) -> None:
    page = head("Content-Length: 3", CHUNKED) + chunks(b"hello") + LAST_CHUNK
    server = scene.site({"/": page})
    scene.run(*server.urls(["/", "/next"])).expect_success(b"hello/next")


@case_for_each(
    {
        "crlf": (reply(b"hello") + b"\r\n", b"hello"),
        "second-response": (reply(b"hello") + reply(b"stray"), b"hello"),
        "204-body": (reply(b"stray", status="204 No Content"), b""),
    }
)
def surplus_is_not_the_next_response(scene: Scene, page_and_body: tuple[bytes, bytes]) -> None:
    page, body = page_and_body
    server = scene.site({"/": page})
    scene.run("-d", "x", *server.urls(["/", "/next"])).expect_success(body + b"/next")
    server.expect_targets("/", "/next")


@case
def surplus_line_end_arrives_after_the_next_request(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.send(echo_target(peer.read_request()))
        peer.send(b"\r\n" + echo_target(peer.read_request()))

    server = scene.http1(script)
    scene.run("-d", "x", *server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_targets("/a", "/b")


@case
def head_response_that_says_chunked(scene: Scene) -> None:
    page = head(CHUNKED)
    server = scene.site({"/": page})
    scene.run("-I", server.url(), server.url()).expect_success(page * 2)
    server.expect_connections(1)


@case
def h2_bodiless_responses_mention_a_length(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, [("content-length", "5000")], int(request.target[1:]), end=True)

    server = scene.http2(script)
    scene.run("-w", "%{http_code}", server.url("/304")).expect_success(b"304")
    scene.run("-I", "-o", "head", "-w", "%{http_code}", server.url("/200")).expect_success(b"200")


@case
def h2_body_longer_than_length(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, [("content-length", "3")])
            peer.send_data(request, b"hello", end=True)

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def h2_padded_and_empty_data_frames(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, [("content-length", "5")])
            for piece in (b"", b"hel", b"", b"lo"):
                padded = frames.DataFrame(request.stream, piece, flags=["PADDED"], pad_length=200)
                peer.send_frame(padded)
            peer.send_data(request, b"", end=True)

    scene.run(scene.http2(script).url()).expect_success(b"hello")
