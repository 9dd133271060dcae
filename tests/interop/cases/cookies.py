"""The cookie store behind -b and -c (RFC 6265 section 5)."""

from harness.catalog import case, case_for_each
from harness.check import expect_equal
from harness.pages import BOTH_VERSIONS, Page, Protocol, moved
from harness.replies import CHUNKED, head, redirect, reply
from harness.scene import Scene


def setting(*cookies: str) -> bytes:
    return reply(b"", *(f"Set-Cookie: {cookie}" for cookie in cookies))


@case
def cookie_set_by_a_redirect(scene: Scene) -> None:
    server = scene.site({"/login": redirect("/home", "Set-Cookie: id=42; Path=/")})
    scene.run("-L", "-c", scene.file("jar"), server.url("/login")).expect_success(b"/home")
    server.expect_targets("/login", "/home")
    expect_equal("cookies", server.requests[1].cookies, ["id=42"])


@case
def cookie_deleted_in_three_ways(scene: Scene) -> None:
    pages = {
        "/in": setting("a=1", "b=1", "c=1", "kept=old"),
        "/out": setting(
            "a=; Max-Age=0",
            "b=; Max-Age=-1",
            "c=; expires=Thu, 01-Jan-1970 00:00:01 GMT",
            "kept=new",
        ),
    }
    server = scene.site(pages)
    scene.run("-c", scene.file("jar"), *server.urls([*pages, "/"])).expect_success(b"/")
    server.expect_targets("/in", "/out", "/")
    expect_equal("cookies before", server.requests[1].cookies, ["a=1", "b=1", "c=1", "kept=old"])
    expect_equal("cookies after", server.requests[2].cookies, ["kept=new"])


@case
def cookie_host_scope(scene: Scene) -> None:
    """Domain reaches subdomains, on label boundaries only; no Domain means this host alone."""
    names = ["shop.test", "www.shop.test", "workshop.test"]
    server = scene.site({"/set": setting("own=1", "wide=1; Domain=.shop.test")}, names=names)
    visits = [server.url("/", host) for host in names]
    scene.run("-c", scene.file("jar"), server.url("/set"), *visits).expect_success(b"///")
    sent = [request.cookies for request in server.requests[1:]]
    expect_equal(f"cookies for {names}", sent, [["own=1", "wide=1"], ["wide=1"], []])


@case
def cookie_jar_survives_between_runs(scene: Scene) -> None:
    """Values come back byte for byte, HttpOnly ones included."""
    server = scene.site({"/set": setting("id=YQ==; HttpOnly", 'list="a,b"; Max-Age=600', "none=")})
    jar = scene.file("jar")
    scene.run("-c", jar, server.url("/set")).expect_success()
    scene.run("-b", jar, server.url()).expect_success(b"/")
    server.expect_targets("/set", "/")
    expect_equal("cookies", server.requests[1].cookies, ["id=YQ==", 'list="a,b"', "none="])


def cookies_sent(scene: Scene, protocol: Protocol, cookies: list[str], paths: list[str]) -> object:
    """What each of `paths` is sent once /dir/set has set `cookies`."""
    page = Page(b"", [f"Set-Cookie: {cookie}" for cookie in cookies])
    server = scene.app(protocol, {"/dir/set": page})
    scene.run("-c", scene.file("jar"), *server.urls(["/dir/set", *paths])).expect_success()
    return [request.cookies for request in server.requests[1:]]


@case_for_each(BOTH_VERSIONS)
def cookie_path_scope(scene: Scene, protocol: Protocol) -> None:
    cookies = ["near=1", "app=1; Path=/app", "odd=1; Path=relative"]
    paths = ["/dir/x", "/dir", "/directory", "/app/x?q", "/application", "/App"]
    near = ["near=1", "odd=1"]
    sent = cookies_sent(scene, protocol, cookies, paths)
    expect_equal(f"cookies for {paths}", sent, [near, near, [], ["app=1"], [], []])


@case_for_each(BOTH_VERSIONS)
def cookie_lifetimes(scene: Scene, protocol: Protocol) -> None:
    """Max-Age beats Expires, a date that does not parse is ignored, and nothing overflows."""
    cookies = [
        "a=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT; Max-Age=600",
        "b=1; Expires=never",
        "c=1; Max-Age=99999999999999999999999",
        "d=1; expires=Fri, 31 Dec 9999 23:59:59 GMT",
        "gone=1; Max-Age=0; Expires=Fri, 31 Dec 9999 23:59:59 GMT",
        "past=1; Expires=Sunday, 06-Nov-94 08:49:37 GMT",
    ]
    sent = cookies_sent(scene, protocol, cookies, ["/dir/"])
    expect_equal("cookies", sent, [["a=1", "b=1", "c=1", "d=1"]])


@case
def cookie_for_a_domain_that_is_not_ours(scene: Scene) -> None:
    names = ["shop.example.co.uk", "other.co.uk"]
    page = setting("suffix=1; Domain=co.uk", "foreign=1; Domain=other.co.uk", "own=1")
    server = scene.site({"/set": page}, names=names)
    visits = [server.url("/", host) for host in names]
    scene.run("-c", scene.file("jar"), server.url("/set"), *visits).expect_success()
    server.expect_header("cookie", None, "own=1", None)


