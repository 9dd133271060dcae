"""Following Location under -L (RFC 9110 section 15.4, RFC 3986 section 5)."""

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.pages import BOTH_VERSIONS, Page, Protocol, moved
from harness.payload import noise
from harness.replies import head, redirect
from harness.scene import Scene


@case
def redirect_with_space_and_utf8(scene: Scene) -> None:
    """Servers put raw file names in Location; they go out percent-encoded."""
    server = scene.site({"/": redirect("/my files/caf\u00e9.txt")})
    scene.run("-L", server.url()).expect_success()
    targets = [target.lower() for target in server.targets]
    expect_equal("targets in lower case", targets, ["/", "/my%20files/caf%c3%a9.txt"])


@case
def redirect_relative_forms(scene: Scene) -> None:
    """Each Location resolves against the URL that returned it."""
    hops = {
        "/a/b/page?old=1": redirect("sibling"),
        "/a/b/sibling": redirect("../up/./here"),
        "/a/up/here": redirect("../../../top?next=http://site.test/x"),
    }
    last = "/top?next=http://site.test/x"
    server = scene.site(hops)
    result = scene.run("-L", "-w", " %{url_effective}", server.url("/a/b/page?old=1"))
    result.expect_success(f"{last} {server.url(last)}".encode())
    server.expect_targets(*hops, last)


@case
def redirect_307_repeats_the_body(scene: Scene) -> None:
    content = noise(100_000)
    server = scene.site({"/old": redirect("/new", status="307 Temporary Redirect")})
    upload = f"@{scene.file('up', content)}"
    scene.run("-L", "--data-binary", upload, server.url("/old")).expect_success(b"/new")
    server.expect_targets("/old", "/new")
    expect_equal("method", server.requests[1].method, "POST")
    expect_equal("repeated body", server.requests[1].body, content)


@case
def redirect_303_drops_the_body(scene: Scene) -> None:
    server = scene.site({"/form": redirect("/done", status="303 See Other")})
    scene.run("-L", "-d", "name=value", server.url("/form")).expect_success(b"/done")
    server.expect_targets("/form", "/done")
    second = server.requests[1]
    seen = (second.method, second.body, second.header("content-type"))
    expect_equal("method, body and Content-Type", seen, ("GET", b"", None))


@case
def redirect_302_within_the_origin(scene: Scene) -> None:
    """The POST becomes a GET that promises no body, and the login still applies."""
    server = scene.site({"/form": redirect("/done")})
    scene.run("-L", "-u", "a:b", "-d", "name=value", server.url("/form")).expect_success(b"/done")
    seen = [(each.method, each.body, each.header("authorization")) for each in server.requests]
    wanted = [("POST", b"name=value", "Basic YTpi"), ("GET", b"", "Basic YTpi")]
    expect_equal("method, body and Authorization", seen, wanted)


@case
def redirect_loop_stops_at_max_redirs(scene: Scene) -> None:
    server = scene.site({"/a": redirect("/b"), "/b": redirect("/a")})
    scene.run("-L", "--max-redirs", "3", server.url("/a")).expect_failure()
    server.expect_targets("/a", "/b", "/a", "/b")


@case
def redirect_to_other_host_drops_credentials(scene: Scene) -> None:
    """Storage services reject a signed URL that also carries the API's credentials."""
    storage = scene.site(names=["storage.test"])
    api = scene.site({"/": redirect(storage.url("/blob"))})
    fields = ["-H", "Authorization: Bearer token", "-H", "Cookie: id=1", "-H", "X-Trace: 7"]
    scene.run("-L", *fields, api.url()).expect_success(b"/blob")
    api.expect_targets("/")
    storage.expect_targets("/blob")
    names = ["authorization", "cookie", "x-trace", "host"]
    first, second = ([site.requests[0].header(name) for name in names] for site in (api, storage))
    expect_equal("fields at the first host", first, ["Bearer token", "id=1", "7", api.authority()])
    expect_equal("fields at the second host", second, [None, None, "7", storage.authority()])


SECRETS = ("-H", "Cookie: id=1", "-u", "a:b")


@case_for_each(
    {
        "port": (Protocol.HTTP, Protocol.HTTP),
        "port-h2": (Protocol.H2, Protocol.H2),
        "scheme-down": (Protocol.H2, Protocol.HTTP),
        "scheme-up": (Protocol.HTTP, Protocol.HTTPS),
    }
)
def redirect_drops_secrets_at_another(scene: Scene, protocols: tuple[Protocol, Protocol]) -> None:
    second = scene.app(protocols[1])
    first = scene.app(protocols[0], {"/": moved(second.url("/next"))})
    scene.run("-L", *SECRETS, first.url()).expect_success(b"/next")
    first.expect_header("authorization", "Basic YTpi")
    second.expect_header("authorization", None)
    second.expect_header("cookie", None)


@case_for_each(BOTH_VERSIONS)
def redirect_drops_secrets_for_good(scene: Scene, protocol: Protocol) -> None:
    """A second hop within the other origin does not bring them back."""
    other = scene.app(protocol, {"/a": moved("/b")}, names=["other.test"])
    first = scene.app(protocol, {"/": moved(other.url("/a"))})
    scene.run("-L", "-u", "a:b", "-b", "id=1", first.url()).expect_success(b"/b")
    other.expect_header("authorization", None, None)
    other.expect_header("cookie", None, None)


