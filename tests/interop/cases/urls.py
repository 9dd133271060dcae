"""From the URL as typed to the request target (RFC 9112 section 3.2)."""

from harness.catalog import case, case_for_each
from harness.pages import BOTH_VERSIONS, Protocol
from harness.scene import Scene
from harness.server import LOOPBACK


@case
def url_reaches_the_server_unchanged(scene: Scene) -> None:
    """Escapes are neither decoded nor doubled, fragments stay home, no path means "/"."""
    typed_and_sent = {
        "/a%2Fb/100%25?sig=x%2By%3D&q=a+b": "/a%2Fb/100%25?sig=x%2By%3D&q=a+b",
        "/page#part?not=query": "/page",
        "?only=query": "/?only=query",
        "//twice//": "//twice//",
    }
    server = scene.site()
    result = scene.run(*server.urls(list(typed_and_sent)))
    result.expect_success("".join(typed_and_sent.values()).encode())
    server.expect_targets(*typed_and_sent.values())


@case_for_each(BOTH_VERSIONS)
def url_is_tidied_no_more_than_needed(scene: Scene, protocol: Protocol) -> None:
    typed_and_sent = {
        "/a/./b/../c": "/a/c",
        "/../up": "/up",
        "/empty?": "/empty?",
        "/q?a=/../b?c": "/q?a=/../b?c",
        "/a;v=1,2/@:!$&()*+=~": "/a;v=1,2/@:!$&()*+=~",
        "/%7e%2f?%7E": "/%7e%2f?%7E",
        "/caf\u00e9": "/caf%C3%A9",
        "/" + "x" * 30_000: "/" + "x" * 30_000,
    }
    server = scene.app(protocol)
    scene.run(*server.urls(list(typed_and_sent))).expect_success()
    server.expect_targets(*typed_and_sent.values())


@case
def url_with_an_escaped_login(scene: Scene) -> None:
    server = scene.site()
    scene.run(f"http://me%40home:p%3A%2F@{server.authority()}/").expect_success(b"/")
    server.expect_header("authorization", "Basic bWVAaG9tZTpwOi8=")
    server.expect_header("host", server.authority())


@case
def url_with_an_international_name(scene: Scene) -> None:
    server = scene.site(names=["xn--bcher-kva.test"], tls=True)
    utf8 = {"LC_ALL": "C.UTF-8"}
    scene.run(f"https://b\u00fccher.test:{server.port}/", variables=utf8).expect_success(b"/")
    server.expect_header("host", server.authority())


@case
def url_with_an_ipv6_address(scene: Scene) -> None:
    proxy = scene.site(names=[LOOPBACK])
    authority = f"[::ffff:7f00:1]:{proxy.port}"
    scene.run("-x", proxy.url(""), f"http://{authority}/").expect_success()
    proxy.expect_targets(f"http://{authority}/")
    proxy.expect_header("host", authority)


@case
def url_with_an_at_sign_after_the_host(scene: Scene) -> None:
    server = scene.site()
    scene.run(*server.urls(["#@other.test/", "?@other.test"])).expect_success(b"//?@other.test")


@case
def url_with_a_port_out_of_range(scene: Scene) -> None:
    server = scene.site(names=[LOOPBACK])
    scene.run(f"http://{LOOPBACK}:{server.port + 65536}/").expect_failure()
    server.expect_connections(0)


@case
def url_with_a_line_break_adds_no_header(scene: Scene) -> None:
    server = scene.site()
    scene.run(server.url("/ HTTP/1.1\r\nX-Added: 1")).expect_success(b"/%20HTTP/1.1X-Added:%201")
    server.expect_header("x-added", None)
