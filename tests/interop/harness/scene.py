"""Everything one case sets up: its servers, its files and its runs of the client."""

import socket
import ssl
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from .certs import Authority, Identity
from .check import expect_equal
from .client import Result, run_client
from .http1 import Http1
from .http2 import Http2
from .pages import Page, Protocol
from .replies import echo_target
from .request import Request
from .server import LOOPBACK, Server
from .wire import Wire

_SPARE_LOOPBACK = "127.0.0.2"
_SETTLE_SECONDS = 0.5
_DEFAULT_NAMES = ("site.test",)

Tls = bool | Identity  # True: a valid certificate for the server's names


class Scene:
    def __init__(self, command: Sequence[str], deadline: float) -> None:
        self._command = command
        self._deadline = deadline
        self._cleanup = ExitStack()
        self._directory = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._servers: list[Server] = []
        self._trust_flags: list[str] = []

    def __enter__(self) -> "Scene":
        return self

    def __exit__(self, *_exception: object) -> None:
        self._cleanup.close()

    @cached_property
    def authority(self) -> Authority:
        """The root that the client is told to trust."""
        return Authority("test root")

    def file(self, name: str, content: bytes | None = None) -> Path:
        path = self._directory / name
        if content is not None:
            path.write_bytes(content)
        return path

    def site(
        self,
        pages: Mapping[str, bytes] | None = None,
        *,
        names: Sequence[str] = _DEFAULT_NAMES,
        tls: Tls = False,
    ) -> Server:
        """A keep-alive HTTP/1.1 server: canned bytes by target, else the target echoed."""

        def script(peer: Http1) -> None:
            for request in peer:
                peer.send((pages or {}).get(request.target) or echo_target(request))

        return self.http1(script, names=names, tls=tls)

    def app(
        self,
        protocol: Protocol,
        pages: Mapping[str, Page] | None = None,
        *,
        names: Sequence[str] = _DEFAULT_NAMES,
    ) -> Server:
        """As site, but in any protocol."""
        pages = pages or {}
        if protocol is not Protocol.H2:
            canned = {target: page.as_http1() for target, page in pages.items()}
            return self.site(canned, names=names, tls=protocol is Protocol.HTTPS)

        def script(peer: Http2) -> None:
            for request in peer:
                page = pages.get(request.target) or Page(request.target.encode())
                peer.respond(request, page.body, page.http2_fields(), page.status)

        return self.http2(script, names=names)

    def one_shot(self, response: bytes, *, tls: Tls = False) -> Server:
        """An HTTP/1.1 server that reads a request, sends these bytes and closes."""

        def script(peer: Http1) -> None:
            peer.read_request()
            peer.send(response)

        return self.http1(script, tls=tls)

    def http1(
        self,
        script: Callable[[Http1], None],
        *,
        names: Sequence[str] = _DEFAULT_NAMES,
        tls: Tls = False,
    ) -> Server:
        """The script plays once for each connection, which closes when it returns."""
        return self._listen(lambda wire, seen: script(Http1(wire, seen)), names, tls, "http/1.1")

    def http2(
        self,
        script: Callable[[Http2], None],
        *,
        settings: Mapping[int, int] | None = None,
        names: Sequence[str] = _DEFAULT_NAMES,
        tls: Tls = True,
    ) -> Server:
        return self._listen(
            lambda wire, seen: script(Http2(wire, seen, settings or {})), names, tls, "h2"
        )

    def proxy(self, script: Callable[[Http1], None]) -> Server:
        return self.http1(script, names=[LOOPBACK])

    def closed_port(self) -> str:
        """An address and port of ours on which nothing listens."""
        unused = self._cleanup.enter_context(socket.socket())
        unused.bind((LOOPBACK, 0))
        return f"{LOOPBACK}:{unused.getsockname()[1]}"

    def add_dead_address(self, server: Server, *, silent: bool = False) -> None:
        """Put first among the server's addresses one that refuses, or never answers."""
        dead = self._cleanup.enter_context(socket.socket())
        dead.bind((_SPARE_LOOPBACK, server.port))
        if silent:
            dead.listen(0)  # Once this queue of one is full, the kernel drops new SYNs.
            self._cleanup.enter_context(socket.create_connection(dead.getsockname(), 1))
        server.addresses.insert(0, _SPARE_LOOPBACK)

    def run(
        self,
        *arguments: str | Path,
        stdin: bytes = b"",
        variables: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
        bare: bool = False,
    ) -> Result:
        """Run the client, in the case's folder, with the --resolve that the servers need.

        Unless `bare`, it also gets -s -S and --cacert. `wrapper` is a command that starts it.
        """
        usual = [] if bare else ["-s", "-S", *self._trust_flags]
        argv = [*wrapper, *self._command, *usual, *self._resolve_flags(), *map(str, arguments)]
        try:
            return run_client(argv, self._directory, self._deadline, stdin, variables or {})
        finally:
            settled = time.monotonic() + _SETTLE_SECONDS
            for server in self._servers:
                server.settle(settled)
                if server.errors:  # A server's complaint explains more than the client's.
                    raise server.errors[0]

    def run_parallel(self, urls: Sequence[str], *flags: str) -> Result:
        """Run with -Z and one -o file for each URL; see expect_saved."""
        pairs = [("-o", self.file(f"saved-{index}"), url) for index, url in enumerate(urls)]
        return self.run("-Z", *flags, *(word for pair in pairs for word in pair))

    def expect_saved(self, bodies: Sequence[bytes]) -> None:
        """The first files of run_parallel hold these bodies."""
        for index, body in enumerate(bodies):
            path = self.file(f"saved-{index}")
            expect_equal(f"download {index}", path.read_bytes() if path.exists() else None, body)

    def _listen(
        self,
        script: Callable[[Wire, list[Request]], None],
        names: Sequence[str],
        tls: Tls,
        protocol: str,
    ) -> Server:
        context = None
        if tls:
            identity = tls if isinstance(tls, Identity) else self.authority.issue(*names)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(
                self.file("server.pem", identity.chain_pem() + identity.key_pem())
            )
            context.set_alpn_protocols([protocol])
            root = self.file("root.pem", self.authority.identity.chain_pem())
            self._trust_flags = ["--cacert", str(root)]
        server = Server(script, names, context)
        self._cleanup.callback(server.close)
        self._servers.append(server)
        return server

    def _resolve_flags(self) -> list[str]:
        return [
            word
            for server in self._servers
            for name in server.names
            if name != LOOPBACK
            for word in ("--resolve", f"{name}:{server.port}:{','.join(server.addresses)}")
        ]
