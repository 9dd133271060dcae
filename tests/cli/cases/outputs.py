"""Bodies, heads, -w, -v and the progress bar."""

import gzip
import re
import sys
import time

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.pages import BOTH_VERSIONS, Page, Protocol, moved
from harness.payload import noise, numbered_paths, text
from harness.replies import CHUNKED, LAST_CHUNK, chunks, head, redirect, reply
from harness.scene import Scene
from harness.server import LOOPBACK


def on_terminal(scene: Scene, *arguments: str) -> bytes:
    """What a run prints when all its output goes to a terminal."""
    in_pty = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))"
    return scene.run(*arguments, wrapper=[sys.executable, "-c", in_pty], bare=True).stdout


@case
def outputs_pair_with_urls_in_order(scene: Scene) -> None:
    server = scene.site({"/empty": reply(b"")})
    scene.file("first", b"a longer old content")
    urls = server.urls(["/a", "/dir/b.txt?query", "/c", "/empty", "/d"])
    scene.run(*urls, "-o", "first", "-O", "-o", "-", "-O").expect_success(b"/c/d")
    saved = [scene.file(name).read_bytes() for name in ("first", "b.txt", "empty")]
    expect_equal("files", saved, [b"/a", b"/dir/b.txt?query", b""])


@case
def device_is_shared_by_the_urls_that_name_it(scene: Scene) -> None:
    outputs = [word for path in ("/dev/null", "file", "/dev/full") * 2 for word in ("-o", path)]
    result = scene.run("-w", "%{exitcode} ", *outputs, *scene.site().urls(numbered_paths(6)))
    expect_equal("exit codes", result.stdout, b"0 0 23 0 0 23 ")
    expect_equal("file", scene.file("file").read_bytes(), b"/4")


@case
def remote_name_stays_in_the_folder(scene: Scene) -> None:
    server = scene.site({"/moved": redirect("/other", 'Content-Disposition: inline; filename="x"')})
    for path in ("/..%2Fup", "/a\\..\\back", "/moved", "/-"):
        scene.run("-LO", server.url(path)).expect_success(b"")
    for path in ("/", "/a/..", "/a/%2e%2e"):
        scene.run("-O", server.url(path)).expect_exit(23, "file name")
    names = sorted(path.name for path in scene.file("").iterdir())
    expect_equal("files", names, ["-", "..%2Fup", "back", "moved"])


@case
def remote_name_is_not_a_link(scene: Scene) -> None:
    target = scene.file("target", b"precious")
    scene.file("link").symlink_to(target)
    scene.run("-O", scene.site().url("/link")).expect_exit(23, "link")
    expect_equal("the link's target", target.read_bytes(), b"precious")


@case
def failure_before_the_body_leaves_the_file(scene: Scene) -> None:
    server, old = scene.site({"/": reply(b"page", status="404 Gone")}), scene.file("out", b"old")
    scene.run("-f", "-o", old, server.url()).expect_exit(22, "404")
    scene.run("-o", old, scene.closed_port()).expect_exit(7)
    expect_equal("file", old.read_bytes(), b"old")


@case_for_each(
    {
        "full-file": '"$@" -o /dev/full',
        "missing-folder": '"$@" -o missing/file',
        "size-limit": 'ulimit -f 0; "$@" -o file',
        "full-stdout": '"$@" >/dev/full',
        "closed-stdout": '"$@" >&-',
        "only-write-out": '"$@" -o file -w done >/dev/full',
        "closed-pipe": 'mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; "$@" >&4',
    }
)
def failed_write(scene: Scene, shell_line: str) -> None:
    server = scene.site({"/large": reply(noise(1_000_000))})
    for url in server.urls(["/small", "/large"]):
        scene.file("pipe").unlink(missing_ok=True)
        result = scene.run(url, wrapper=["bash", "-c", shell_line, "-"])
        result.expect_exit(23, "cannot write")
        expect_equal("lines of complaint", len(result.stderr.splitlines()), 1)


@case
def output_is_not_held_back(scene: Scene) -> None:
    """The server waits for the first piece to come out before it sends the second."""
    out = scene.file("out", b"")

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(head(CHUNKED) + chunks(b"first"))
        deadline = time.monotonic() + 5
        while out.read_bytes() != b"first":
            expect(time.monotonic() < deadline, "the first piece never came out")
            time.sleep(0.01)
        peer.send(LAST_CHUNK)

    scene.run(scene.http1(script).url(), wrapper=["bash", "-c", '"$@" >out', "-"]).expect_success()


@case
def include_shows_each_hop_as_it_was_sent(scene: Scene) -> None:
    encoded = gzip.compress(b"body")
    first = head("Location: /next", "Content-Length: 0", status="301 Moved Away")
    second = head("content-ENCODING: gzip", "X: 1", "X: 2", f"Content-Length: {len(encoded)}")
    server = scene.site({"/": first, "/next": second + encoded})
    scene.run("-iL", "--compressed", server.url()).expect_success(first + second + b"body")


@case
def include_on_http2(scene: Scene) -> None:
    wanted = b"HTTP/2 200 \r\ncontent-length: 1\r\n\r\n/"
    scene.run("-i", scene.app(Protocol.H2).url()).expect_success(wanted)


