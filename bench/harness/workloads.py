"""What is measured, against whom, and the targets."""

from dataclasses import dataclass, field, replace

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30


@dataclass(frozen=True)
class Job:
    """What a driver is asked to do. README.md describes the fields that it is told of."""

    server: str
    mode: str = "async"
    http: int = 2
    concurrency: int = 1
    calls: int = 0  # 0: as many as fill the time of a run.
    warmup: int = 0
    paths: int = 1000
    resource: str = "small"
    expect: int = KIB
    post: int = 0  # The size of a request body from memory,
    upload: int = 0  # or from a file.
    tier: str = ""  # Of the cache; empty for none.
    burst: int = 0  # WebSocket messages that a call sends and gets back.
    cold: bool = False  # A process per call, on the system's trust store.
    feature: str = ""  # One that weft's driver can turn on,
    size: int = 0  # and how much of it.
    beside: str = ""  # The resource of h2o's that the feature fetches meanwhile.

    @property
    def limit(self) -> int:
        return min(self.concurrency, 100)

    @property
    def reconnects(self) -> bool:
        return self.server.startswith("nginx-")

    @property
    def megabytes(self) -> float:
        """The size of a bulk call, whose costs are given by the megabyte; otherwise 0."""
        size = max(self.expect, self.upload)
        return size / 1e6 if size >= MIB else 0


@dataclass(frozen=True)
class Target:
    """`subject` should beat the best of `peers` by the factor `ratio`. None only compares."""

    metric: str
    ratio: float | None
    peers: tuple[str, ...]
    subject: str = "weft"


@dataclass(frozen=True)
class Row:
    key: str  # The workload, then a slash and a variant where it has several.
    what: str
    job: Job
    targets: tuple[Target, ...]
    floor: bool = True
    resized: dict[str, Job] = field(default_factory=dict)  # weft again, at other sizes.
    headline: bool = False  # Among variants, the one whose metrics go by their plain names.

    @property
    def workload(self) -> str:
        return self.key.partition("/")[0]

    @property
    def entrants(self) -> list[str]:
        names = [target.subject for target in self.targets]
        names += [peer for target in self.targets for peer in target.peers]
        names += ["weft", *self.resized] if self.resized else []
        return list(dict.fromkeys(names + ["h2load"] * self.floor))


PEERS = ("libcurl", "reqwest", "net/http", "okhttp")
SAME_OPENSSL = ("libcurl-system", "reqwest-openssl")
NATIVE = {"weft-go": "net/http", "weft-rust": "reqwest", "weft-lua": "lua-curl"}

MULTIPLEXED = Job("canned", concurrency=100, warmup=1000)
POOLED = Job("canned", http=1, concurrency=32, warmup=1000)
SERIAL = Job("nginx", "blocking", warmup=200)
BULK = Job("h2o", "blocking", calls=1)
QUARTER_GIB = replace(BULK, resource="256m", expect=256 * MIB)
CACHED = replace(SERIAL, server="h2o", resource="fresh", paths=100)
BURST = Job("canned", concurrency=10_000, calls=10_000, warmup=1)


def _bindings(metric: str, ratio: float | None) -> tuple[Target, ...]:
    return tuple(Target(metric, ratio, (peer,), binding) for binding, peer in NATIVE.items())


def _serial(http: int) -> Row:
    return Row(
        f"h{http}-serial",
        "one blocking call after another",
        replace(SERIAL, http=http),
        (Target("p50", 1.15, PEERS), *_bindings("p50", 1)),
    )


def _websocket(variant: str, what: str, size: int, burst: int) -> Row:
    job = Job("echo", "blocking", http=1, warmup=20, expect=size * burst, post=size, burst=burst)
    targets = tuple(
        Target("cpu", 1, (peer,), "weft-websocket") for peer in ("okhttp", "tungstenite")
    )
    return Row(f"websocket/{variant}", what, job, targets, floor=False)


def _bulk(key: str, what: str, job: Job, quarter: Job) -> Row:
    targets = (
        Target("cpu", 1, SAME_OPENSSL),
        Target("cpu", None, PEERS),
        Target("memory", 0.9, ("weft-quarter",)),
    )
    return Row(key, what, job, targets, resized={"weft-quarter": quarter})


