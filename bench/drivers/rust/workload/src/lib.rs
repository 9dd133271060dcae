//! What the Rust drivers share: the command line, the requests to make, the checks and the report.
//! bench/README.md describes the protocol. Any failure ends the process.

use std::collections::HashMap;
use std::future::Future;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub const HEADERS: [(&str, &str); 3] = [
    ("accept", "application/json"),
    ("authorization", "Bearer 6f1c0b9e4d7a42c8b35e90f1a7d2c4e8"),
    ("user-agent", "inventory-sync/2.4 (linux; x86_64)"),
];
pub const BODY_TYPE: &str = "application/octet-stream";
pub const READ_SIZE: usize = 256 * 1024;

pub struct Options {
    pub blocking: bool,
    pub url: String,
    pub ca: Option<String>,
    pub post: Option<&'static [u8]>,
    pub upload: Option<String>,
    pub calls: usize,
    pub warmup: usize,
    pub concurrency: usize,
    pub limit: usize,
    pub paths: usize,
    pub expect: usize,
    pub http: usize,
    pub gzip: bool,
    pub burst: Option<usize>,
    /// Every argument, for those that only one driver knows.
    pub arguments: HashMap<String, String>,
}

/// What a driver saw of one response.
pub struct Reply {
    pub status: u16,
    /// The major version.
    pub http: usize,
    pub has_content_type: bool,
    pub bytes: usize,
}

impl Options {
    pub fn parse() -> &'static Options {
        let arguments: HashMap<String, String> = std::env::args()
            .skip(1)
            .map(|argument| {
                let (key, value) = argument.split_once('=').expect("arguments are KEY=VALUE");
                (key.to_owned(), value.to_owned())
            })
            .collect();
        let text = |key: &str| arguments.get(key).cloned();
        let required = |key: &str| text(key).unwrap_or_else(|| panic!("{key}= is missing"));
        let number = |key: &str| required(key).parse::<usize>().expect(key);
        Box::leak(Box::new(Options {
            blocking: required("mode") == "blocking",
            url: required("url"),
            ca: text("ca"),
            post: text("post").map(|path| &*std::fs::read(path).expect("post").leak()),
            upload: text("upload"),
            calls: number("calls"),
            warmup: number("warmup"),
            concurrency: number("concurrency"),
            limit: number("limit"),
            paths: number("paths"),
            expect: number("expect"),
            http: number("http"),
            gzip: number("gzip") != 0,
            burst: text("burst").map(|_| number("burst")),
            arguments,
        }))
    }
}

/// The warm-up, or the measured calls.
struct Batch {
    options: &'static Options,
    begun: AtomicUsize,
    /// The bits of each call's seconds, as an `f32`.
    latencies: Vec<AtomicU32>,
}

impl Batch {
    fn new(options: &'static Options, calls: usize) -> &'static Batch {
        Box::leak(Box::new(Batch {
            options,
            begun: AtomicUsize::new(0),
            latencies: (0..calls).map(|_| AtomicU32::new(0)).collect(),
        }))
    }

    fn concurrency(&self) -> usize {
        self.options.concurrency.min(self.latencies.len())
    }

    fn begin(&self) -> Option<(usize, Instant, String)> {
        let index = self.begun.fetch_add(1, Relaxed);
        let url = || match self.options.burst {
            // A WebSocket's call has no URL of its own.
            Some(_) => String::new(),
            None => format!("{}{}", self.options.url, index % self.options.paths),
        };
        (index < self.latencies.len()).then(|| (index, Instant::now(), url()))
    }

    fn finish(&self, index: usize, started: Instant, reply: Reply) {
        assert_eq!(
            (
                reply.status,
                reply.http,
                reply.has_content_type,
                reply.bytes
            ),
            (200, self.options.http, true, self.options.expect),
            "wrong status, protocol, content type or size"
        );
        self.latencies[index].store(started.elapsed().as_secs_f32().to_bits(), Relaxed);
    }
}

/// Measures `fetch(url)` from one thread per concurrent call.
pub fn measure_threads(
    options: &'static Options,
    version: &str,
    fetch: impl Fn(String) -> Reply + Sync,
) -> ! {
    measure(options, version, |batch| {
        let work = || {
            while let Some((index, started, url)) = batch.begin() {
                batch.finish(index, started, fetch(url));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..batch.concurrency() {
                scope.spawn(work);
            }
            work();
        });
    })
}

/// Measures `fetch(client, url)` from one task per concurrent call, on a single-threaded tokio
/// runtime. `connect` makes the client inside that runtime.
pub fn measure_tasks<Client: Sync + 'static, Fetch: Future<Output = Reply> + Send + 'static>(
    options: &'static Options,
    version: &str,
    connect: impl FnOnce() -> Client,
    fetch: impl Fn(&'static Client, String) -> Fetch + Copy + Send + 'static,
) -> ! {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().build().expect("a runtime");
    let client: &Client = Box::leak(Box::new(runtime.block_on(async { connect() })));
    measure(options, version, |batch| {
        let work = move || async move {
            while let Some((index, started, url)) = batch.begin() {
                let reply = fetch(client, url);
                batch.finish(index, started, reply.await);
            }
        };
        runtime.block_on(async {
            let spawn = |_| tokio::spawn(work());
            for task in (0..batch.concurrency()).map(spawn).collect::<Vec<_>>() {
                task.await.expect("a call failed");
            }
        });
    })
}

fn cpu_seconds() -> f64 {
    let mut now = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `now` is a valid timespec for the whole call.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 + now.tv_nsec as f64 * 1e-9
}

fn peak_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    rest.split_whitespace().next()?.parse().ok()
}

fn measure(options: &'static Options, version: &str, run: impl Fn(&'static Batch)) -> ! {
    run(Batch::new(options, options.warmup));

    let batch = Batch::new(options, options.calls);
    let (cpu, started) = (cpu_seconds(), Instant::now());
    run(batch);
    let (wall, cpu) = (started.elapsed().as_secs_f64(), cpu_seconds() - cpu);
    let peak = peak_kib().expect("the peak memory");

    let seconds = |bits: &AtomicU32| f32::from_bits(bits.load(Relaxed));
    let mut latencies: Vec<f32> = batch.latencies.iter().map(seconds).collect();
    latencies.sort_by(f32::total_cmp);
    let [p50, p99] = [50, 99].map(|percent| latencies[options.calls * percent / 100]);
    println!(
        r#"{{"wall":{wall},"cpu":{cpu},"p50":{p50},"p99":{p99},"peak_kib":{peak},"version":"{version}"}}"#
    );
    // SAFETY: nothing is left to flush. Exit handlers are skipped, because `cold` times the whole
    // process.
    unsafe { libc::_exit(0) }
}
