"""What the flags put on the wire."""

import email
import email.policy

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.pages import BOTH_VERSIONS, Protocol
from harness.payload import noise
from harness.replies import reply
from harness.request import Request
from harness.scene import Scene


def form_parts(request: Request) -> list[tuple[object, ...]]:
    """The name, file name, type and content of each part."""
    whole = f"Content-Type: {request.header('content-type')}\r\n\r\n".encode() + request.body
    message = email.message_from_bytes(whole, policy=email.policy.HTTP)
    expect_equal("type", message.get_content_type(), "multipart/form-data")
    return [
        (
            part.get_param("name", header="content-disposition"),
            part.get_filename(),
            dict(part.raw_items()).get("Content-Type"),
            part.get_payload(decode=True),
        )
        for part in message.iter_parts()
    ]


@case
def default_headers(scene: Scene) -> None:
    server = scene.site()
    scene.run(server.url()).expect_success()
    names = sorted(name for name, _ in server.requests[0].headers)
    expect_equal("names", names, ["accept", "host", "user-agent"])
    server.expect_header("accept", "*/*")


@case_for_each(BOTH_VERSIONS)
def headers_replace_remove_and_repeat(scene: Scene, protocol: Protocol) -> None:
    server = scene.app(protocol)
    scene.file("more", b"X-File: 1\r\n\r\nX-Twice: 3\r\n")
    fields = ["accept: text/html", "User-Agent:", "X-Empty;", "X-Twice: 1", "X-Twice: 2", "@more"]
    flags = [word for field in [*fields, "Content-Type:"] for word in ("-H", field)]
    scene.run(*flags, "-d", "a", server.url()).expect_success()
    names = ["accept", "user-agent", "x-empty", "x-twice", "x-file", "content-type"]
    sent = [server.requests[0].header(name) for name in names]
    expect_equal(str(names), sent, ["text/html", None, "", "1, 2, 3", "1", None])


@case
def user_agent(scene: Scene) -> None:
    server = scene.site()
    for flags in (["-A", "one"], ["-A", ""], ["-H", "User-Agent: two", "-A", "one"]):
        scene.run(*flags, server.url()).expect_success()
    server.expect_header("user-agent", "one", None, "two")


@case
def login(scene: Scene) -> None:
    first, second = scene.site(), scene.site()
    scene.run("-u", "j\u00f6:a:b", first.url(), second.url()).expect_success()
    scene.run("-u", "a:b", "-H", "Authorization: Bearer t", first.url()).expect_success()
    scene.run("-u", "a:b", f"http://old:login@{first.authority()}/").expect_success()
    first.expect_header("authorization", "Basic asO2OmE6Yg==", "Bearer t", "Basic YTpi")
    second.expect_header("authorization", "Basic asO2OmE6Yg==")


@case
def data_pieces_are_joined(scene: Scene) -> None:
    server = scene.site()
    scene.file("f", b"x=1\r\ny\n")
    pieces = ["-d", "a=1", "-d", "@f", "--data-binary", "@f", "--data-raw", "@f", "-d", "@-"]
    scene.run(*pieces, server.url(), server.url(), stdin=b"in\n").expect_success()
    server.expect_bodies(*[b"a=1&x=1y&x=1\r\ny\n&@f&in"] * 2)
    server.expect_methods("POST", "POST")
    server.expect_header("content-type", *["application/x-www-form-urlencoded"] * 2)


@case
def data_urlencode(scene: Scene) -> None:
    server = scene.site()
    scene.file("f", b"&\0\xff\n")
    pieces = ["a b", "=c=d", "name=\u00e9+@", "@f", "file@f", "empty="]
    flags = [word for piece in pieces for word in ("--data-urlencode", piece)]
    scene.run(*flags, server.url()).expect_success()
    server.expect_bodies(b"a+b&c%3Dd&name=%C3%A9%2B%40&%26%00%FF%0A&file=%26%00%FF%0A&empty=")


