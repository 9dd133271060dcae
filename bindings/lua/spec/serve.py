"""Runs a command with loopback servers up.

WEFT_HTTP is an HTTP/1.1 origin with the pages below, and a proxy to them. WEFT_HTTPS is nghttpd,
which echoes uploads, and WEFT_CA is its certificate.
"""

import base64
import hashlib
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PATIENCE = 20
gates: dict[str, threading.Event] = {}


def gate(name: str) -> threading.Event:
    return gates.setdefault(name, threading.Event())


class Pages(BaseHTTPRequestHandler):
    """/NAME?ARGUMENT is the method page_NAME."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass

    def serve(self) -> None:
        url = urlsplit(self.path)
        getattr(self, "page_" + url.path.split("/")[1], self.page_missing)(url.query)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = serve

    def start(self, status: int, *fields: str) -> None:
        lines = [f"HTTP/1.1 {status} {self.responses[status][0]}", *fields, "", ""]
        self.wfile.write("\r\n".join(lines).encode())

    def reply(self, body: bytes, *fields: str, status: int = 200) -> None:
        self.start(status, f"Content-Length: {len(body)}", *fields)
        if self.command != "HEAD":
            self.wfile.write(body)

    def chunk_size(self) -> int:
        if not (line := self.rfile.readline()):
            raise ConnectionAbortedError
        return int(line, 16)

    def content(self) -> bytes:
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pieces = []
        while size := self.chunk_size():
            pieces.append(self.rfile.read(size + 2)[:-2])
        while line := self.rfile.readline().decode().strip():
            name, value = line.split(": ")
            self.headers[name] = value
        return b"".join(pieces)

    def page_missing(self, _: str) -> None:
        self.reply(b"missing", status=404)

    def page_hello(self, _: str) -> None:
        self.reply(b"hello", "Content-Type: Text/Plain; charset=utf-8", "Two: a", "Two: b")

    def page_echo(self, _: str) -> None:
        body = self.content()
        fields = [f"Got-{name}: {value}" for name, value in self.headers.items()]
        if "Content-Type" in self.headers:
            fields.append(f"Content-Type: {self.headers['Content-Type']}")
        self.reply(body, f"Method: {self.command}", f"Target: {self.path}", *fields)

    def page_bytes(self, count: str) -> None:
        self.reply(b"x" * int(count))

    def page_redirect(self, _: str) -> None:
        self.content()
        self.reply(b"", "Location: /echo", status=307)

    def page_cut(self, _: str) -> None:
        self.start(200, "Content-Length: 100")
        self.wfile.write(b"part")
        self.close_connection = True

    def page_trailers(self, _: str) -> None:
        self.start(200, "Transfer-Encoding: chunked")
        self.wfile.write(b"2\r\nok\r\n0\r\nSum: 42\r\n\r\n")

    def page_private(self, _: str) -> None:
        if self.headers["Authorization"] == "Bearer hello":
            self.reply(b"secret")
        else:
            self.reply(b"", 'WWW-Authenticate: Bearer realm="vault"', status=401)

    def page_cookie(self, _: str) -> None:
        self.reply(b"", "Set-Cookie: id=7; HttpOnly")

    def page_fresh(self, _: str) -> None:
        self.reply(os.urandom(8).hex().encode(), "Cache-Control: max-age=600")

    def page_open(self, name: str) -> None:
        gate(name).set()
        self.reply(b"")

    def page_hold(self, name: str) -> None:
        """Opens the gate NAME-reached, and reads nothing until the gate NAME is open."""
        gate(name + "-reached").set()
        opened = gate(name).wait(PATIENCE)
        self.reply(str(len(self.content())).encode(), status=200 if opened else 504)

    def page_halves(self, name: str) -> None:
        self.start(200, "Content-Length: 11")
        self.wfile.write(b"first")
        gate(name).wait(PATIENCE)
        self.wfile.write(b"second")

    def page_events(self, _: str) -> None:
        stream = b"retry: 1500\nid: 1\ndata: one\n\nevent: tick\ndata: two\n\n"
        self.reply(stream, "Content-Type: text/event-stream")

    def page_socket(self, _: str) -> None:
        """Echoes frames of up to 125 bytes."""
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        upgrade = "Upgrade: websocket", "Connection: Upgrade", f"Sec-WebSocket-Accept: {accept}"
        self.start(101, *upgrade)
        self.close_connection = True
        while head := self.rfile.read(6):
            masked = self.rfile.read(head[1] & 127)
            payload = bytes(byte ^ head[2 + i % 4] for i, byte in enumerate(masked))
            self.wfile.write(bytes([head[0], len(payload)]) + payload)
            if head[0] == 0x88:
                break


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):
            raise


def start_nghttpd(directory: Path) -> tuple[subprocess.Popen[bytes], int]:
    (directory / "hello").write_text("hello")
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key"
    certificate += " -out cert -subj /CN=weft-test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *certificate.split()], cwd=directory, check=True, capture_output=True
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["nghttpd", "--address=127.0.0.1", "--echo-upload", str(port), "key", "cert"]
    process = subprocess.Popen(command, cwd=directory)
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return process, port
        time.sleep(0.01)
    sys.exit("nghttpd did not start")


def main() -> int:
    server = Server(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as directory, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nghttpd, port = start_nghttpd(Path(directory))
        env = {key: value for key, value in os.environ.items() if "_proxy" not in key.lower()}
        env["WEFT_HTTP"] = f"http://127.0.0.1:{server.server_port}"
        env["WEFT_HTTPS"] = f"https://127.0.0.1:{port}"
        env["WEFT_CLOSED"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env["WEFT_CA"] = f"{directory}/cert"
        env["WEFT_SCRATCH"] = directory
        try:
            return subprocess.run(sys.argv[1:], env=env, check=False).returncode
        finally:
            nghttpd.terminate()
            nghttpd.wait()


if __name__ == "__main__":
    sys.exit(main())
