"""Responses that a server can give in either HTTP version."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from .replies import reply


class Protocol(Enum):
    HTTP = "HTTP/1.1 in the clear"
    HTTPS = "HTTP/1.1 over TLS"
    H2 = "HTTP/2 over TLS"


BOTH_VERSIONS = {"h1": Protocol.HTTP, "h2": Protocol.H2}
EVERY_PROTOCOL = BOTH_VERSIONS | {"h1-tls": Protocol.HTTPS}


@dataclass(frozen=True)
class Page:
    body: bytes = b""
    fields: Sequence[str] = ()
    status: int = 200

    def as_http1(self) -> bytes:
        return reply(self.body, *self.fields, status=f"{self.status} Reason")

    def http2_fields(self) -> list[tuple[str, str]]:
        parts = (field.partition(":") for field in self.fields)
        return [(name.lower(), value.strip()) for name, _, value in parts]


def moved(location: str, *fields: str, status: int = 302) -> Page:
    return Page(b"this note must not be printed", [f"Location: {location}", *fields], status)
