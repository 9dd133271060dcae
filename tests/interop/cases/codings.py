"""Content codings under --compressed (RFC 9110 section 8.4)."""

import gzip
import time
import zlib

import brotli
import zstandard

from harness.catalog import case, case_for_each
from harness.check import expect
from harness.codings import CODINGS, ENCODERS
from harness.http1 import Http1
from harness.pages import BOTH_VERSIONS, Page, Protocol, moved
from harness.payload import text
from harness.replies import CHUNKED, LAST_CHUNK, chunks, head, reply
from harness.scene import Scene

BODY = text(200_000)
GZIP = "Content-Encoding: gzip"


def expect_decoded(scene: Scene, codings: str, encoded: bytes) -> None:
    page = head(f"Content-Encoding: {codings}", CHUNKED) + chunks(encoded) + LAST_CHUNK
    server = scene.site({"/": page})
    result = scene.run("--compressed", server.url())
    server.expect_targets("/")
    offer = server.requests[0].header("accept-encoding") or ""
    for coding in codings.split(", "):
        expect(coding in offer, f"Accept-Encoding {offer!r} does not offer {coding}")
    result.expect_success(BODY)


@case
def gzip_with_several_members(scene: Scene) -> None:
    """A gzip stream is a series of members (RFC 1952 section 2.2)."""
    members = [BODY[:70_000], BODY[70_000:70_010], BODY[70_010:]]
    expect_decoded(scene, "gzip", b"".join(gzip.compress(member) for member in members))


@case
def deflate_with_and_without_zlib_wrapper(scene: Scene) -> None:
    expect_decoded(scene, "deflate", zlib.compress(BODY))
    expect_decoded(scene, "deflate", zlib.compress(BODY, wbits=-15))


@case
def stacked_codings(scene: Scene) -> None:
    """Codings are listed in the order applied, so they come off in reverse."""
    expect_decoded(scene, "deflate, gzip", gzip.compress(zlib.compress(BODY)))


@case
def brotli_in_chunks(scene: Scene) -> None:
    expect_decoded(scene, "br", brotli.compress(BODY, quality=4))


@case
def zstd_with_several_frames(scene: Scene) -> None:
    """The content is that of all the frames together (RFC 8878 section 3.1)."""
    frames = [zstandard.compress(BODY[at : at + 65536]) for at in range(0, len(BODY), 65536)]
    expect_decoded(scene, "zstd", b"".join(frames))


@case
def gzip_label_on_empty_bodies(scene: Scene) -> None:
    """Compression filters label responses that have nothing to decode."""
    pages = {
        "/204": head(GZIP, status="204 No Content"),
        "/304": head(GZIP, status="304 Not Modified"),
        "/202": reply(b"", GZIP, status="202 Accepted"),
    }
    server = scene.site(pages)
    result = scene.run("--compressed", "-w", "<%{http_code}>", *server.urls(list(pages)))
    result.expect_success(b"<204><304><202>")
    server.expect_targets(*pages)