@case
def redirect_and_credentials_in_the_url(scene: Scene) -> None:
    other = scene.site(names=["other.test"])
    first = scene.site({"/": redirect("/same"), "/same": redirect(other.url())})
    scene.run("-L", f"http://a:b@{first.authority()}/").expect_success(b"/")
    first.expect_header("authorization", "Basic YTpi", "Basic YTpi")
    other.expect_header("authorization", None)


@case
def redirect_to_other_host_drops_the_host_header(scene: Scene) -> None:
    other = scene.site(names=["other.test"])
    first = scene.site({"/": redirect("/same"), "/same": redirect(other.url())})
    scene.run("-L", "-H", "Host: virtual.test", first.url()).expect_success(b"/")
    first.expect_header("host", "virtual.test", "virtual.test")
    other.expect_header("host", other.authority())


@case_for_each(BOTH_VERSIONS)
def redirect_methods(scene: Scene, protocol: Protocol) -> None:
    statuses = [301, 302, 303, 307, 308]
    server = scene.app(protocol, {f"/{code}": moved("/end", status=code) for code in statuses})
    urls = [server.url(f"/{code}") for code in statuses]
    scene.run("-L", "-d", "a=1", *urls).expect_success()
    upload = scene.file("up", b"a=1")
    scene.run("-L", *(word for url in urls for word in ("-T", upload, url))).expect_success()
    get, post, put = ("GET", b""), ("POST", b"a=1"), ("PUT", b"a=1")
    seen = [(each.method, each.body) for each in server.requests if each.target == "/end"]
    expect_equal("second requests", seen, [get, get, get, post, post, put, put, get, put, put])


@case
def redirect_303_keeps_head(scene: Scene) -> None:
    server = scene.site({"/": head("Location: /next", status="303 See Other"), "/next": head()})
    scene.run("-L", "-I", server.url()).expect_success()
    server.expect_methods("HEAD", "HEAD")


@case_for_each(BOTH_VERSIONS)
def redirect_308_repeats_a_form(scene: Scene, protocol: Protocol) -> None:
    content = noise(100_000)
    server = scene.app(protocol, {"/": moved("/new", status=308)})
    scene.run("-L", "-F", f"f=@{scene.file('up', content)}", server.url()).expect_success(b"/new")
    expect_equal("copies", [each.body.count(content) for each in server.requests], [1, 1])


@case
def redirect_307_never_sends_half_a_pipe(scene: Scene) -> None:
    """What came from standard input is gone, so there is nothing right to send."""
    server = scene.site({"/f": redirect("/new", status="307 Temporary Redirect")})
    scene.run("-L", "-T", "-", server.url("/f"), stdin=b"piped").expect_failure()
    server.expect_targets("/f")


@case_for_each(
    {
        "query-only": ("?new=1", "/dir/page?new=1"),
        "with-a-fragment": ("/next#part", "/next"),
        "escapes-kept": ("/a%2Fb%20c?x=%26%zz", "/a%2Fb%20c?x=%26%zz"),
        "blanks-around": ("  /next \t", "/next"),
        "without-a-scheme": ("//{}/next", "/next"),
        "in-capitals": ("HTTP://{}/Next", "/Next"),
        "without-a-path": ("http://{}?q", "/?q"),
        "long": ("/" + "x" * 20_000, "/" + "x" * 20_000),
    }
)
def redirect_location(scene: Scene, location_and_target: tuple[str, str]) -> None:
    location, target = location_and_target
    pages: dict[str, bytes] = {}
    server = scene.site(pages)
    pages["/dir/page?old=1"] = redirect(location.format(server.authority()))
    scene.run("-L", server.url("/dir/page?old=1")).expect_success(target.encode())


@case
def redirect_location_in_latin1(scene: Scene) -> None:
    """The server wants its own bytes back, not a replacement character."""
    server = scene.site({"/": redirect("/caf?").replace(b"caf?", b"caf\xe9")})
    scene.run("-L", server.url()).expect_success()
    expect_equal("target", server.targets[1].lower(), "/caf%e9")


@case_for_each({"file": "file://{}", "ftp": "ftp://site.test/", "broken": "http://[::1/"})
def redirect_to_an_unusable_url(scene: Scene, location: str) -> None:
    """The user asked for what lies behind the redirect, and did not get it."""
    server = scene.site({"/": redirect(location.format(scene.file("private", b"private")))})
    result = scene.run("-L", server.url())
    result.expect_failure()
    expect_equal("output", result.stdout, b"")


@case_for_each(BOTH_VERSIONS)
def redirect_without_location_is_the_answer(scene: Scene, protocol: Protocol) -> None:
    server = scene.app(protocol, {"/": Page(b"choose ", status=302)})
    scene.run("-L", "-w", "%{http_code}", server.url()).expect_success(b"choose 302")


@case
def redirect_limit_is_reached_exactly(scene: Scene) -> None:
    server = scene.site({"/0": redirect("/1"), "/1": redirect("/2")})
    scene.run("-L", "--max-redirs", "2", server.url("/0")).expect_success(b"/2")
    scene.run("-L", "--max-redirs", "0", server.url("/0")).expect_failure()
    server.expect_targets("/0", "/1", "/2", "/0")


@case
def user_info_survives_a_cached_absolute_redirect(scene: Scene) -> None:
    pages: dict[str, bytes] = {}
    server = scene.site(pages)
    pages["/a"] = redirect(server.url("/b"), "Cache-Control: max-age=60")
    url = f"http://a:b@{server.authority()}/a"
    scene.run("-L", "--cache-dir", "cache", url, url).expect_success(b"/b/b")
    server.expect_targets("/a", "/b", "/b")
    server.expect_header("authorization", "Basic YTpi", "Basic YTpi", "Basic YTpi")
