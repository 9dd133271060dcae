"""Reaching the origin: fallback addresses and proxies (RFC 9110 9.3.6, RFC 9112 3.2)."""

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.pages import Protocol
from harness.replies import CHUNKED, head, redirect, reply
from harness.scene import Scene
from harness.server import LOOPBACK
from harness.tunnel import relay, tunnel_to


@case
def first_address_refuses(scene: Scene) -> None:
    """Nothing was sent to the dead address, so even a POST moves on to the next."""
    server = scene.site()
    scene.add_dead_address(server)
    scene.run("-d", "item=1", server.url()).expect_success(b"/")
    expect_equal("bodies", [request.body for request in server.requests], [b"item=1"])


@case
def connect_reply_with_framing_fields(scene: Scene) -> None:
    """A 2xx answer to CONNECT has no body, whatever its fields claim."""
    origin = scene.site(tls=True)
    for framing in (CHUNKED, "Content-Length: 20"):

        def script(peer: Http1, framing: str = framing) -> None:
            peer.read_request()
            peer.send(head(framing))
            relay(peer.wire, origin)

        proxy = scene.proxy(script)
        scene.run("-x", proxy.url(""), origin.url("/page")).expect_success(b"/page")
        proxy.expect_targets(origin.authority())
    origin.expect_targets("/page", "/page")


@case
def connect_denied(scene: Scene) -> None:
    """The proxy's error page is not the origin's response, and is no cue to go direct."""

    def script(peer: Http1) -> None:
        for _ in peer:
            peer.send(reply(b"blocked by policy", status="403 Forbidden"))

    origin, proxy = scene.site(tls=True), scene.proxy(script)
    result = scene.run("-x", proxy.url(""), origin.url())
    result.expect_failure()
    expect(not result.stdout, "printed the proxy's page as the response")
    proxy.expect_targets(origin.authority())
    origin.expect_connections(0)


@case
def noproxy_matches_whole_labels(scene: Scene) -> None:
    """Plain requests reach the proxy in absolute form, unless --noproxy covers the host."""
    names = ["corp.test", "wiki.corp.test", "megacorp.test"]
    origin, proxy = scene.site(names=names), scene.site(names=[LOOPBACK])
    urls = [origin.url(f"/{host}", host) for host in names]
    result = scene.run("-x", proxy.url(""), "--noproxy", "one.test,corp.test,two.test", *urls)
    result.expect_success(f"/corp.test/wiki.corp.test{urls[2]}".encode())
    origin.expect_targets("/corp.test", "/wiki.corp.test")
    proxy.expect_targets(urls[2])


PROXY_LOGIN = "Basic cDpx"


@case
def first_address_is_silent(scene: Scene) -> None:
    server = scene.site()
    scene.add_dead_address(server, silent=True)
    scene.run("-d", "item=1", server.url()).expect_success(b"/")
    server.expect_bodies(b"item=1")


@case_for_each({"h1": Protocol.HTTPS, "h2": Protocol.H2})
def tunnel_keeps_each_side_its_own_secrets(scene: Scene, protocol: Protocol) -> None:
    origin = scene.app(protocol)
    proxy = scene.proxy(tunnel_to(origin))
    flags = ["-x", proxy.url(""), "--proxy-user", "p:q", "-u", "a:b", "-H", "X-Key: 1"]
    scene.run(*flags, *origin.urls(["/a", "/b"])).expect_success(b"/a/b")
    proxy.expect_header("proxy-authorization", PROXY_LOGIN)
    proxy.expect_header("authorization", None)
    proxy.expect_header("x-key", None)
    origin.expect_header("proxy-authorization", None, None)


@case
def tunnel_is_for_one_origin(scene: Scene) -> None:
    names = ["a.test", "b.test"]
    origin = scene.site(names=names, tls=True)
    proxy = scene.proxy(tunnel_to(origin))
    scene.run("-x", proxy.url(""), *(origin.url("/", name) for name in names)).expect_success(b"//")
    proxy.expect_targets(*(origin.authority(name) for name in names))


