"""The servers, each started at first use on a free loopback port and on the server's core.

h2o is the quicker at many calls at once and at bulk, nginx at lone calls and handshakes.
"""

import json
import os
import socket
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from . import fixtures
from .builds import echo_server, tool
from .system import SERVER_CORE, BenchError, Command, install, run, start
from .workloads import GIB, KIB, MIB

ROUND_TRIP_MS = 50
NGINX = "/usr/sbin/nginx"
NGINX_VARIANTS = {
    "nginx": "keepalive_requests 1000000000;",
    "nginx-resumed": "keepalive_timeout 0;",
    "nginx-full": "keepalive_timeout 0; ssl_session_tickets off; ssl_session_cache off;",
}
NGINX_CONFIG = """
daemon off; master_process off; pid {name}.pid; error_log stderr;
events {{ worker_connections 1000; }}
http {{
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    access_log off; default_type application/json; {variant}
    ssl_protocols TLSv1.3; ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;
    ssl_certificate leaf.pem; ssl_certificate_key key.pem;
    server {{
        listen 127.0.0.1:{port} ssl http2;
        location /small/ {{ return 200 "{body}"; }}
    }}
}}
"""


@dataclass(frozen=True)
class Server:
    port: int
    pids: tuple[int, ...]
    version: str

    def cpu_seconds(self) -> float:
        # This is the clock that clock_getcpuclockid(3) gives, which Python does not wrap.
        return sum(time.clock_gettime(~pid << 3 | 2) for pid in self.pids)


def _listen() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0), backlog=1024)


def _free_port() -> int:
    with _listen() as listener:
        return int(listener.getsockname()[1])


class Servers:
    def __init__(self, cleanup: ExitStack, directory: Path) -> None:
        install("openssl", "ca-certificates")
        self.certificates = fixtures.Certificates(directory)
        self._cleanup, self._directory = cleanup, directory
        self._running: dict[str, Server] = {}

    def get(self, name: str) -> Server:
        if name not in self._running:
            starters = {
                "canned": self._canned,
                "h2o": self._h2o,
                "relay": self._relay,
                "echo": self._echo,
            }
            self._running[name] = starters[name]() if name in starters else self._nginx(name)
        return self._running[name]

    def _start_tool(self, program: str, *arguments: str | Path) -> tuple[int, int]:
        with _listen() as listener:
            command = [program, str(listener.fileno()), *arguments]
            process = start(self._cleanup, SERVER_CORE, command, pass_fds=[listener.fileno()])
            return listener.getsockname()[1], process.pid

    def _start_daemon(self, command: Command, port: int, version: str) -> Server:
        process = start(self._cleanup, SERVER_CORE, command)
        deadline = time.monotonic() + 20
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return Server(port, (process.pid,), version)
            time.sleep(0.01)
        raise BenchError(f"{command[0]} did not start")

    def _canned(self) -> Server:
        port, pid = self._start_tool(tool("canned"), self.certificates.leaf, self.certificates.key)
        return Server(port, (pid,), "the canned server")

    def _echo(self) -> Server:
        port, pid = self._start_tool(echo_server(), self.certificates.leaf, self.certificates.key)
        return Server(port, (pid,), "tungstenite as the echo server")

    def _relay(self) -> Server:
        origin = self.get("h2o")
        port, pid = self._start_tool(tool("relay"), str(origin.port), str(ROUND_TRIP_MS))
        return Server(port, (pid, *origin.pids), f"{origin.version} behind the relay")

    def _h2o(self) -> Server:
        install("h2o")
        small = fixtures.blank(KIB)
        paths: dict[str, object] = {
            "/small": {"file.file": small},
            "/fresh": {"file.file": small, "header.set": "cache-control: max-age=86400"},
            "/100k": {"file.file": fixtures.blank(100 * KIB)},
            "/redirect-1": {"redirect": "/small/"},
            "/256m": {"file.file": fixtures.blank(256 * MIB)},
            "/1g": {"file.file": fixtures.blank(GIB)},
            "/gzip": {
                "file.file": fixtures.gzipped_json(64 * MIB),
                "header.set": "content-encoding: gzip",
            },
        }
        for hops in range(2, 11):
            paths[f"/redirect-{hops}"] = {"redirect": f"/redirect-{hops - 1}/"}
        for coding, command in (("br", "brotli"), ("zstd", "zstd")):
            paths[f"/{coding}"] = {
                "file.file": fixtures.recompressed(100 * KIB, command),
                "header.set": f"content-encoding: {coding}",
            }
        tls = {
            "certificate-file": self.certificates.leaf,
            "key-file": self.certificates.key,
            "ocsp-update-interval": 0,
            "neverbleed": "OFF",
        }
        port = _free_port()
        config = {
            "listen": {"host": "127.0.0.1", "port": port, "ssl": tls},
            "num-threads": 1,
            "max-connections": 4000,
            # The JVM keeps its connections while the other clients take their turns.
            "http1-request-timeout": 600,
            "http2-idle-timeout": 600,
            "error-log": self._directory / "h2o.log",
            "hosts": {"default": {"paths": paths}},
            # As root it would otherwise become a user who cannot read the checkout.
            **({"user": "root"} if os.geteuid() == 0 else {}),
        }
        path = self._directory / "h2o.conf"
        path.write_text(json.dumps(config, default=str))
        version = "h2o " + run("h2o", "--version").split()[2]
        return self._start_daemon(["h2o", "-c", path], port, version)

    def _nginx(self, name: str) -> Server:
        install("nginx-light")
        port, path = _free_port(), self._directory / f"{name}.conf"
        variant = NGINX_VARIANTS[name]
        path.write_text(NGINX_CONFIG.format(name=name, port=port, variant=variant, body="x" * KIB))
        version = "nginx " + run(NGINX, "-v").split("/")[1].strip()
        return self._start_daemon([NGINX, "-p", self._directory, "-c", path], port, version)
