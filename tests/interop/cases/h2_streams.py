"""HTTP/2 shutdowns, refusals and housekeeping (RFC 9113 sections 5, 6 and 8)."""

import time
from collections.abc import Iterable

from h2.errors import ErrorCodes
from h2.settings import SettingCodes

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.payload import numbered_paths, text
from harness.replies import echo_target, reply
from harness.request import Request
from harness.scene import Scene


@case
def h2_goaway_with_requests_in_flight(scene: Scene) -> None:
    """Streams up to the GOAWAY's number finish here; the rest move to a new connection."""
    answered: list[str] = []

    def script(peer: Http2) -> None:
        accepted: Iterable[Request] = peer
        if peer.wire.number == 0:
            accepted = peer.read_burst()[:3]
            peer.go_away(accepted[-1].stream)
        for request in accepted:
            answered.append(request.target)
            peer.respond(request, request.target.encode())

    paths = numbered_paths(8)
    server = scene.http2(script)
    scene.run_parallel(server.urls(paths)).expect_success()
    scene.expect_saved([path.encode() for path in paths])
    expect_equal("requests answered", sorted(answered), paths)


@case
def h2_graceful_goaway_mid_body(scene: Scene) -> None:
    """A two-step shutdown lets the running response finish."""
    body = text(40_000)

    def script(peer: Http2) -> None:
        request = peer.read_request()
        peer.send_head(request)
        peer.send_data(request, body[:10_000])
        peer.go_away(2**31 - 1)
        time.sleep(0.05)
        peer.go_away(request.stream)
        time.sleep(0.05)
        peer.send_data(request, body[10_000:], end=True)

    server = scene.http2(script)
    scene.run(*server.urls(["/a", "/b"])).expect_success(body * 2)
    server.expect_targets("/a", "/b")


@case
def h2_refused_stream_is_retried(scene: Scene) -> None:
    """REFUSED_STREAM promises that nothing was processed, so a POST may go again."""

    def script(peer: Http2) -> None:
        if peer.wire.number == 0:
            peer.reset(peer.read_request(), ErrorCodes.REFUSED_STREAM)
        peer.echo_targets()

    server = scene.http2(script)
    scene.run("-d", "item=1", server.url("/order")).expect_success(b"/order")
    expect_equal("bodies", [request.body for request in server.requests], [b"item=1"] * 2)


@case
def h2_refused_form_is_rebuilt(scene: Scene) -> None:
    """The refusal comes while the file is still going out; the retry must start over."""
    content = text(300_000)

    def script(peer: Http2) -> None:
        if peer.wire.number == 0:
            peer.reset(peer.read_head(), ErrorCodes.REFUSED_STREAM)
        peer.echo_targets()

    server = scene.http2(script)
    scene.run("-F", f"log=@{scene.file('log.txt', content)}", server.url()).expect_success(b"/")
    server.expect_targets("/", "/")
    expect_equal("copies of the file in the retry", server.requests[1].body.count(content), 1)


@case
def h2_low_stream_limit(scene: Scene) -> None:
    """Twelve requests at once, on a server that allows two streams per connection."""

    def script(peer: Http2) -> None:
        while True:
            for request in peer.read_burst(quiet=0.02):
                peer.respond(request, request.target.encode())

    paths = numbered_paths(12)
    server = scene.http2(script, settings={SettingCodes.MAX_CONCURRENT_STREAMS: 2})
    scene.run_parallel(server.urls(paths)).expect_success()
    scene.expect_saved([path.encode() for path in paths])
    expect_equal("requests accepted", sorted(server.targets), sorted(paths))


@case
def h2_connection_fields_are_left_out(scene: Scene) -> None:
    """Users cannot know that ALPN will choose HTTP/2, where these fields are forbidden."""
    server = scene.http2(Http2.echo_targets)
    fields = ["-H", "Connection: keep-alive", "-H", "Keep-Alive: timeout=5", "-H", "X-Mixed: Case"]
    scene.run(*fields, server.url()).expect_success(b"/")
    server.expect_targets("/")
    expect_equal("x-mixed", server.requests[0].header("x-mixed"), "Case")


@case
def h2_ping_unknown_frame_and_trailers(scene: Scene) -> None:
    """The server holds the body back until its ping is answered, and ends with trailers."""
    unknown_frame = b"\x00\x00\x02\xf0\x00\x00\x00\x00\x00hi"

    def script(peer: Http2) -> None:
        for count, request in enumerate(peer):
            peer.send_head(request)
            peer.wire.send(unknown_frame)
            peer.ping()
            while peer.pings_answered <= count:
                peer.read_frame()
            peer.send_data(request, request.target.encode())
            peer.send_trailers(request, [("x-outcome", "fine")])

    server = scene.http2(script)
    result = scene.run("-w", "<%{num_connects}>", *server.urls(["/a", "/b"]))
    result.expect_success(b"/a<1>/b<0>")
    server.expect_connections(1)


@case_for_each({"get": (), "post": ("-d", "item=1")})
def h2_goaway_before_any_stream(scene: Scene, flags: tuple[str, ...]) -> None:
    """A server that is shutting down accepts the connection, and nothing on it."""

    def script(peer: Http2) -> None:
        if peer.wire.number == 0:
            peer.read_head()
            peer.go_away(0)
        else:
            peer.echo_targets()

    server = scene.http2(script)
    scene.run(*flags, server.url()).expect_success(b"/")
    server.expect_connections(2)


