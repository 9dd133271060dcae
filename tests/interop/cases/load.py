"""Many transfers and large ones: every byte must land in the right place."""

import threading

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.pages import EVERY_PROTOCOL, Page, Protocol
from harness.payload import noise, numbered_paths
from harness.replies import CHUNKED, LAST_CHUNK, chunks, echo_target, head, reply
from harness.scene import Scene


@case
def parallel_downloads_with_connection_turnover(scene: Scene) -> None:
    """300 transfers, six at a time, from a server that closes after every tenth request."""
    bodies = {path: noise(1 + 97 * index, path) for index, path in enumerate(numbered_paths(300))}

    def script(peer: Http1) -> None:
        for _ in range(9):
            peer.send(head(CHUNKED) + chunks(bodies[peer.read_request().target]) + LAST_CHUNK)
        peer.send(reply(bodies[peer.read_request().target], "Connection: close"))

    server = scene.http1(script)
    scene.run_parallel(server.urls(list(bodies)), "--parallel-max", "6").expect_success()
    scene.expect_saved(list(bodies.values()))
    expect_equal("requests", sorted(server.targets), sorted(bodies))
    expect(server.connections <= 60, f"{server.connections} connections, where 36 would do")


@case
def parallel_transfers_pass_a_slow_one(scene: Scene) -> None:
    """One response is delayed until the last URL has been requested."""
    last_requested = threading.Event()

    def script(peer: Http1) -> None:
        for request in peer:
            if request.target == "/last":
                last_requested.set()
            if request.target == "/slow":
                expect(last_requested.wait(4), "the other transfers waited for the slow one")
            peer.send(echo_target(request))

    paths = ["/first", "/slow", *numbered_paths(10), "/last"]
    server = scene.http1(script)
    scene.run_parallel(server.urls(paths), "--parallel-max", "3").expect_success()
    scene.expect_saved([path.encode() for path in paths])
    expect_equal("requests", sorted(server.targets), sorted(paths))


@case
def h2_download_beyond_the_window(scene: Scene) -> None:
    """40 MB outruns the usual windows, so the client has to keep returning credit."""
    body = noise(1_000_003) * 40

    def script(peer: Http2) -> None:
        for request in peer:
            peer.respond(request, body)

    server = scene.http2(script, tls=False)
    scene.run("--http2-prior-knowledge", server.url()).expect_success(body)
    server.expect_targets("/")


@case
def h2_parallel_downloads_interleaved(scene: Scene) -> None:
    """One connection, with frames of all the responses in turn, the last asked for first."""
    bodies = {path: noise(150_000, path) for path in numbered_paths(20)}

    def script(peer: Http2) -> None:
        requests = [peer.read_request() for _ in bodies][::-1]
        for request in requests:
            peer.send_head(request)
        for start in range(0, 150_000, 10_000):
            for request in requests:
                piece = bodies[request.target][start : start + 10_000]
                peer.send_data(request, piece, end=start == 140_000)

    server = scene.http2(script)
    scene.run_parallel(server.urls(list(bodies))).expect_success()
    scene.expect_saved(list(bodies.values()))
    server.expect_connections(1)


@case_for_each(EVERY_PROTOCOL)
def parallel_uploads(scene: Scene, protocol: Protocol) -> None:
    contents = {path: noise(200_000, path) for path in numbered_paths(10)}
    server = scene.app(protocol)
    words = []
    for path, content in contents.items():
        words += ["-T", scene.file(f"up{path[1:]}", content), "-o", "/dev/null", server.url(path)]
    scene.run("-Z", *words).expect_success()
    expect({each.target: each.body for each in server.requests} == contents, "uploads differ")


@case_for_each(EVERY_PROTOCOL)
def many_requests_in_turn_share_a_connection(scene: Scene, protocol: Protocol) -> None:
    paths = numbered_paths(300)
    server = scene.app(protocol)
    scene.run(*server.urls(paths)).expect_success("".join(paths).encode())
    server.expect_connections(1)


@case_for_each(EVERY_PROTOCOL)
def download_to_a_slow_reader(scene: Scene, protocol: Protocol) -> None:
    body = noise(5_000_000)
    server = scene.app(protocol, {"/": Page(body)})
    slow_pipe = ["bash", "-c", 'set -o pipefail; "$@" | (sleep 0.5; cat)', "-"]
    scene.run(server.url(), wrapper=slow_pipe).expect_success(body)


@case
def many_hosts_with_few_descriptors(scene: Scene) -> None:
    """Neither finished files nor idle connections may pile up."""
    names = [f"host{number}.test" for number in range(400)]
    server = scene.site(names=names)
    words = [word for name in names for word in ("-o", name, server.url(f"/{name}", name))]
    scene.run(*words, wrapper=["prlimit", "--nofile=200"]).expect_success()
    server.expect_targets(*(f"/{name}" for name in names))


@case
def h2_abandoned_bodies_return_their_credit(scene: Scene) -> None:
    """Each redirect's body is dropped, but it used up part of the connection's window."""
    pages = {f"/{hop}": Page(bytes(60_000), [f"Location: /{hop + 1}"], 302) for hop in range(40)}
    server = scene.app(Protocol.H2, pages)
    scene.run("-L", *[server.url("/0")] * 8).expect_success(b"/40" * 8)
    server.expect_connections(1)
