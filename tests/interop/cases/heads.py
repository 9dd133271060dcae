"""Untidy status lines and header sections (RFC 9112 sections 2, 4 and 5)."""

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import Page, Protocol
from harness.replies import head, reply
from harness.scene import Scene


@case
def status_line_without_reason(scene: Scene) -> None:
    server = scene.site({"/": reply(b"made ", status="201")})
    scene.run("-w", "%{http_code}", server.url()).expect_success(b"made 201")
    server.expect_targets("/")


@case
def bare_lf_line_endings(scene: Scene) -> None:
    """Small devices end their lines with LF alone; the body's own line ends stay."""
    server = scene.site({"/": b"HTTP/1.1 200 OK\nServer: tiny\nContent-Length: 6\n\na\r\n\r\nb"})
    scene.run(server.url()).expect_success(b"a\r\n\r\nb")
    server.expect_targets("/")


@case
def folded_header(scene: Scene) -> None:
    """A continuation line belongs to the field above, even if it looks like a field."""
    page = reply(b"whole body", "X-Note: first part", "\tContent-Length: 2", "  last part")
    server = scene.site({"/": page})
    scene.run(*server.urls(["/", "/next"])).expect_success(b"whole body/next")
    server.expect_connections(1)


@case
def large_header_section(scene: Scene) -> None:
    """Long security policies and many fields are ordinary: about 40 kB here."""
    policy = "default-src " + " ".join(f"cdn{number}.test" for number in range(2000))
    extras = [f"X-Extra-{number}: {'v' * 80}" for number in range(150)]
    server = scene.site({"/": reply(b"body", f"Content-Security-Policy: {policy}", *extras)})
    result = scene.run("-i", server.url())
    result.expect_success()
    expect(policy.encode() in result.stdout, "-i did not print the long field intact")
    expect(result.stdout.endswith(b"\r\n\r\nbody"), "-i did not end with a blank line and the body")
    server.expect_targets("/")


@case
def h2_field_value_beyond_ascii(scene: Scene) -> None:
    """Raw file names in response fields are opaque bytes, not errors."""
    value = 'attachment; filename="\u00fcbersicht.pdf"'

    def script(peer: Http2) -> None:
        for request in peer:
            peer.respond(request, b"body", [("content-disposition", value)])

    server = scene.http2(script)
    result = scene.run("-i", server.url())
    result.expect_success()
    expect(value.encode() in result.stdout, "-i did not print the value intact")
    server.expect_targets("/")


@case_for_each(
    {
        "empty-reason": reply(b"body", status="200 "),
        "latin1-reason": b"HTTP/1.1 200 Tr\xe8s bien\r\nContent-Length: 4\r\n\r\nbody",
        "unknown-status": reply(b"body", status="299 Whatever"),
        "status-past-599": reply(b"body", status="999 Request denied"),
        "empty-value": reply(b"body", "X-Empty:", "X-Blank:   "),
        "no-space-after-colon": b"HTTP/1.1 200 OK\r\nContent-Length:4\r\n\r\nbody",
        "space-before-colon": reply(b"body", "X-Old : style"),
        "rare-name-characters": reply(b"body", "X_a.b!#$%&'*+^`|~: 1"),
        "value-beyond-ascii": b"HTTP/1.1 200 OK\r\nX: \xff\xfe\tz\r\nContent-Length: 4\r\n\r\nbody",
        "mixed-line-ends": b"HTTP/1.1 200 OK\nA: 1\r\nContent-Length: 4\n\r\nbody",
        "folded-length": head("Content-Length:", " 4") + b"body",
        "thousand-fields": reply(b"body", *(f"X-{number}: 1" for number in range(1000))),
        "upgrade-offer": reply(b"body", "Upgrade: h2,h2c", "Connection: Upgrade"),
        "location-on-201": reply(b"body", "Location: /made", status="201 Created"),
    }
)
def odd_head_is_read(scene: Scene, page: bytes) -> None:
    server = scene.site({"/": page})
    scene.run("-L", *server.urls(["/", "/next"])).expect_success(b"body/next")
    server.expect_connections(1)


@case_for_each(
    {
        "another-protocol": b"SSH-2.0-OpenSSH_9.2\r\n",
        "body-alone": b"<html>hello</html>",
        "two-digit-status": reply(b"body", status="20 OK"),
        "four-digit-status": reply(b"body", status="2000 OK"),
        "nul-in-a-value": reply(b"body", "X-Note: a\0b"),
    }
)
def broken_head_fails(scene: Scene, page: bytes) -> None:
    server = scene.one_shot(page)
    result = scene.run(server.url())
    result.expect_failure()
    expect_equal("output", result.stdout, b"")
    server.expect_targets("/")


@case
def head_arrives_byte_by_byte(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        peer.wire.trickle(head(status="100 Continue") + reply(b"body", "X-Note: a", " b"))

    scene.run(scene.http1(script, tls=True).url()).expect_success(b"body")


@case
def h2_head_in_continuation_frames(scene: Scene) -> None:
    policy = "p" * 60_000
    server = scene.app(Protocol.H2, {"/": Page(b"body", [f"Content-Security-Policy: {policy}"])})
    result = scene.run("-i", server.url())
    result.expect_success()
    expect(policy.encode() in result.stdout, "-i did not print the long field intact")


@case
def h2_value_with_blanks_around_it(scene: Scene) -> None:
    """Gateways pass on what an HTTP/1.1 application wrote, and browsers accept it."""

    def script(peer: Http2) -> None:
        for request in peer:
            peer.respond(request, b"body", [("x-note", " padded "), ("x-empty", "")])

    scene.run(scene.http2(script).url()).expect_success(b"body")


@case
def h2_head_without_a_status(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_trailers(request, [("server", "confused")])

    server = scene.http2(script)
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")
