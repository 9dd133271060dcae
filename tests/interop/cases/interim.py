"""1xx responses, wanted or not (RFC 9110 sections 10.1.1 and 15.2)."""

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.http2 import Http2
from harness.payload import noise
from harness.replies import echo_target, head, redirect, reply
from harness.scene import Scene


@case
def several_interim_responses(scene: Scene) -> None:
    hints = head("Link: </style.css>; rel=preload", status="103 Early Hints")
    server = scene.site({"/": head(status="102 Processing") + hints + hints + reply(b"final ")})
    scene.run("-w", "%{http_code}", server.url()).expect_success(b"final 200")
    server.expect_targets("/")


@case
def h2_early_hints(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, [("link", "</style.css>; rel=preload")], status=103)
            peer.send_head(request, [("link", "</app.js>; rel=preload")], status=103)
            peer.respond(request, b"final ")

    server = scene.http2(script, tls=False)
    result = scene.run(
        "--http2-prior-knowledge", "-w", "%{http_code} %{http_version}", server.url()
    )
    result.expect_success(b"final 200 2")
    server.expect_targets("/")


@case
def expect_continue_never_answered(scene: Scene) -> None:
    """The server knows nothing of Expect and simply waits for the body."""

    def script(peer: Http1) -> None:
        peer.read_body(peer.read_head())
        peer.send(reply(b"stored"))

    content = noise(50_000)
    server = scene.http1(script)
    result = scene.run(
        "-H", "Expect: 100-continue", "-T", scene.file("up", content), server.url("/f")
    )
    result.expect_success(b"stored")
    server.expect_targets("/f")
    expect_equal("upload", server.requests[0].body, content)


EXPECT = ("-H", "Expect: 100-continue")
CONTINUE = head(status="100 Continue")


@case
def continue_that_nobody_asked_for(scene: Scene) -> None:
    """It comes twice, in the middle of the upload."""

    def script(peer: Http1) -> None:
        while True:
            request = peer.read_head()
            peer.send(CONTINUE * 2)
            peer.read_body(request)
            peer.send(echo_target(request))

    content = noise(500_000)
    server = scene.http1(script)
    upload = f"@{scene.file('up', content)}"
    scene.run("--data-binary", upload, *server.urls(["/a", "/b"])).expect_success(b"/a/b")
    server.expect_bodies(content, content)
    server.expect_connections(1)


@case
def interim_fields_do_not_reach_the_response(scene: Scene) -> None:
    fields = ["Content-Length: 2", "Content-Encoding: gzip", "Location: /elsewhere"]
    server = scene.site({"/": head(*fields, status="199 Unknown") + reply(b"final")})
    scene.run("-L", "--compressed", server.url()).expect_success(b"final")


@case
def interim_and_then_nothing(scene: Scene) -> None:
    server = scene.one_shot(CONTINUE)
    scene.run("-d", "item=1", server.url()).expect_failure()
    server.expect_targets("/")


@case
def switching_protocols_unasked(scene: Scene) -> None:
    server = scene.one_shot(head("Upgrade: other", "Connection: upgrade", status="101 Switching"))
    scene.run(server.url()).expect_failure()
    server.expect_targets("/")


@case
def expect_continue_after_early_hints(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        request = peer.read_head()
        peer.send(head(status="103 Early Hints"))
        expect(not peer.wire.has_input(within=0.1), "took 103 as leave to send the body")
        peer.send(CONTINUE)
        peer.read_body(request)
        peer.send(reply(b"stored"))

    server = scene.http1(script)
    scene.run(*EXPECT, "-d", "item=1", server.url()).expect_success(b"stored")
    server.expect_bodies(b"item=1")


@case
def expect_continue_refused(scene: Scene) -> None:
    """The promised body was never sent, so the next request needs another connection."""

    def script(peer: Http1) -> None:
        request = peer.read_head()
        peer.send(reply(b"denied ", status="401 Unauthorized"))
        peer.read_body(request)

    server = scene.http1(script)
    result = scene.run(*EXPECT, "-d", "item=1", *server.urls(["/a", "/b"]))
    result.expect_success(b"denied denied ")
    server.expect_bodies(b"", b"")


@case
def expectation_failed_is_repeated_without(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        request = peer.read_head()
        if request.header("expect"):
            peer.send(reply(b"no", status="417 Expectation Failed"))
        else:
            peer.read_body(request)
            peer.send(reply(b"stored"))

    server = scene.http1(script)
    scene.run(*EXPECT, "-d", "item=1", server.url()).expect_success(b"stored")
    server.expect_bodies(b"", b"item=1")


@case
def expect_continue_redirected(scene: Scene) -> None:
    """The body is still unread, so even one from a pipe can follow."""

    def script(peer: Http1) -> None:
        peer.read_head()
        peer.send(redirect(store.url("/new"), status="307 Temporary Redirect"))

    store, front = scene.site(names=["store.test"]), scene.http1(script)
    scene.run("-L", *EXPECT, "-T", "-", front.url("/f"), stdin=b"piped").expect_success(b"/new")
    store.expect_bodies(b"piped")


@case_for_each({"answered": True, "ignored": False})
def h2_expect_continue(scene: Scene, answered: bool) -> None:
    def script(peer: Http2) -> None:
        request = peer.read_head()
        if answered:
            peer.send_head(request, status=100)
        peer.read_body(request)
        peer.respond(request, b"stored")

    server = scene.http2(script)
    scene.run(*EXPECT, "-d", "item=1", server.url()).expect_success(b"stored")
    server.expect_bodies(b"item=1")


@case
def h2_stream_ends_with_an_interim_response(scene: Scene) -> None:
    def script(peer: Http2) -> None:
        for request in peer:
            peer.send_head(request, status=103, end=True)

    server = scene.http2(script)
    scene.run("-d", "item=1", server.url()).expect_failure()
    server.expect_targets("/")
