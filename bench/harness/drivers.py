"""Every driver, by the name that workloads.py uses.

A binding joins its rows once it has a line here, under the name weft-go, weft-rust or weft-lua.
"""

from collections.abc import Callable
from dataclasses import dataclass

from . import builds
from .runners import CurlLike, H2load, Resident, Runner


@dataclass(frozen=True)
class Driver:
    build: Callable[[], builds.Program]
    runner: type[Runner] = Runner


DRIVERS = {
    "weft": Driver(builds.weft),
    "weft-cli": Driver(builds.weft_command, CurlLike),
    "weft-go": Driver(lambda: builds.go("weft", builds.weft_environment())),
    "weft-websocket": Driver(lambda: builds.weft("weft_websocket")),
    "weft-rust": Driver(lambda: builds.rust("weft", builds.weft_environment())),
    "libcurl": Driver(builds.libcurl),
    "libcurl-system": Driver(builds.system_libcurl),
    "reqwest": Driver(lambda: builds.rust_peer("reqwest")),
    "reqwest-openssl": Driver(lambda: builds.rust_peer("reqwest", "tls=openssl")),
    "tungstenite": Driver(lambda: builds.rust_peer("tungstenite")),
    "net/http": Driver(lambda: builds.go("nethttp", {})),
    "okhttp": Driver(builds.okhttp, Resident),
    "weft-lua": Driver(builds.weft_lua),
    "lua-curl": Driver(builds.lua_curl),
    "curl": Driver(lambda: builds.packaged("curl", "curl"), CurlLike),
    "h2load": Driver(lambda: builds.packaged("nghttp2-client", "h2load"), H2load),
}
