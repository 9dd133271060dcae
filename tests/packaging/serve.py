"""Runs a command while a loopback server answers every request. WEFT_TEST_URL is its address."""

import contextlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BODY = b"hello from loopback\n"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        # An example that leaves a body unread resets its connection.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY)

    do_GET = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass


with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    # As the proxy for every other host, it keeps an example from leaving the machine.
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    env.update(WEFT_TEST_URL=url, all_proxy=url, no_proxy="127.0.0.1")
    sys.exit(subprocess.call(sys.argv[1:], env=env))
