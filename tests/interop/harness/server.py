"""A loopback listener that plays a script on each connection and keeps a record."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from .check import expect, expect_equal
from .request import Request
from .wire import PATIENCE_SECONDS, Wire

LOOPBACK = "127.0.0.1"


class Server:
    def __init__(
        self,
        script: Callable[[Wire, list[Request]], None],
        names: Sequence[str],
        tls: ssl.SSLContext | None,
    ) -> None:
        self.names = names
        self.addresses = [LOOPBACK]  # what the names resolve to, in order
        self.connections = 0
        self.requests: list[Request] = []
        self.server_names: list[str | None] = []  # the SNI of each TLS handshake
        self.errors: list[Exception] = []
        self._script = script
        self.tls = tls
        if tls:
            tls.sni_callback = self._note_server_name
        self._handshake = threading.local()
        self._threads: list[threading.Thread] = []
        self._listener = socket.create_server((LOOPBACK, 0), backlog=128)
        self.port: int = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def url(self, path: str = "/", host: str | None = None) -> str:
        return f"{'https' if self.tls else 'http'}://{self.authority(host)}{path}"

    def urls(self, paths: Sequence[str]) -> list[str]:
        return [self.url(path) for path in paths]

    def authority(self, host: str | None = None) -> str:
        if host is not None and host not in self.names:
            raise ValueError(f"{host} is not among the server's names, so it would need DNS")
        return f"{host or self.names[0]}:{self.port}"

    @property
    def targets(self) -> list[str]:
        return [request.target for request in self.requests]

    def expect_targets(self, *targets: str) -> None:
        expect_equal("requests the server saw", self.targets, list(targets))

    def expect_header(self, name: str, *values: str | None) -> None:
        """The field's value in each request, in order; None where it was absent."""
        expect_equal(name, [request.header(name) for request in self.requests], list(values))

    def expect_bodies(self, *bodies: bytes) -> None:
        expect_equal("request bodies", [request.body for request in self.requests], list(bodies))

    def expect_methods(self, *methods: str) -> None:
        expect_equal("methods", [request.method for request in self.requests], list(methods))

    def expect_connections(self, count: int) -> None:
        expect_equal("connections", self.connections, count)

    def expect_shunned(self) -> None:
        """The client connected, but sent no request."""
        expect(self.connections, "the client never connected")
        self.expect_targets()

    def settle(self, deadline: float) -> None:
        """Let the scripts take in whatever the client sent last."""
        for thread in list(self._threads):
            thread.join(max(0.0, deadline - time.monotonic()))

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                sock, _ = self._listener.accept()
                number = self.connections
                self.connections += 1
                thread = threading.Thread(target=self._serve, args=(sock, number), daemon=True)
                thread.start()
                self._threads.append(thread)

    def _note_server_name(self, _socket: object, name: str | None, _context: object) -> None:
        self._handshake.server_name = name
        self.server_names.append(name)

    def _serve(self, sock: socket.socket, number: int) -> None:
        try:
            sock.settimeout(PATIENCE_SECONDS)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self.tls:
                sock = self.tls.wrap_socket(sock, server_side=True)
            wire = Wire(sock, number, getattr(self._handshake, "server_name", None))
            self._script(wire, self.requests)
            # Closing with unread input would send a RST, so linger as real servers do.
            wire.hang_up()
            wire.stall()
        except (EOFError, OSError):
            pass  # The client went away; the case decides whether that was right.
        except Exception as error:
            self.errors.append(error)
        finally:
            sock.close()