@case
def json(scene: Scene) -> None:
    server = scene.site()
    scene.run("--json", '{"a":', "--json", "@-", server.url(), stdin=b"1}\n").expect_success()
    scene.run("--json", "1", "-H", "Content-Type: text/x", "-XPUT", server.url()).expect_success()
    server.expect_bodies(b'{"a":1}\n', b"1")
    server.expect_methods("POST", "PUT")
    server.expect_header("content-type", "application/json", "text/x")
    server.expect_header("accept", "application/json", "application/json")


@case
def get_with_a_body(scene: Scene) -> None:
    server = scene.site()
    scene.run("-X", "GET", "-d", "query", server.url()).expect_success()
    server.expect_methods("GET")
    server.expect_bodies(b"query")


@case
def form(scene: Scene) -> None:
    server, content = scene.site(), noise(5000)
    fields = [
        "plain=a=b",
        f"image=@{scene.file('a.PNG', content)}",
        f"renamed=@{scene.file('b', b'b')};filename=c.txt",
        'typed=@b;type=text/x;charset=utf-8;filename="d;e"',
        "inline=<b",
        'quoted="x;\\"y"',
        "piped=@-",
    ]
    flags = [word for field in fields for word in ("-F", field)]
    scene.run(*flags, "--form-string", "raw=@b;c", server.url(), stdin=b"in").expect_success()
    wanted = [
        ("plain", None, None, b"a=b"),
        ("image", "a.PNG", "image/png", content),
        ("renamed", "c.txt", "text/plain", b"b"),
        ("typed", "d;e", "text/x;charset=utf-8", b"b"),
        ("inline", None, None, b"b"),
        ("quoted", None, None, b'x;"y'),
        ("piped", "-", "application/octet-stream", b"in"),
        ("raw", None, None, b"@b;c"),
    ]
    for part, wanted_part in zip(form_parts(server.requests[0]), wanted, strict=True):
        expect_equal("part", part, wanted_part)


@case
def upload_names_its_file_and_pairs_with_urls(scene: Scene) -> None:
    server = scene.site()
    uploads = ["-T", scene.file("a b#", b"one"), "-T", scene.file("c", b"two")]
    scene.run(*uploads, *server.urls(["/dir/", "/name", "/third"])).expect_success()
    server.expect_targets("/dir/a%20b%23", "/name", "/third")
    server.expect_methods("PUT", "PUT", "GET")
    server.expect_bodies(b"one", b"two", b"")
    server.expect_header("content-type", None, None, None)


@case
def missing_input_file(scene: Scene) -> None:
    server = scene.site()
    for flags in (["-T", "gone"], ["-d", "@gone"], ["--data-binary", "@gone"], ["-F", "a=@gone"]):
        scene.run(*flags, server.url()).expect_exit(26, "gone")
    server.expect_connections(0)


@case
def cookies_typed_and_from_files(scene: Scene) -> None:
    server = scene.site({"/set": reply(b"", "Set-Cookie: id=1")})
    urls = server.urls(["/set", "/"])
    scene.run("-b", "a=1; b=2", "-b", "c=3", *urls).expect_success()
    scene.run("-b", "not-there-yet", *urls).expect_success()
    server.expect_header("cookie", "a=1; b=2; c=3", "a=1; b=2; c=3", None, "id=1")


@case
def cookie_jar_through_pipes(scene: Scene) -> None:
    server = scene.site({"/set": reply(b"", "Set-Cookie: id=1")})
    saved = scene.run("-c", "-", server.url("/set"))
    saved.expect_success()
    scene.run("-b", "-", server.url(), stdin=saved.stdout).expect_success()
    server.expect_header("cookie", None, "id=1")


@case
def cookie_file_with_a_bad_line(scene: Scene) -> None:
    server = scene.site()
    jar = scene.file("jar", b"site.test\tFALSE\t/\tFALSE\t0\tid\t1\nnonsense\n")
    result = scene.run("-b", jar, "-c", jar, server.url(), bare=True)
    result.expect_success()
    expect("line 2" in result.stderr, f"said {result.stderr!r}")
    expect(b"nonsense" in jar.read_bytes(), "the bad line was lost")
    server.expect_header("cookie", "id=1")
    scene.run("-c", "missing/jar", server.url()).expect_exit(23, "missing/jar")
