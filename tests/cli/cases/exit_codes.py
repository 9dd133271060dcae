"""Failures have curl's exit codes."""

from h2.errors import ErrorCodes

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.replies import CHUNKED, chunks, head, redirect, reply
from harness.scene import Scene


@case_for_each(
    {
        "empty-reply": (b"", 52),
        "malformed-head": (head("Content-Length: five"), 8),
        "short-body": (reply(b"hello")[:-1], 18),
        "short-chunks": (head(CHUNKED) + chunks(b"hello"), 18),
        "bad-chunk": (head(CHUNKED) + b"five\r\n", 56),
        "bad-gzip": (reply(b"not compressed at all", "Content-Encoding: gzip"), 61),
        "status": (reply(b"", status="500 Oops"), 22),
        "loop": (redirect("/", "Connection: close"), 47),
        "redirect-to-ftp": (redirect("ftp://site.test/"), 1),
        "large-body": (reply(bytes(2049)), 63),
        "large-head": (reply(b"", f"X-Long: {'v' * 300_000}"), 100),
    }
)
def exit_code_for(scene: Scene, page_and_status: tuple[bytes, int]) -> None:
    page, status = page_and_status
    flags = ["-fL", "--max-redirs", "2", "--compressed", "--max-filesize", "2k"]
    scene.run(*flags, scene.one_shot(page).url()).expect_exit(status)


@case
def exit_code_for_bad_urls(scene: Scene) -> None:
    scene.run("gopher://site.test/").expect_exit(1, "gopher")
    for url in ("http://", "http://a b/", "", "/tmp/file", "site.test:port"):
        scene.run(url).expect_exit(3)


@case
def exit_code_for_a_reset(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        peer.wire.reset()

    scene.run(scene.http1(script).url()).expect_exit(56)


@case
def exit_code_for_a_stream_reset(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            if request.target == "/late":
                peer.send_head(request)
            peer.reset(request, ErrorCodes.INTERNAL_ERROR)

    for url in scene.http2(script).urls(["/early", "/late"]):
        scene.run(url).expect_exit(92, "INTERNAL_ERROR")


@case
def exit_code_for_a_timeout(scene: Scene) -> None:
    server = scene.http1(lambda peer: peer.wire.stall())
    scene.run("-m", "0.0001", server.url()).expect_exit(28)
    scene.run("--connect-timeout", ".1", f"https://{server.authority()}/").expect_exit(28)


@case
def exit_code_for_tls(scene: Scene) -> None:
    plain = scene.http1(lambda peer: peer.send(reply(b"no TLS here")))
    scene.run(f"https://{plain.authority()}/").expect_exit(35)
    scene.run(scene.site(tls=True).url(), bare=True).expect_exit(60)


@case
def exit_code_for_settings(scene: Scene) -> None:
    url = scene.site(tls=True).url()
    scene.run("--cacert", "gone", url).expect_exit(77, "gone")
    scene.run("--cert", "gone", url).expect_exit(58, "gone")
    scene.run("--pinnedpubkey", "gone", url).expect_exit(90, "gone")
    scene.run("--resolve", "site.test:443", url).expect_exit(49)
    scene.run("--resolve", "site.test:443:nonsense", url).expect_exit(49)
    scene.run("-x", "http://[", url).expect_exit(5)
    scene.run("--cache-dir", scene.file("plain", b""), url).expect_exit(23, "plain")


@case
def exit_code_for_a_proxy_that_refuses(scene: Scene) -> None:
    origin, proxy = scene.site(tls=True), scene.one_shot(reply(b"", status="403 Forbidden"))
    scene.run("-x", proxy.url(""), origin.url()).expect_exit(56, "403")
    scene.run("-x", scene.closed_port(), origin.url()).expect_exit(7)


@case_for_each({"in-turn": (), "in-parallel": ("-Z",)})
def later_success_hides_no_failure(scene: Scene, flags: tuple[str, ...]) -> None:
    result = scene.run(*flags, scene.closed_port(), scene.site().url("/fine"))
    result.expect_exit(7)
    expect_equal("output", result.stdout, b"/fine")