def _download(http: int) -> Row:
    job = replace(BULK, http=http, resource="1g", expect=GIB)
    return _bulk(f"download/h{http}", "1 GiB", job, replace(QUARTER_GIB, http=http))


def _upload(http: int) -> Row:
    job = replace(BULK, server="canned", http=http, upload=256 * MIB)
    return _bulk(f"upload/h{http}", "256 MiB from a file", job, replace(job, upload=64 * MIB))


def _cache_hit(tier: str, ratio: float) -> Row:
    return Row(
        f"cache-hit/{tier}",
        f"1 KiB, fresh, from weft's {tier} tier and from OkHttp's disk",
        replace(CACHED, tier=tier),
        (Target("cpu", ratio, ("okhttp",)),),
        floor=False,
    )


def _cache_of(entries: int) -> Job:
    """Every entry is read once, so that none is found in SQLite's own cache."""
    return replace(CACHED, tier="disk", paths=entries, warmup=entries, calls=max(entries, 20_000))


def _features(interface: str, mode: str, concurrency: int) -> Row:
    plain = Job("h2o", mode, concurrency=concurrency, warmup=200)
    sizes = {"headers": (9, 90), "cookies": (30, 3000), "interceptors": (1, 5)}
    jobs = {
        f"{feature} {size}": replace(plain, feature=feature, size=size)
        for feature, both in sizes.items()
        for size in both
    }
    jobs["listener"] = replace(plain, feature="listener")
    if mode == "async":
        jobs["queue interceptors 5"] = replace(plain, feature="queue-interceptors", size=5)
        jobs["queue listener"] = replace(plain, feature="queue-listener")
    for hops in (1, 10):
        jobs[f"redirects {hops}"] = replace(plain, resource=f"redirect-{hops}")
    for coding in ("br", "zstd"):
        jobs[f"{coding} 100 KiB"] = replace(plain, resource=coding, expect=100 * KIB, calls=1000)
    jobs["full cache"] = replace(
        plain, resource="fresh", feature="full-cache", size=1000, paths=10**6, calls=5000
    )
    for size in (16, 4096):
        jobs[f"64 KiB in writes of {size}"] = replace(
            plain, server="canned", feature="pieces", size=size, warmup=10, calls=200
        )
    what = f"weft alone, plain and then with each feature, {concurrency} in flight"
    return Row(f"features/{interface}", what, plain, (), floor=False, resized=jobs)


def _hosts(count: int) -> Job:
    return Job("h2o", "blocking", feature="hosts", size=count, warmup=count)


def _reconnect(variant: str, what: str) -> Row:
    return Row(
        f"reconnect/{variant}",
        f"a new TLS connection per call, {what}",
        replace(SERIAL, server=f"nginx-{variant}", http=1, warmup=20),
        (Target("cpu", 1, ("libcurl", *SAME_OPENSSL)), Target("cpu", None, PEERS)),
        floor=False,
    )