@case
def cookie_with_the_longer_path_goes_first(scene: Scene) -> None:
    server = scene.site({"/set": setting("id=root; Path=/", "id=deep; Path=/a/b")})
    scene.run("-c", scene.file("jar"), *server.urls(["/set", "/a/b/c"])).expect_success()
    server.expect_header("cookie", None, "id=deep; id=root")


@case_for_each({"h1": Protocol.HTTPS, "h2": Protocol.H2})
def secure_cookie_stays_off_http(scene: Scene, protocol: Protocol) -> None:
    """The other cookie follows, since cookies ignore ports and schemes."""
    plain = scene.site()
    page = moved(plain.url(), "Set-Cookie: secret=1; Secure", "Set-Cookie: theme=dark")
    secure = scene.app(protocol, {"/": page})
    scene.run("-L", "-c", scene.file("jar"), secure.url()).expect_success(b"/")
    plain.expect_header("cookie", "theme=dark")


@case_for_each(BOTH_VERSIONS)
def cookies_are_chosen_again_at_each_hop(scene: Scene, protocol: Protocol) -> None:
    shop = scene.app(protocol, {"/done": Page(b"done")}, names=["shop.test"])
    pages = {"/auth": moved(shop.url("/done"), "Set-Cookie: login=1")}
    login = scene.app(protocol, pages, names=["login.test"])
    start = scene.app(
        protocol, {"/": moved(login.url("/auth"), "Set-Cookie: cart=1")}, names=["shop.test"]
    )
    scene.run("-L", "-c", scene.file("jar"), start.url()).expect_success(b"done")
    login.expect_header("cookie", None)
    shop.expect_header("cookie", "cart=1")


@case_for_each(BOTH_VERSIONS)
def typed_cookie_joins_those_of_the_jar(scene: Scene, protocol: Protocol) -> None:
    server = scene.app(protocol, {"/": moved("/home", "Set-Cookie: id=42")})
    scene.run("-L", "-b", "lang=en", "-c", scene.file("jar"), server.url()).expect_success(b"/home")
    sent = [request.cookies for request in server.requests]
    expect_equal("cookies", sent, [["lang=en"], ["id=42", "lang=en"]])


@case
def cookie_from_an_error_response_is_saved(scene: Scene) -> None:
    server = scene.site({"/set": reply(b"", "Set-Cookie: try=2", status="403 Forbidden")})
    scene.run("-f", "-c", "jar", server.url("/set")).expect_failure()
    scene.run("-b", "jar", server.url()).expect_success(b"/")
    server.expect_header("cookie", None, "try=2")


@case
def cookie_in_a_trailer_is_ignored(scene: Scene) -> None:
    page = head(CHUNKED) + b"0\r\nSet-Cookie: late=1\r\n\r\n"
    server = scene.site({"/set": page})
    scene.run("-c", "jar", *server.urls(["/set", "/"])).expect_success(b"/")
    server.expect_header("cookie", None, None)


@case
def cookie_file_from_a_browser(scene: Scene) -> None:
    lines = [
        "# Netscape HTTP Cookie File",
        "",
        "#HttpOnly_.site.test\tTRUE\t/\tFALSE\t0\tsession\t1",
        "site.test\tFALSE\t/\tFALSE\t1\texpired\t1",
        "site.test\tFALSE\t/\tTRUE\t0\tsecure\t1",
        "site.test\tFALSE\t/\tFALSE\t4102444800\tlasting\t1",
    ]
    server = scene.site()
    scene.run("-b", scene.file("jar", "\r\n".join(lines).encode()), server.url()).expect_success()
    expect_equal("cookies", server.requests[0].cookies, ["lasting=1", "session=1"])


@case
def typed_cookie_stays_dropped_after_a_detour(scene: Scene) -> None:
    """The other origin chose the URL that leads back, so it may not carry the user's cookie."""
    pages: dict[str, bytes] = {}
    home = scene.site(pages)
    away = scene.site({"/": redirect(home.url("/back"))}, names=["away.test"])
    pages["/"] = redirect(away.url(), "Set-Cookie: id=42")
    scene.run("-L", "-b", "secret=1", "-c", scene.file("jar"), home.url()).expect_success(b"/back")
    sent = [request.cookies for request in home.requests]
    expect_equal("cookies", sent, [["secret=1"], ["id=42"]])


@case
def cache_tells_typed_cookies_apart_beside_a_jar(scene: Scene) -> None:
    page = reply(b"mine", "Cache-Control: max-age=60", "Vary: Cookie")
    server = scene.site({"/set": reply(b"", "Set-Cookie: id=1"), "/": page})
    scene.run("-c", "jar", server.url("/set")).expect_success()
    for user, verdict in (("a", b"miss"), ("b", b"miss"), ("a", b"hit")):
        flags = ["--cache-dir", "cache", "-b", "jar", "-b", f"user={user}", "-w", " %{cache}"]
        scene.run(*flags, server.url()).expect_success(b"mine " + verdict)
