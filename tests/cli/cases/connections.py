"""The flags for protocols, routes, TLS, concurrency and the cache."""

import base64
import hashlib
import socket
import ssl
import subprocess
import threading
from ipaddress import IPv4Address

from cryptography.hazmat.primitives import serialization

from harness.catalog import case, case_for_each
from harness.certs import Authority, Identity
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.replies import echo_target, head, reply
from harness.request import Request
from harness.scene import Scene
from harness.server import LOOPBACK
from harness.wire import Wire


def public_key(identity: Identity, encoding: serialization.Encoding) -> bytes:
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return identity.key.public_key().public_bytes(encoding, form)


def pin(identity: Identity) -> str:
    digest = hashlib.sha256(public_key(identity, serialization.Encoding.DER)).digest()
    return "sha256//" + base64.b64encode(digest).decode()


@case
def http11_keeps_h2_out_of_alpn(scene: Scene) -> None:
    server = scene.site(tls=True)
    server.tls.set_alpn_protocols(["h2", "http/1.1"])
    scene.run("--http1.1", "-w", "%{http_version}", server.url()).expect_success(b"/1.1")


@case_for_each(
    {"three": (["-Z", "--parallel-max", "3"], 3), "default": (["-Z"], 50), "off": ([], 1)}
)
def parallel_max(scene: Scene, flags_and_limit: tuple[list[str], int]) -> None:
    """Requests are answered only in full groups of the limit."""
    flags, limit = flags_and_limit
    group = threading.Barrier(limit)

    def script(peer: Http1) -> None:
        for _ in peer:
            group.wait(5)
            peer.send(reply(b"."))

    server = scene.http1(script)
    scene.run(*flags, *[server.url()] * limit * 3).expect_success(b"..." * limit)
    server.expect_connections(limit)


@case
def address_family(scene: Scene) -> None:
    server = scene.site()
    scene.run("-4", server.url()).expect_success(b"/")
    scene.run("-6", server.url()).expect_failure()
    server.expect_connections(1)


@case
def resolve_forms(scene: Scene) -> None:
    port = scene.site(names=[LOOPBACK]).port
    for entry in (f"*:{port}:{LOOPBACK}", f"+SITE.test:{port}:[::ffff:{LOOPBACK}],{LOOPBACK}"):
        scene.run("--resolve", entry, f"site.test:{port}").expect_success(b"/")


@case
def unix_socket(scene: Scene) -> None:
    seen: list[Request] = []

    def serve() -> None:
        with listener.accept()[0] as sock:
            peer = Http1(Wire(sock, 0, None), seen)
            peer.send(echo_target(peer.read_request()))

    with socket.create_server(str(scene.file("socket")), family=socket.AF_UNIX) as listener:
        threading.Thread(target=serve, daemon=True).start()
        scene.run("--unix-socket", "socket", "http://daemon.test/v1").expect_success(b"/v1")
    expect_equal("host", seen[0].header("host"), "daemon.test")


@case
def proxy_from_the_environment(scene: Scene) -> None:
    origin, proxy = scene.site(), scene.site(names=[LOOPBACK])
    url, variables = origin.url(), {"http_proxy": proxy.url("")}
    scene.run(url, variables=variables).expect_success(url.encode())
    scene.run("-x", "", url, variables=variables).expect_success(b"/")
    variables["no_proxy"] = "site.test"
    scene.run(url, variables=variables).expect_success(b"/")
    scene.run("--noproxy", "", url, variables=variables).expect_success(url.encode())


@case
def https_proxy_has_its_own_trust(scene: Scene) -> None:
    origin, authority = scene.site(), Authority("proxy root")
    proxy = scene.site(names=[LOOPBACK], tls=authority.issue(IPv4Address(LOOPBACK)))
    root = scene.file("proxy.pem", authority.identity.chain_pem())
    scene.run("-x", proxy.url(""), "-k", "--cacert", root, origin.url()).expect_exit(60)
    scene.run("-x", proxy.url(""), "--proxy-cacert", root, origin.url()).expect_success()
    proxy.expect_targets(origin.url())


@case
def public_only_refuses_loopback(scene: Scene) -> None:
    server = scene.site(names=["site.test", LOOPBACK])
    for name in server.names:
        scene.run("--public-only", server.url("/", name)).expect_exit(7)
    server.expect_connections(0)


@case
def trust_from_a_directory_or_the_environment(scene: Scene) -> None:
    url, folder = scene.site(tls=True).url(), scene.file("authorities")
    folder.mkdir()
    (folder / "root.pem").write_bytes(scene.authority.identity.chain_pem())
    subprocess.run(["openssl", "rehash", folder], check=True)
    scene.run("--capath", folder, url, bare=True).expect_success(b"/")
    scene.run(url, variables={"SSL_CERT_FILE": "root.pem"}, bare=True).expect_success(b"/")


@case
def client_certificate(scene: Scene) -> None:
    server, identity = scene.site(tls=True), scene.authority.issue("client.test")
    server.tls.verify_mode = ssl.CERT_REQUIRED
    server.tls.load_verify_locations(cadata=scene.authority.identity.chain_pem().decode())
    locked = identity.key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"pass:word"),
    )
    scene.file("a:b.pem", identity.chain_pem() + identity.key_pem())
    scene.file("cert.pem", identity.chain_pem())
    key = ["--key", scene.file("key.pem", locked)]
    scene.run("--cert", "a\\:b.pem", server.url()).expect_success(b"/")
    scene.run("--cert", "cert.pem:pass:word", *key, server.url()).expect_success(b"/")
    scene.run("--cert", "cert.pem:wrong", *key, server.url()).expect_exit(58)


@case
def pinned_public_key(scene: Scene) -> None:
    right, wrong = scene.authority.issue("site.test"), scene.authority.issue("site.test")
    server = scene.site(tls=right)
    key_file = scene.file("key.pem", public_key(right, serialization.Encoding.PEM))
    scene.run("--pinnedpubkey", f"{pin(wrong)};{pin(right)}", server.url()).expect_success(b"/")
    scene.run("--pinnedpubkey", key_file, server.url()).expect_success(b"/")
    scene.run("--pinnedpubkey", pin(wrong), server.url()).expect_exit(90)
    scene.run("--pinnedpubkey", pin(wrong), "-k", server.url()).expect_exit(90)
    server.expect_targets("/", "/")


@case
def key_log(scene: Scene) -> None:
    scene.run(scene.site(tls=True).url(), variables={"SSLKEYLOGFILE": "keys"}).expect_success()
    expect(b"CLIENT_TRAFFIC_SECRET_0" in scene.file("keys").read_bytes(), "no secret was logged")


@case
def cache_lasts_between_runs(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        for request in peer:
            if request.header("if-none-match"):
                peer.send(head('ETag: "1"', status="304 Not Modified"))
            else:
                peer.send(
                    reply(b"body", 'ETag: "1"', f"Cache-Control: max-age={request.target[1:]}")
                )

    server = scene.http1(script)
    flags = ["--cache-dir", "a/b", "-w", " %{cache} %{http_code} %{size_download};"]
    urls = server.urls(["/600", "/0"])
    scene.run(*flags, *urls).expect_success(b"body miss 200 4;" * 2)
    scene.run(*flags, *urls).expect_success(b"body hit 200 4;body validated 200 4;")
    stale = scene.run(*flags, "-H", "Cache-Control: max-stale", urls[1])
    stale.expect_success(b"body stale 200 4;")
    expect(scene.run("-i", *flags, urls[1]).stdout.startswith(b"HTTP/1.1 200"), "-i showed the 304")
    server.expect_targets("/600", "/0", "/0", "/0")