@case
def write_out_syntax(scene: Scene) -> None:
    url = scene.site({"/": reply(b"", "X-Id: 7")}).url()
    result = scene.run("-w", r"%%{url}\t\\n\q%header{x-id}%header{no}%{nope}%d\r\n%{open", url)
    result.expect_success(b"%{url}\t\\n\\q7%d\r\n%{open")
    scene.run("-w", "@-", url, stdin=b"%{http_code}\\n\r\nend\n").expect_success(b"200\nend")
    expect("nope" in scene.run("-w", "%{nope}", url, bare=True).stderr, "no warning")


@case_for_each(BOTH_VERSIONS)
def write_out_facts(scene: Scene, protocol: Protocol) -> None:
    encoded = gzip.compress(text(5000))
    page = Page(encoded, ["Content-Encoding: gzip", "Content-Type: text/x"], 201)
    server = scene.app(protocol, {"/": moved("/end", status=307), "/end": page})
    facts = {
        "http_code": 201,
        "http_version": "2" if protocol is Protocol.H2 else "1.1",
        "num_connects": 1,
        "num_redirects": 1,
        "size_download": len(encoded),
        "size_upload": 3,
        "content_type": "text/x",
        "url": server.url(),
        "url_effective": server.url("/end"),
        "exitcode": 0,
    }
    template = " ".join(f"%{{{name}}}" for name in facts)
    result = scene.run("-Ld", "a=1", "--compressed", "-o", "out", "-w", template, server.url())
    result.expect_success(" ".join(map(str, facts.values())).encode())


@case
def write_out_after_a_failure(scene: Scene) -> None:
    url, loop = f"http://{scene.closed_port()}/", scene.site({"/": redirect("/")}).url()
    template = "%{http_code} %{http_version} %{num_connects} %{exitcode} %{url_effective};"
    result = scene.run("-L", "--max-redirs", "1", "-w", template, url, "http://[", loop)
    wanted = f"000 0 0 7 {url};000 0 0 3 http://[;302 0 1 47 {loop};"
    expect_equal("output", result.stdout.decode(), wanted)


@case
def write_out_times_are_in_order(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        for piece in (head("Content-Length: 1"), b"."):
            time.sleep(0.2)
            peer.send(piece)

    phases = ["namelookup", "connect", "appconnect", "pretransfer", "starttransfer", "total"]
    template = " ".join(f"%{{time_{phase}}}" for phase in phases)
    result = scene.run("-o", "out", "-w", template, scene.http1(script, tls=True).url())
    expect(re.fullmatch(rb"(\d+\.\d{6} ?){6}", result.stdout), f"printed {result.stdout!r}")
    times = [float(word) for word in result.stdout.split()]
    expect(times == sorted(times) and times[1] > 0, f"{phases}: {times}")
    expect(times[4] >= 0.2 and 0.4 <= times[5] <= result.seconds, f"{phases}: {times}")


@case
def verbose_shows_both_heads_and_escapes_them(scene: Scene) -> None:
    page = b"HTTP/1.1 200 \x9b2J\r\nX-Note: \xc2\x9b31m\tred\r\nContent-Length: 2\r\n\r\nok"
    server = scene.site({"/a?b": page}, tls=True)
    result = scene.run("-v", "-H", "X-A: 1", server.url("/a?b"), variables={"LC_ALL": "C.UTF-8"})
    result.expect_success(b"ok")
    for line in (
        f"* Trying {LOOPBACK}:{server.port}",
        "* Certificate of CN=test server",
        "> GET /a?b",
        "> X-A: 1",
        r"< HTTP/1.1 200 \x9b2J",
        r"< X-Note: \xc2\x9b31m\x09red",
    ):
        expect(line in result.stderr.splitlines(), f"no {line!r} in {result.stderr!r}")


@case
def silent_hides_errors_unless_shown(scene: Scene) -> None:
    address = scene.closed_port()
    quiet = scene.run("-s", address, bare=True)
    expect_equal("status and message", (quiet.status, quiet.stderr), (7, ""))
    scene.run(address, bare=True).expect_exit(7, "weft: (7) ")


@case
def progress_bar_only_on_a_terminal(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(head("Content-Length: 2048") + bytes(1024))
        time.sleep(1.2)
        peer.send(bytes(1024))

    url = scene.http1(script).url()
    shown = on_terminal(scene, "-o", "out", url)
    expect(re.search(rb"\[#+-+\]  50% +1\.0 KiB.*\[#+\] 100% +2\.0 KiB", shown), f"{shown!r}")
    expect_equal("with -s", on_terminal(scene, "-s", "-o", "out", url), b"")
    expect_equal("in a pipe", scene.run("-o", "out", url, bare=True).stderr, "")


@case
def binary_body_is_kept_off_a_terminal(scene: Scene) -> None:
    url = scene.site({"/": reply(b"a\0b")}).url()
    expect(b"(23)" in on_terminal(scene, url), "no refusal")
    expect_equal("with -o -", on_terminal(scene, "-o", "-", url), b"a\0b")
