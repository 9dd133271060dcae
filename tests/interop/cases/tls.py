"""Certificates and the ends of TLS connections (RFC 9110 4.3.4, RFC 9112 9.8)."""

import ssl
from ipaddress import IPv4Address

from harness.catalog import case, case_for_each
from harness.certs import Authority, Identity
from harness.check import expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import Protocol
from harness.payload import noise
from harness.replies import head, redirect, reply
from harness.scene import Scene
from harness.server import LOOPBACK


@case
def certificate_for_another_host(scene: Scene) -> None:
    server = scene.site(names=["site.test", "right.test"], tls=scene.authority.issue("right.test"))
    scene.run(server.url("/", "site.test")).expect_failure()
    server.expect_shunned()
    scene.run(server.url("/", "right.test")).expect_success(b"/")


@case
def expired_certificate(scene: Scene) -> None:
    server = scene.site(tls=scene.authority.issue("site.test", expired=True))
    scene.run(server.url()).expect_failure()
    server.expect_shunned()
    scene.run("-k", server.url()).expect_success(b"/")


@case
def certificate_from_unknown_root(scene: Scene) -> None:
    server = scene.site(tls=Authority("unknown root").issue("site.test"))
    scene.run(server.url()).expect_failure()
    server.expect_shunned()
    scene.run("-k", server.url()).expect_success(b"/")


@case
def certificate_for_an_ip_address(scene: Scene) -> None:
    """An address is checked against IP names and never sent as SNI (RFC 6066 section 3)."""
    server = scene.site(names=[LOOPBACK], tls=scene.authority.issue(IPv4Address(LOOPBACK)))
    scene.run("-w", " %{http_version}", server.url()).expect_success(b"/ 1.1")
    expect_equal("SNI", server.server_names, [None])


@case
def complete_body_without_close_notify(scene: Scene) -> None:
    """Content-Length proves the body whole, so the abrupt close does no harm."""
    body = noise(100_000)

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(reply(body, "Connection: close"))
        peer.wire.hang_up(close_notify=False)

    server = scene.http1(script, tls=True)
    scene.run(*server.urls(["/a", "/b"])).expect_success(body * 2)
    server.expect_targets("/a", "/b")


@case
def h2_shared_certificate_separate_sites(scene: Scene) -> None:
    """The server routes by SNI: use one connection per name, or recover from its 421."""

    def script(peer: Http2) -> None:
        for request in peer:
            host = (request.header(":authority") or "").partition(":")[0]
            if host == peer.wire.server_name:
                peer.respond(request, f"<{host}>".encode())
            else:
                peer.respond(request, b"misdirected", status=421)

    names = ["a.site.test", "b.site.test"]
    server = scene.http2(script, names=names, tls=scene.authority.issue("*.site.test"))
    result = scene.run(*(server.url("/", host) for host in names))
    result.expect_success(b"<a.site.test><b.site.test>")
    expect_equal("SNI", server.server_names, names)


@case_for_each({"bare-domain": "site.test", "two-labels": "a.b.site.test", "suffix": "asite.test"})
def wildcard_does_not_cover(scene: Scene, host: str) -> None:
    server = scene.site(names=[host], tls=scene.authority.issue("*.site.test"))
    scene.run(server.url()).expect_failure()
    server.expect_shunned()


@case
def address_in_a_dns_name_does_not_count(scene: Scene) -> None:
    server = scene.site(names=[LOOPBACK], tls=scene.authority.issue(LOOPBACK))
    scene.run(server.url()).expect_failure()
    server.expect_shunned()


@case
def host_in_capitals_or_with_a_final_dot(scene: Scene) -> None:
    """SNI has no final dot (RFC 6066 section 3)."""
    server = scene.site(names=["SITE.test", "site.test."], tls=scene.authority.issue("site.test"))
    for name in server.names:
        scene.run(server.url("/", name)).expect_success(b"/")
    expect_equal("SNI", server.server_names, ["site.test"] * 2)


@case
def chain_with_and_without_its_intermediate(scene: Scene) -> None:
    """The stranger is an extra that a client must look past."""
    middle = Authority("intermediate")
    leaf = middle.issue("site.test")
    extras = [*Authority("stranger").identity.chain, scene.authority.endorse(middle)]
    whole = scene.site(tls=Identity(leaf.key, [*leaf.chain, *extras]))
    scene.run(whole.url()).expect_success(b"/")
    lacking = scene.site(tls=leaf)
    scene.run(lacking.url()).expect_failure()
    lacking.expect_shunned()


@case
def chain_with_an_expired_cross_signature(scene: Scene) -> None:
    """The trusted root comes first, so the server's way to an older one does not matter."""
    leaf = scene.authority.issue("site.test")
    old_way = Authority("old root", expired=True).endorse(scene.authority, expired=True)
    server = scene.site(tls=Identity(leaf.key, [*leaf.chain, old_way]))
    scene.run(server.url()).expect_success(b"/")


@case_for_each({"h1": Protocol.HTTPS, "h2": Protocol.H2})
def connection_and_session_serve_only_verified_names(scene: Scene, protocol: Protocol) -> None:
    names, identity = ["site.test", "wrong.test"], scene.authority.issue("site.test")
    if protocol is Protocol.H2:
        server = scene.http2(Http2.echo_targets, names=names, tls=identity)
    else:
        server = scene.site(names=names, tls=identity)
    scene.run(server.url("/right"), server.url("/wrong", "wrong.test")).expect_failure()
    server.expect_targets("/right")


@case
def redirect_to_a_bad_certificate(scene: Scene) -> None:
    bad = scene.site(tls=scene.authority.issue("site.test", expired=True))
    good = scene.site({"/": redirect(bad.url())}, tls=True)
    scene.run("-L", good.url()).expect_failure()
    bad.expect_shunned()


@case
def tls12_server_without_alpn(scene: Scene) -> None:
    server = scene.site({"/a": reply(b"/a", "Connection: close")}, tls=True)
    server.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    server.tls.set_alpn_protocols([])
    scene.run(*server.urls(["/a", "/b"])).expect_success(b"/a/b")


@case
def https_to_a_plain_port(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.wire.read_some()
        peer.send(reply(b"plain", status="400 Bad Request"))

    server = scene.http1(script)
    scene.run(f"https://{server.authority()}/").expect_failure()
    server.expect_shunned()


@case
def server_demands_a_client_certificate(scene: Scene) -> None:
    """In TLS 1.3 the refusal comes after the client has finished its handshake."""
    server = scene.site(tls=True)
    server.tls.verify_mode = ssl.CERT_REQUIRED
    scene.run(server.url()).expect_failure()
    server.expect_shunned()


@case
def close_delimited_body_with_close_notify(scene: Scene) -> None:
    body = noise(100_000)
    scene.run(scene.one_shot(head() + body, tls=True).url()).expect_success(body)
