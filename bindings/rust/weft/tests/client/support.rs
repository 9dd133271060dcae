//! Executors, streams and scratch files.

use std::future::Future;
use std::path::PathBuf;
use std::pin::{pin, Pin};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};
use weft::{Body, Bytes, Client, ClientBuilder};

pub type Outcome = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Runs each async test under a minimal executor, and under both kinds of tokio runtime.
#[macro_export]
macro_rules! on_every_executor {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use $crate::support::*;

            #[test]
            fn minimal() -> Outcome {
                block_on(super::$name())
            }

            #[test]
            fn tokio_one_thread() -> Outcome {
                on_tokio(&one_thread(), super::$name())
            }

            #[test]
            fn tokio_two_threads() -> Outcome {
                let mut builder = tokio::runtime::Builder::new_multi_thread();
                on_tokio(&builder.worker_threads(2).enable_all().build()?, super::$name())
            }
        }
    )*};
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct Wakeup(std::sync::mpsc::Sender<()>);
    impl Wake for Wakeup {
        fn wake(self: Arc<Self>) {
            let _ = self.0.send(());
        }
    }
    let (sender, wakeups) = std::sync::mpsc::channel();
    let (waker, mut future) = (Waker::from(Arc::new(Wakeup(sender))), pin!(future));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => wakeups.recv_timeout(PATIENCE).expect("a wake-up"),
        }
    }
}

pub fn one_thread() -> tokio::runtime::Runtime {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_all().build().unwrap()
}

/// Spawns it, which also proves that it is `Send`.
pub fn on_tokio<T: Send + 'static>(
    runtime: &tokio::runtime::Runtime,
    future: impl Future<Output = T> + Send + 'static,
) -> T {
    let task = runtime.spawn(future);
    let result = runtime.block_on(async { tokio::time::timeout(PATIENCE, task).await });
    result.expect("an end").expect("no panic")
}

/// Polls `background`, which must not finish, until `future` has.
pub async fn beside<T>(
    background: &mut (impl Future + Unpin),
    future: impl Future<Output = T>,
) -> T {
    let mut future = pin!(future);
    std::future::poll_fn(|context| {
        assert!(Pin::new(&mut *background).poll(context).is_pending());
        future.as_mut().poll(context)
    })
    .await
}

pub async fn join_all<F: Future>(futures: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let mut slots: Vec<_> = futures.into_iter().map(|f| (Box::pin(f), None)).collect();
    std::future::poll_fn(|context| {
        for (future, output) in slots.iter_mut().filter(|slot| slot.1.is_none()) {
            if let Poll::Ready(value) = future.as_mut().poll(context) {
                *output = Some(value);
            }
        }
        match slots.iter().all(|slot| slot.1.is_some()) {
            true => Poll::Ready(slots.drain(..).filter_map(|slot| slot.1).collect()),
            false => Poll::Pending,
        }
    })
    .await
}

pub fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Unwinds as `panic!` does, but without the panic hook's message and backtrace.
pub fn panic_quietly(message: &'static str) -> ! {
    std::panic::resume_unwind(Box::new(message))
}

pub fn builder() -> ClientBuilder {
    Client::builder().proxy("direct")
}

pub fn client() -> Client {
    builder().build().unwrap()
}

/// What fails a GET of `url` by a client with these settings.
pub fn failure(builder: ClientBuilder, url: &str) -> weft::ErrorKind {
    let client = builder.build().unwrap();
    client.get(url).execute().unwrap_err().kind()
}

/// The answer to such a GET, whose body has been read.
pub fn fetch(builder: ClientBuilder, url: &str) -> weft::Result<weft::Head> {
    let (head, mut body) = builder.build()?.get(url).execute()?.into_parts();
    body.blocking_bytes().map(|_| head)
}

pub type Piece = std::io::Result<Bytes>;

struct Polling<F>(F);

impl<F: FnMut(&mut Context<'_>) -> Poll<Option<Piece>> + Unpin> futures_core::Stream
    for Polling<F>
{
    type Item = Piece;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Piece>> {
        self.0(context)
    }
}

pub fn stream(mut pieces: impl Iterator<Item = Piece> + Send + Unpin + 'static) -> Body {
    Body::from_stream(Polling(move |_: &mut Context<'_>| {
        Poll::Ready(pieces.next())
    }))
}

pub fn words(words: &'static [&'static str]) -> Body {
    stream(words.iter().map(|word| Ok(Bytes::from(*word))))
}

pub fn channel() -> (mpsc::UnboundedSender<Piece>, Body) {
    let (sender, mut pieces) = mpsc::unbounded_channel();
    let stream = Polling(move |context: &mut Context<'_>| pieces.poll_recv(context));
    (sender, Body::from_stream(stream))
}

/// The receiver ends when the sender is dropped.
pub fn witness() -> (oneshot::Sender<()>, oneshot::Receiver<()>) {
    oneshot::channel::<()>()
}

/// Bytes in which a lost or repeated piece shows.
pub fn pattern(length: usize) -> Vec<u8> {
    let period: Vec<u8> = (0..251).collect();
    let mut bytes = period.repeat(length / 251 + 1);
    bytes.truncate(length);
    bytes
}

pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Scratch {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Relaxed));
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&path).unwrap();
        Scratch(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}