@case_for_each(
    {
        "http10": b"HTTP/1.0 200 Connection established\n\n",
        "204": head(status="204 No Content"),
        "close": head("Connection: close", "Proxy-Connection: close"),
        "after-100": head(status="100 Continue") + head(),
    }
)
def connect_reply(scene: Scene, answer: bytes) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        peer.wire.trickle(answer)
        relay(peer.wire, origin)

    origin = scene.site(tls=True)
    scene.run("-x", scene.proxy(script).url(""), origin.url()).expect_success(b"/")


@case_for_each(
    {
        "nothing": b"",
        "redirect": redirect("/login"),
        "407": reply(b"log in", 'Proxy-Authenticate: Basic realm="p"', status="407 Who"),
    }
)
def connect_answered_with(scene: Scene, answer: bytes) -> None:
    origin, proxy = scene.site(tls=True), scene.one_shot(answer)
    result = scene.run("-L", "-x", proxy.url(""), "--proxy-user", "p:q", origin.url())
    result.expect_failure()
    expect_equal("output", result.stdout, b"")
    expect(set(proxy.targets) == {origin.authority()}, f"the proxy saw {proxy.targets}")
    expect(len(proxy.requests) <= 4, f"{len(proxy.requests)} tries")


@case
def dead_proxy_is_no_cue_to_go_direct(scene: Scene) -> None:
    origin = scene.site()
    scene.run("-x", scene.closed_port(), origin.url()).expect_failure()
    origin.expect_connections(0)


@case
def plain_proxy_gets_the_absolute_form(scene: Scene) -> None:
    """Without the fragment or the user's name, and with no lookup of the origin."""
    proxy = scene.site(names=[LOOPBACK])
    result = scene.run("-x", f"http://p:%71@{proxy.authority()}", "http://a:b@far.test:80?q#part")
    result.expect_success(b"http://far.test/?q")
    proxy.expect_header("host", "far.test")
    proxy.expect_header("proxy-authorization", PROXY_LOGIN)
    proxy.expect_header("authorization", "Basic YTpi")


@case
def proxy_is_chosen_again_after_a_redirect(scene: Scene) -> None:
    near = scene.site({"/": redirect("http://far.test/back")}, names=["near.test"])
    proxy = scene.site({"http://far.test/back": redirect(near.url("/end"))}, names=[LOOPBACK])
    flags = ["-x", proxy.url(""), "--proxy-user", "p:q", "--noproxy", "near.test"]
    scene.run("-L", *flags, near.url()).expect_success(b"/end")
    proxy.expect_header("proxy-authorization", PROXY_LOGIN)
    near.expect_header("proxy-authorization", None, None)


@case
def proxy_login_survives_a_redirect_to_another_host(scene: Scene) -> None:
    proxy = scene.site({"http://a.test/": redirect("http://b.test/")}, names=[LOOPBACK])
    scene.run("-L", "-x", proxy.url(""), "--proxy-user", "p:q", "a.test").expect_success()
    proxy.expect_header("proxy-authorization", PROXY_LOGIN, PROXY_LOGIN)


@case_for_each(
    {"star": "*", "dot": ".site.test", "capitals": "SITE.test", "blanks": "a.test , site.test"}
)
def noproxy_with(scene: Scene, hosts: str) -> None:
    origin = scene.site(names=["www.site.test"])
    scene.run("-x", scene.closed_port(), "--noproxy", hosts, origin.url()).expect_success(b"/")


@case
def noproxy_with_an_address_range(scene: Scene) -> None:
    origin, dead = scene.site(names=[LOOPBACK]), scene.closed_port()
    scene.run("-x", dead, "--noproxy", "127.0.0.0/8", origin.url()).expect_success(b"/")
    scene.run("-x", dead, "--noproxy", "0.0.1", origin.url()).expect_failure()
