"""What a proxy does once it has accepted a CONNECT."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from .http1 import Http1
from .replies import head
from .server import LOOPBACK, Server
from .wire import PATIENCE_SECONDS, Wire


def relay(client: Wire, origin: Server) -> None:
    """Copy bytes both ways between the client and `origin`, whatever target it named."""
    with socket.create_connection((LOOPBACK, origin.port), PATIENCE_SECONDS) as sock:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        upstream = Wire(sock, client.number, None)
        downhill = threading.Thread(target=_copy, args=(upstream, client), daemon=True)
        downhill.start()
        _copy(client, upstream)
        downhill.join()


def tunnel_to(origin: Server) -> Callable[[Http1], None]:
    """The script of a proxy that accepts any CONNECT."""

    def script(peer: Http1) -> None:
        peer.read_request()
        peer.send(head(status="200 Connection established"))
        relay(peer.wire, origin)

    return script


def _copy(source: Wire, sink: Wire) -> None:
    with suppress(EOFError, OSError):
        while True:
            sink.send(source.read_some())
    sink.hang_up()