ROWS = (
    Row(
        "h2-get/canned",
        "1 KiB, 100 in flight, one connection",
        MULTIPLEXED,
        (
            Target("cpu", 2, PEERS),
            Target("rate", 2, PEERS),
            Target("cpu", 2, ("net/http",), "weft-go"),
            Target("cpu", 1.5, ("reqwest",), "weft-rust"),
            # lua-curl cannot multiplex, and no binding costs less than libcurl does from C.
            Target("cpu", 2, ("libcurl",), "weft-lua"),
        ),
        headline=True,
    ),
    Row(
        "h2-get/h2o",
        "the same from a real server",
        replace(MULTIPLEXED, server="h2o"),
        (Target("cpu", 2, PEERS), Target("rate", None, PEERS)),
    ),
    Row(
        "h2-get/100k",
        "the same with bodies of 100 KiB",
        replace(MULTIPLEXED, server="h2o", resource="100k", expect=100 * KIB, warmup=200),
        (
            Target("cpu", None, ("libcurl", "reqwest", "net/http")),
            Target("cpu", None, ("net/http",), "weft-go"),
            Target("cpu", None, ("reqwest",), "weft-rust"),
            Target("cpu", None, ("libcurl",), "weft-lua"),
        ),
        floor=False,
    ),
    Row(
        "h2-get/cli",
        "the command with -Z --parallel-max 100 over 20,000 URLs",
        Job("h2o", concurrency=100, calls=20_000, paths=20_000),
        (Target("cpu", 4, ("curl",), "weft-cli"),),
        floor=False,
        headline=True,
    ),
    Row(
        "h2-post",
        "1 KiB each way, 100 in flight, one connection",
        replace(MULTIPLEXED, post=KIB),
        (Target("cpu", 2, PEERS),),
    ),
    Row(
        "h2-threads",
        "64 blocking threads on one client (goroutines for net/http)",
        replace(MULTIPLEXED, mode="blocking", concurrency=64),
        (Target("cpu", 2, ("libcurl", "reqwest", "okhttp")), Target("cpu", None, ("net/http",))),
    ),
    Row(
        "h2-enqueue",
        "callbacks on the executor, 100 in flight",
        replace(MULTIPLEXED, mode="callback"),
        (Target("cpu", 4, ("okhttp",)),),
        floor=False,
    ),
    _serial(2),
    _serial(1),
    Row(
        "h1-pool/canned",
        "1 KiB, 32 connections",
        POOLED,
        (Target("cpu", 1.25, PEERS),),
        headline=True,
    ),
    Row(
        "h1-pool/h2o",
        "the same from a real server",
        replace(POOLED, server="h2o"),
        (Target("cpu", 1.25, PEERS),),
    ),
    _download(2),
    _download(1),
    Row("download/bindings", "256 MiB", QUARTER_GIB, _bindings("cpu", None), floor=False),
    _upload(2),
    _upload(1),
    Row(
        "far",
        "256 MiB through a relay that adds 50 ms to the round trip",
        replace(QUARTER_GIB, server="relay"),
        (Target("rate", 1, PEERS),),
    ),
    Row(
        "gzip",
        "64 MiB of JSON",
        replace(BULK, resource="gzip", expect=64 * MIB, warmup=1),
        (Target("rate", 2, ("libcurl",)), Target("rate", 1, PEERS)),
        floor=False,
    ),
    Row(
        "burst",
        "10,000 calls queued at once",
        BURST,
        (
            Target("rate", 2, PEERS),
            Target("memory", 2, PEERS),
            Target("rate", 1, ("weft",), "weft-tenfold"),
            Target("memory", 0.1, ("weft",), "weft-tenfold"),
        ),
        resized={"weft-tenfold": replace(BURST, concurrency=100_000, calls=100_000)},
    ),
    _cache_hit("memory", 10),
    _cache_hit("disk", 1.5),
    Row(
        "cache-hit/entries",
        "from the disk tier, with 1,000 entries and with 100,000",
        _cache_of(1000),
        (Target("cpu", None, ("weft",), "weft-hundredfold"),),
        floor=False,
        resized={"weft-hundredfold": _cache_of(100_000)},
    ),
    Row(
        "cold",
        "process start to first response, on the system's trust store",
        Job("nginx", "blocking", calls=1, cold=True),
        (Target("p50", 1, ("libcurl",)), Target("p50", 1 / 1.3, PEERS)),
        floor=False,
    ),
    _reconnect("full", "without resumption"),
    _reconnect("resumed", "with resumption on offer"),
    _websocket("small", "a message of 128 bytes and its echo", 128, 1),
    _websocket("burst", "100 messages of 128 bytes, then their echoes", 128, 100),
    _websocket("large", "a message of 1 MiB and its echo", MIB, 1),
    _features("queue", "async", 100),
    _features("execute", "blocking", 8),
    _features("enqueue", "callback", 100),
    Row(
        "features/hosts",
        "weft alone, calling 1, 100 and 1,000 hosts in turn",
        _hosts(1),
        (),
        floor=False,
        resized={f"hosts {count}": _hosts(count) for count in (100, 1000)},
    ),
    Row(
        "features/beside",
        "weft alone, one call after another while a second thread keeps the client busy",
        SERIAL,
        (),
        floor=False,
        resized={
            "beside a download": replace(SERIAL, feature="beside-download", beside="1g"),
            "beside another client's": replace(
                SERIAL, feature="beside-download-apart", beside="1g"
            ),
            "beside handshakes": replace(SERIAL, feature="beside-handshakes", beside="small"),
        },
    ),
)
