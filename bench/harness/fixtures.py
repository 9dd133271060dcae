"""The files that servers serve and drivers send, and the certificates."""

import gzip
import json
import random
import shutil
from pathlib import Path

from .system import BUILD, install, run

DATA = BUILD / "data"
SYSTEM_STORE = Path("/etc/ssl/certs")


def blank(size: int) -> Path:
    """A sparse file. Nothing on the way compresses it."""
    path = DATA / f"{size}.bin"
    if not path.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.truncate(size)
    return path


def gzipped_json(size: int) -> Path:
    """Seeded records, like an API's, that inflate to exactly `size` bytes."""
    path = DATA / f"{size}.json.gz"
    if path.exists():
        return path
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlucmfwyp", k=rng.randint(3, 9))) for _ in range(2000)]
    text = bytearray(b"[{}")
    while len(text) < size - 1000:
        record = {
            "id": rng.randrange(10**9),
            "sku": f"{rng.getrandbits(32):08x}",
            "name": " ".join(rng.choices(words, k=3)),
            "price": round(rng.uniform(1, 500), 2),
            "in_stock": rng.random() < 0.8,
            "tags": rng.choices(words[:50], k=3),
            "updated_at": f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}T09:00:00Z",
        }
        text += b"," + json.dumps(record).encode()
    DATA.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(gzip.compress((text + b"]").ljust(size), compresslevel=6))
    return partial.rename(path)


def recompressed(size: int, command: str) -> Path:
    """Those records as the `brotli` or `zstd` command compresses them."""
    path = DATA / f"{size}.json.{command}"
    if not path.exists():
        install(command)
        plain = path.with_suffix("")
        plain.write_bytes(gzip.decompress(gzipped_json(size).read_bytes()))
        run(command, "-5", "-o", path, plain)
    return path


class Certificates:
    """A throw-away authority, its certificate for 127.0.0.1, and a system store that trusts it."""

    def __init__(self, directory: Path) -> None:
        self.ca, self.leaf, self.key = (directory / f"{n}.pem" for n in ("ca", "leaf", "key"))
        self.store = directory / "store"
        ca_key = directory / "ca-key.pem"
        new = ["openssl", "req", "-x509", "-nodes", "-days", "7", "-newkey", "ec"]
        new += ["-pkeyopt", "ec_paramgen_curve:P-256"]
        run(*new, "-subj", "/CN=bench authority", "-keyout", ca_key, "-out", self.ca)
        new += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
        new += ["-subj", "/CN=bench server", "-CA", str(self.ca), "-CAkey", str(ca_key)]
        run(*new, "-keyout", self.key, "-out", self.leaf)

        bundle = "ca-certificates.crt"
        shutil.copytree(SYSTEM_STORE, self.store, True, shutil.ignore_patterns(bundle, "java"))
        subject_hash = run("openssl", "x509", "-hash", "-noout", "-in", self.ca).strip()
        shutil.copy(self.ca, self.store / f"{subject_hash}.0")
        (self.store / bundle).write_bytes(
            (SYSTEM_STORE / bundle).read_bytes() + self.ca.read_bytes()
        )
