"""The command line itself, and config files."""

import re
from pathlib import Path

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.replies import redirect
from harness.scene import Scene


@case
def short_flags_combine_and_take_attached_values(scene: Scene) -> None:
    server = scene.site({"/": redirect("/next")})
    scene.run("-sSLXPATCH", "-HX-A: 1", "-fo", "out", server.url()).expect_success(b"")
    expect_equal("file", scene.file("out").read_bytes(), b"/next")
    server.expect_methods("PATCH", "PATCH")
    server.expect_header("x-a", "1", "1")


@case
def long_flags_in_every_form(scene: Scene) -> None:
    server = scene.site({"/a": redirect("/not-followed")})
    flags = ["--location", "--no-location", "--header=X-A: b=c", "--user-agent", "-dash"]
    scene.run(*flags, "--url", server.url("/a"), "--", server.url("/b")).expect_success()
    server.expect_targets("/a", "/b")
    server.expect_header("x-a", "b=c", "b=c")
    server.expect_header("user-agent", "-dash", "-dash")


@case
def url_without_a_scheme_is_http(scene: Scene) -> None:
    server = scene.site()
    result = scene.run("-w", " %{url_effective}", f"{server.authority()}/?next=https://a.test/")
    result.expect_success(f"/?next=https://a.test/ {server.url('/?next=https://a.test/')}".encode())


@case_for_each(
    {
        "unknown-flag": (["--frobnicate"], "--frobnicate"),
        "unknown-letter": (["-s~"], "-~"),
        "negated-value": (["--no-output"], "--no-output"),
        "missing-value": (["-o"], "--output needs FILE"),
        "value-for-a-switch": (["--fail=yes"], "--fail"),
        "word-for-seconds": (["-m", "soon"], "soon"),
        "nan-for-seconds": (["-m", "nan"], "nan"),
        "negative-count": (["--max-redirs", "-2"], "--max-redirs"),
        "huge-count": (["--max-filesize", "99999999999999G"], "--max-filesize"),
        "two-kinds-of-body": (["-d", "a", "-F", "b=c"], "only one of"),
        "head-with-a-body": (["-I", "-d", "a"], "only one of"),
        "header-without-a-colon": (["-H", "X-Key secret"], "-H needs"),
        "line-break-in-a-header": (["-H", "X-A: 1\r\nX-B: 2"], "X-A"),
        "space-in-a-method": (["-X", "GET /other"], "method"),
        "form-without-a-name": (["-F", "value"], "NAME=VALUE"),
        "form-that-would-lose-text": (["-F", "a=b;c"], "--form-string"),
    }
)
def usage_error(scene: Scene, words_and_complaint: tuple[list[str], str]) -> None:
    words, complaint = words_and_complaint
    server = scene.site()
    scene.run("-s", server.url(), *words, bare=True).expect_exit(2, complaint)
    server.expect_connections(0)


@case
def no_url(scene: Scene) -> None:
    scene.run().expect_exit(2, "no URL")


@case
def version(scene: Scene) -> None:
    result = scene.run("--version")
    result.expect_success()
    expect(re.fullmatch(rb"weft \d+\.\d+\.\d+\n", result.stdout), f"printed {result.stdout!r}")


@case
def help_and_manual_list_the_same_flags(scene: Scene) -> None:
    result = scene.run("--help")
    result.expect_success()
    lines = result.stdout.decode().splitlines()
    expect(max(map(len, lines)) <= 80, "the help is wider than 80 columns")
    manual = (Path(__file__).parents[3] / "docs/weft.1").read_text().replace("\\-", "-")
    in_help = set(re.findall(r"^ ...? --([\w.-]+)", "\n".join(lines), re.MULTILINE))
    in_manual = set(re.findall(r"^\.TP\n.*?--([\w.-]+)", manual, re.MULTILINE))
    expect(len(in_help) > 40, f"found only {in_help}")
    expect_equal("flags in only one", in_help ^ in_manual, set())


@case
def config_file_as_an_editor_saves_it(scene: Scene) -> None:
    server = scene.site()
    lines = [
        "\ufeff# a comment",
        "",
        r'  header = "X-A: \"quoted\" \\ # kept"  # dropped',
        "-A agent",
        "location",
        f"url: {server.url('/a')}",
        '--output "with space"',
        f'url="{server.url("/b")}"',
    ]
    scene.run("-K", scene.file("config", "\r\n".join(lines).encode())).expect_success(b"/b")
    server.expect_header("x-a", *[r'"quoted" \ # kept'] * 2)
    server.expect_header("user-agent", "agent", "agent")
    expect_equal("file", scene.file("with space").read_bytes(), b"/a")


@case
def config_file_faults(scene: Scene) -> None:
    scene.run("-K", "-", stdin=b"header = X-A: 1").expect_exit(2, "needs quotes")
    scene.run("-K", "-", stdin=b'header = "X-A: 1').expect_exit(2, "closing quote")
    scene.run("-K", scene.file("loop", b"config loop")).expect_exit(2, "nested")
    scene.run("-K", "missing").expect_exit(26, "missing")