@case
def h2_goaway_as_the_greeting(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        if peer.wire.number == 0:
            peer.go_away(0)
        else:
            peer.echo_targets()

    server = scene.http2(script)
    scene.run("-d", "item=1", server.url()).expect_success(b"/")
    server.expect_bodies(b"item=1")


@case_for_each({"before": True, "after": False})
def h2_goaway_around_every_response(scene: Scene, before: bool) -> None:
    def script(peer: Http2) -> None:
        request = peer.read_request()
        if before:
            peer.go_away(request.stream)
        peer.respond(request, request.target.encode())
        if not before:
            peer.go_away(request.stream)

    paths = numbered_paths(5)
    server = scene.http2(script)
    scene.run("-d", "item=1", *server.urls(paths)).expect_success("".join(paths).encode())
    server.expect_targets(*paths)


@case
def h2_server_takes_few_requests_per_connection(scene: Scene) -> None:
    """Most of a burst is turned away again and again, but each round makes progress."""
    answered: list[str] = []

    def script(peer: Http2) -> None:
        accepted = [peer.read_request(), peer.read_request()]
        peer.go_away(accepted[-1].stream)
        for request in accepted:
            answered.append(request.target)
            peer.respond(request, request.target.encode())

    paths = numbered_paths(50)
    server = scene.http2(script, tls=False)
    flags = ["--http2-prior-knowledge", "-d", "item=1"]
    scene.run_parallel(server.urls(paths), *flags).expect_success()
    scene.expect_saved([path.encode() for path in paths])
    expect_equal("requests answered", sorted(answered), sorted(paths))


@case_for_each({"goaway": True, "reset": False})
def h2_endless_refusal(scene: Scene, go_away: bool) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            if go_away:
                peer.go_away(0)
            else:
                peer.reset(request, ErrorCodes.REFUSED_STREAM)

    server = scene.http2(script, tls=False)
    scene.run("--http2-prior-knowledge", server.url()).expect_failure()
    expect(2 <= len(server.requests) <= 30, f"{len(server.requests)} tries")


@case
def h2_reset_spares_the_other_streams(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request)
            peer.send_data(request, request.target.encode(), end=request.target != "/bad")
            if request.target == "/bad":
                peer.reset(request, ErrorCodes.INTERNAL_ERROR)

    server = scene.http2(script)
    scene.run_parallel(server.urls(["/a", "/b", "/bad"])).expect_failure()
    scene.expect_saved([b"/a", b"/b"])
    server.expect_connections(1)


@case_for_each({"no-error": ErrorCodes.NO_ERROR, "cancel": ErrorCodes.CANCEL})
def h2_reset_after_a_whole_response(scene: Scene, code: ErrorCodes) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.respond(request, request.target.encode())
            peer.reset(request, code)

    server = scene.http2(script)
    scene.run(*server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_targets("/a", "/b")


@case
def h2_server_demands_http11(scene: Scene) -> None:
    """IIS does, for paths that need Windows authentication (RFC 9113 section 7)."""

    def script(peer: Http1) -> None:
        if peer.wire.socket.selected_alpn_protocol() == "h2":
            h2_peer = Http2(peer.wire, [], {})
            for request in h2_peer:
                h2_peer.reset(request, ErrorCodes.HTTP_1_1_REQUIRED)
        peer.send(echo_target(peer.read_request()))

    server = scene.http1(script, tls=True)
    server.tls.set_alpn_protocols(["h2", "http/1.1"])
    scene.run("-w", " %{http_version}", server.url()).expect_success(b"/ 1.1")
    server.expect_targets("/")


@case
def h2_stream_limit_starts_at_zero(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        peer.send_settings({SettingCodes.MAX_CONCURRENT_STREAMS: 0})
        peer.respond(peer.read_request(), b"/a")
        time.sleep(0.2)
        peer.send_settings({SettingCodes.MAX_CONCURRENT_STREAMS: 10})
        peer.respond(peer.read_request(), b"/a")

    server = scene.http2(script)
    scene.run(*server.urls(["/a", "/a"])).expect_success(b"/a/a")


@case
def h2_settings_that_are_unusual(scene: Scene) -> None:
    """No header table, the largest frames, and an identifier that no one knows."""
    settings = {SettingCodes.HEADER_TABLE_SIZE: 0, SettingCodes.MAX_FRAME_SIZE: 2**24 - 1, 0xF0: 1}
    server = scene.http2(Http2.echo_targets, settings=settings)
    long_value = "v" * 40_000
    scene.run("-H", f"X-Long: {long_value}", *server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_header("x-long", long_value, long_value)


@case
def h2_host_header_becomes_the_authority(scene: Scene) -> None:
    server = scene.http2(Http2.echo_targets)
    scene.run("-H", "Host: virtual.test", server.url()).expect_success(b"/")
    server.expect_header(":authority", "virtual.test")
    expect_equal("SNI", server.server_names, ["site.test"])


@case
def h2_prior_knowledge_meets_http11(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.wire.read_line()
        peer.send(reply(b"what?", status="400 Bad Request"))

    server = scene.http1(script)
    scene.run("--http2-prior-knowledge", server.url()).expect_failure()
    server.expect_shunned()