@case
def gzip_cut_short_inside_complete_message(scene: Scene) -> None:
    """The framing is whole, but half the content is missing and only the decoder can tell."""
    encoded = gzip.compress(BODY)
    server = scene.site({"/": reply(encoded[: len(encoded) // 2], GZIP)})
    scene.run("--compressed", server.url()).expect_failure()
    server.expect_targets("/")


@case
def gzip_ends_before_last_chunk(scene: Scene) -> None:
    """The decoder finishes first; the message must still be read to its end, for reuse."""

    def script(peer: Http1) -> None:
        for request in peer:
            peer.send(head(GZIP, CHUNKED) + chunks(gzip.compress(request.target.encode())))
            time.sleep(0.05)
            peer.send(LAST_CHUNK)

    server = scene.http1(script)
    scene.run("--compressed", *server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_connections(1)


@case_for_each(CODINGS)
def h2_coding(scene: Scene, coding: str) -> None:
    page = Page(ENCODERS[coding](BODY), [f"Content-Encoding: {coding}"])
    server = scene.app(Protocol.H2, {"/": page})
    scene.run("--compressed", *server.urls(["/", "/next"])).expect_success(BODY + b"/next")
    server.expect_connections(1)


@case_for_each(CODINGS)
def coding_arrives_byte_by_byte(scene: Scene, coding: str) -> None:
    encoded = ENCODERS[coding](BODY[:300])
    page = head(f"Content-Encoding: {coding}", CHUNKED)

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(page)
        for byte in encoded:
            peer.send(chunks(bytes([byte])))
            time.sleep(0.001)
        peer.send(LAST_CHUNK)

    server = scene.http1(script)
    scene.run("--compressed", server.url()).expect_success(BODY[:300])


@case_for_each(CODINGS)
def coding_lacks_its_last_byte(scene: Scene, coding: str) -> None:
    page = Page(ENCODERS[coding](BODY)[:-1], [f"Content-Encoding: {coding}"])
    for protocol in BOTH_VERSIONS.values():
        server = scene.app(protocol, {"/": page})
        scene.run("--compressed", server.url()).expect_failure()
        server.expect_targets("/")


@case_for_each(CODINGS)
def coding_of_nothing(scene: Scene, coding: str) -> None:
    """Empty content, encoded; then a label on a chunked body without chunks."""
    label = f"Content-Encoding: {coding}"
    pages = {"/a": reply(ENCODERS[coding](b""), label), "/b": head(label, CHUNKED) + LAST_CHUNK}
    server = scene.site(pages)
    scene.run("--compressed", *server.urls([*pages, "/c"])).expect_success(b"/c")
    server.expect_connections(1)


@case_for_each(CODINGS)
def coding_expands_a_thousandfold(scene: Scene, coding: str) -> None:
    """All the input is in before most of the output is out."""
    content = bytes(8_000_000)
    server = scene.site({"/": reply(ENCODERS[coding](content), f"Content-Encoding: {coding}")})
    scene.run("--compressed", server.url()).expect_success(content)


@case
def coding_names_as_servers_spell_them(scene: Scene) -> None:
    encoded = gzip.compress(b"<>")
    pages = {
        "/upper": reply(encoded, "content-encoding: GZIP"),
        "/old": reply(encoded, "Content-Encoding: x-gzip"),
        "/identity": reply(b"<>", "Content-Encoding: identity"),
        "/blank": reply(b"<>", "Content-Encoding:"),
        "/list": reply(encoded, "Content-Encoding: identity , gzip,"),
        "/lines": reply(brotli.compress(encoded), GZIP, "Content-Encoding: br"),
    }
    server = scene.site(pages)
    scene.run("--compressed", *server.urls(list(pages))).expect_success(b"<>" * len(pages))


@case
def gzip_with_a_wrong_checksum(scene: Scene) -> None:
    encoded = bytearray(gzip.compress(BODY))
    encoded[-6] ^= 1
    server = scene.site({"/": reply(bytes(encoded), GZIP)})
    scene.run("--compressed", server.url()).expect_failure()
    server.expect_targets("/")


@case
def gzip_label_on_plain_text(scene: Scene) -> None:
    server = scene.site({"/": reply(BODY, GZIP)})
    scene.run("--compressed", server.url()).expect_failure()
    server.expect_targets("/")


@case
def gzip_with_optional_header_fields(scene: Scene) -> None:
    """An extra field, a name, a comment and a header checksum (RFC 1952 section 2.3)."""
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\x03" + b"\x04\0ab\0\0" + b"name.txt\0" + b"comment\0"
    header += (zlib.crc32(header) & 0xFFFF).to_bytes(2, "little")
    page = head(GZIP, CHUNKED) + chunks(header, 1) + chunks(gzip.compress(BODY)[10:]) + LAST_CHUNK
    scene.run("--compressed", scene.site({"/": page}).url()).expect_success(BODY)


@case
def zstd_with_a_skippable_frame(scene: Scene) -> None:
    skippable = b"\x50\x2a\x4d\x18\x03\0\0\0abc"
    expect_decoded(scene, "zstd", skippable + zstandard.compress(BODY) + skippable)


@case_for_each(BOTH_VERSIONS)
def coding_stays_unless_asked_for(scene: Scene, protocol: Protocol) -> None:
    """Without --compressed a .gz download is saved as it is, whatever its label."""
    encoded = gzip.compress(BODY)
    server = scene.app(protocol, {"/": Page(encoded, [GZIP])})
    scene.run(server.url()).expect_success(encoded)
    scene.run("-H", "Accept-Encoding: gzip", server.url()).expect_success(encoded)
    scene.run("-H", "Accept-Encoding: gzip", "--compressed", server.url()).expect_success(BODY)
    server.expect_header("accept-encoding", None, "gzip", "gzip")


@case_for_each(BOTH_VERSIONS)
def coding_belongs_to_one_hop(scene: Scene, protocol: Protocol) -> None:
    """The redirect's own body is never decoded, and its label does not outlive it."""
    server = scene.app(protocol, {"/": moved("/plain", GZIP)})
    scene.run("-L", "--compressed", server.url()).expect_success(b"/plain")


@case
def gzip_label_on_a_head_response(scene: Scene) -> None:
    page = head(GZIP, "Content-Length: 500")
    server = scene.site({"/": page})
    scene.run("-I", "--compressed", server.url(), server.url()).expect_success(page * 2)
    server.expect_connections(1)
