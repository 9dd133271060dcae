"""Runs a command with loopback servers up.

WEFT_HTTP is an HTTP/1.1 origin with the pages below, and a proxy to them. So are WEFT_TLS, which
asks for a client's certificate, and the Unix socket "socket" in WEFT_SCRATCH, beside the keys.
WEFT_HTTPS and WEFT_H2C are nghttpd, which echoes uploads. WEFT_CA is the one certificate.
"""

import base64
import hashlib
import os
import select
import socket
import socketserver
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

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

    def do_CONNECT(self) -> None:
        """Tunnels to a port of 127.0.0.1, for the user ada with the password secret."""
        if self.headers["Proxy-Authorization"] != "Basic YWRhOnNlY3JldA==":
            self.reply(b"", 'Proxy-Authenticate: Basic realm="gate"', status=407)
            return
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", int(self.path.split(":")[1]))) as far:
            self.start(200)
            others = {far: self.connection, self.connection: far}
            while ready := select.select(list(others), [], [], PATIENCE)[0]:
                if not (piece := ready[0].recv(65536)):
                    return
                others[ready[0]].sendall(piece)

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

    def page_resumed(self, _: str) -> None:
        """Gives one event a request, and two in all."""
        number = int(self.headers.get("Last-Event-ID", 0)) + 1
        stream = f"retry: 1\nid: {number}\ndata: {number}\n\n".encode()
        if number <= 2:
            self.reply(stream, "Content-Type: text/event-stream")
        else:
            self.start(204)

    def page_silent(self, _: str) -> None:
        self.start(200, "Content-Type: text/event-stream")
        self.rfile.read()

    def page_upgrade(self, _: str) -> None:
        self.start(101, "Upgrade: echo", "Connection: Upgrade")
        while byte := self.rfile.read(1):
            self.wfile.write(byte)

    def page_once(self, name: str) -> None:
        """Drops the connection of the first request for NAME."""
        self.close_connection = not gate(name).is_set()
        gate(name).set()
        if not self.close_connection:
            self.reply(b"")

    def page_packed(self, _: str) -> None:
        self.reply(self.content(), "Content-Encoding: gzip")

    def page_to(self, url: str) -> None:
        self.reply(b"", f"Location: {url}", status=302)

    def page_stale(self, _: str) -> None:
        self.start(304 if "If-None-Match" in self.headers else 204, 'ETag: "1"', "Retry-After: 7")

    def page_peer(self, _: str) -> None:
        self.reply(str(self.connection.getpeercert()).encode())

    def page_dns(self, parameters: str) -> None:
        """Gives every name the address 127.0.0.1."""
        query = self.content() or base64.urlsafe_b64decode(parse_qs(parameters)["dns"][0] + "==")
        question = query[12 : query.index(0, 12) + 5]
        count = question[-3] == 1
        head = query[:2] + bytes([0x81, 0x80, 0, 1, 0, count, 0, 0, 0, 0])
        record = bytes([0xC0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1])
        self.reply(head + question + record * count, "Content-Type: application/dns-message")

    def page_socket(self, _: str) -> None:
        """Echoes frames of less than 64 KiB, and ignores pings."""
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        upgrade = "Upgrade: websocket", "Connection: Upgrade", f"Sec-WebSocket-Accept: {accept}"
        self.start(101, *upgrade)
        self.close_connection = True
        while head := self.rfile.read(2):
            short = head[1] & 127
            long = self.rfile.read(2 if short == 126 else 0)
            mask = self.rfile.read(4)
            masked = self.rfile.read(int.from_bytes(long, "big") or short)
            payload = bytes(byte ^ mask[i % 4] for i, byte in enumerate(masked))
            if head[0] != 0x89:
                self.wfile.write(bytes([head[0], short]) + long + payload)
            if head[0] == 0x88:
                break


class LocalPages(Pages):
    disable_nagle_algorithm = False


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError | ssl.SSLError):
            raise


def make_files(directory: Path) -> None:
    (directory / "hello").write_text("hello")
    (directory / "hashed").mkdir()
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key"
    for arguments in (
        f"{certificate} -out cert -subj /CN=weft-test -addext subjectAltName=IP:127.0.0.1",
        "pkey -in key -aes128 -passout pass:sesame -out locked",
        "x509 -in cert -out hashed/cert.pem",
        "rehash hashed",
    ):
        command = ["openssl", *arguments.split()]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)


@contextmanager
def nghttpd(directory: str, *arguments: str) -> Iterator[int]:
    """Gives the port."""
    # A socket that does not listen keeps its port from others, and lets nghttpd bind it.
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        command = ["nghttpd", "--address=127.0.0.1", "--echo-upload", str(port), *arguments]
        with subprocess.Popen(command, cwd=directory) as process:
            try:
                while not listens(port):
                    if process.poll() is not None:
                        sys.exit("nghttpd did not start")
                    time.sleep(0.01)
                yield port
            finally:
                process.terminate()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start_pages(directory: Path) -> tuple[int, int]:
    """Gives the plain port and the one with TLS."""
    plain, secure = Server(("127.0.0.1", 0), Pages), Server(("127.0.0.1", 0), Pages)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=directory / "cert")
    context.load_cert_chain(directory / "cert", directory / "key")
    context.verify_mode = ssl.CERT_OPTIONAL
    secure.socket = context.wrap_socket(
        secure.socket, server_side=True, do_handshake_on_connect=False
    )
    local = socketserver.ThreadingUnixStreamServer(str(directory / "socket"), LocalPages)
    local.daemon_threads = True
    for server in plain, secure, local:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    return plain.server_port, secure.server_port


def main() -> int:
    with tempfile.TemporaryDirectory() as directory, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        make_files(Path(directory))
        plain, secure = start_pages(Path(directory))
        env = {key: value for key, value in os.environ.items() if "_proxy" not in key.lower()}
        env["WEFT_HTTP"] = f"http://127.0.0.1:{plain}"
        env["WEFT_TLS"] = f"https://127.0.0.1:{secure}"
        env["WEFT_CLOSED"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env["WEFT_CA"] = f"{directory}/cert"
        env["WEFT_SCRATCH"] = directory
        with nghttpd(directory, "key", "cert") as h2, nghttpd(directory, "--no-tls") as h2c:
            env["WEFT_HTTPS"] = f"https://127.0.0.1:{h2}"
            env["WEFT_H2C"] = f"http://127.0.0.1:{h2c}"
            return subprocess.run(sys.argv[1:], env=env, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
