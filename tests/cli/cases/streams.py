"""WebSockets and server-sent events."""

import base64
import hashlib
import json
import threading

from harness.catalog import case, case_for_each
from harness.check import expect, expect_equal
from harness.http1 import Http1
from harness.replies import CHUNKED, LAST_CHUNK, chunks, head, reply
from harness.scene import Scene
from harness.server import Server

TEXT, BINARY, CLOSE = 1, 2, 8
NORMAL = (1000).to_bytes(2)
EVENT_STREAM = head("Content-Type: text/event-stream", CHUNKED)


def ws_url(server: Server) -> str:
    return server.url("/chat").replace("http", "ws", 1)


def accept(peer: Http1) -> None:
    request = peer.read_head()
    expect_equal("Connection", request.header("connection"), "Upgrade")
    key = f"{request.header('sec-websocket-key')}258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    proof = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
    fields = ("Upgrade: websocket", "Connection: Upgrade", f"Sec-WebSocket-Accept: {proof}")
    peer.send(head(*fields, status="101 Switching Protocols"))


def frame(opcode: int, payload: bytes) -> bytes:
    size = len(payload)
    length = bytes([size]) if size < 126 else b"\x7f" + size.to_bytes(8)
    return bytes([0x80 | opcode]) + length + payload


def read_frame(peer: Http1) -> tuple[int, bytes]:
    first, second = peer.wire.read(2)
    size = second & 0x7F
    if size >= 126:
        size = int.from_bytes(peer.wire.read(2 if size == 126 else 8))
    mask = (peer.wire.read(4) * (size // 4 + 1))[:size]
    payload = int.from_bytes(peer.wire.read(size)) ^ int.from_bytes(mask)
    return first & 0x0F, payload.to_bytes(size)


def echo(peer: Http1) -> None:
    """Returns each message in brackets, and has a last word before it closes."""
    accept(peer)
    while (message := read_frame(peer))[0] == TEXT:
        peer.send(frame(TEXT, b"[" + message[1] + b"]"))
    expect_equal("the client's close", message, (CLOSE, NORMAL))
    peer.send(frame(BINARY, b"\xffbye") + frame(CLOSE, NORMAL))


@case_for_each({"ws": False, "wss": True})
def websocket_trades_lines(scene: Scene, tls: bool) -> None:
    server = scene.http1(echo, tls=tls)
    lines = "\ufeffone\r\n\ntwo é\nno end".encode()
    result = scene.run(ws_url(server), "-u", "me:pw", "-w", "%{http_code}", stdin=lines)
    result.expect_success("[one]\n[]\n[two é]\n[no end]\n".encode() + b"\xffbye\n101")
    server.expect_header("authorization", "Basic bWU6cHc=")


@case
def websocket_is_recorded_and_charted(scene: Scene) -> None:
    result = scene.run(ws_url(scene.http1(echo)), "--har", "run.har", "--waterfall", stdin=b"a")
    result.expect_success(b"[a]\n\xffbye\n")
    expect(" 101 #1 new " in result.stderr, f"odd chart {result.stderr!r}")
    (entry,) = json.loads(scene.file("run.har").read_text())["log"]["entries"]
    expect_equal("status", entry["response"]["status"], 101)


@case
def websocket_carries_more_than_its_queue_holds(scene: Scene) -> None:
    lines = [b"%d" % n for n in range(2000)] + [bytes([97 + n]) * (1 << 21) for n in range(16)]
    result = scene.run(ws_url(scene.http1(echo)), stdin=b"\n".join(lines))
    result.expect_success(b"".join(b"[%s]\n" % line for line in lines) + b"\xffbye\n")


@case
def websocket_stops_at_a_line_that_is_not_text(scene: Scene) -> None:
    result = scene.run(ws_url(scene.http1(echo)), stdin=b"good\n\xff\nnever\n")
    result.expect_exit(26, "line 2")
    expect_equal("output", result.stdout, b"[good]\n\xffbye\n")


@case_for_each({"normal": 1000, "error": 1011})
def websocket_ends_when_the_server_closes(scene: Scene, code: int) -> None:
    answered = threading.Event()

    def script(peer: Http1) -> None:
        accept(peer)
        peer.send(frame(TEXT, b"news") + frame(CLOSE, code.to_bytes(2) + b"why\x1b"))
        if read_frame(peer)[0] == CLOSE:
            answered.set()

    endless_input = ["sh", "-c", 'mkfifo input && exec "$@" <>input', "sh"]
    result = scene.run(ws_url(scene.http1(script)), wrapper=endless_input)
    expect_equal("output", result.stdout, b"news\n")
    expect(answered.wait(10), "the close was not answered")
    if code == 1000:
        result.expect_success()
    else:
        result.expect_exit(56, "1011: why\\x1b")


@case
def websocket_failures(scene: Scene) -> None:
    scene.run(ws_url(scene.one_shot(reply(b"no", status="403 No")))).expect_exit(22, "403")
    scene.run(ws_url(scene.one_shot(reply(b"a page")))).expect_exit(8, "200")
    scene.run(ws_url(scene.http1(accept))).expect_failure()
    nowhere = f"ws://{scene.closed_port()}"
    scene.run(nowhere).expect_exit(7)
    scene.run(nowhere, nowhere).expect_exit(2, "one URL")
    scene.run(nowhere, "-d", "x").expect_exit(2, "-d")
    scene.run("ws://[").expect_exit(3)


@case
def events_are_lines_of_json(scene: Scene) -> None:
    events = 'data: a\ndata: "é\\\n\nevent: b\nid: 7\ndata: \x1b\x9b\n\n: note\ndata: cut'.encode()
    server = scene.one_shot(EVENT_STREAM + chunks(events, 3) + LAST_CHUNK)
    result = scene.run("--sse", "--json", "{}", server.url())
    result.expect_success()
    wanted = [
        {"event": "message", "data": 'a\n"é\\', "id": ""},
        {"event": "b", "data": "\x1b\x9b", "id": "7"},
    ]
    expect_equal("events", [json.loads(line) for line in result.stdout.splitlines()], wanted)
    expect(b"\\u001b\\u009b" in result.stdout, "control characters were not escaped")
    server.expect_header("accept", "text/event-stream")
    server.expect_bodies(b"{}")


@case
def events_are_printed_while_the_stream_is_open(scene: Scene) -> None:
    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(EVENT_STREAM + chunks(b"data: first\n\n"))
        peer.wire.stall()

    url = scene.http1(script).url()
    first_line = 'mkfifo out; "$@" >out & head -n 1 out; kill $!'
    line = b'{"event":"message","data":"first","id":""}\n'
    scene.run("--sse", url, wrapper=["sh", "-c", first_line, "sh"]).expect_success(line)
    scene.run("--sse", "-m", "0.5", url).expect_exit(28)


@case
def event_stream_failures(scene: Scene) -> None:
    cut = scene.run("--sse", scene.one_shot(EVENT_STREAM + chunks(b"data: a\n\n")).url())
    cut.expect_exit(18)
    expect_equal("events before the cut", cut.stdout.count(b"\n"), 1)
    scene.run("--sse", scene.one_shot(reply(b"", status="500 Oops")).url()).expect_exit(22, "500")
    scene.run("--sse", scene.site().url()).expect_exit(8)
    scene.run("--sse", scene.one_shot(head(status="204 No Content")).url()).expect_success(b"")
