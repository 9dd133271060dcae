//! Running the user's futures: on tokio if the call was made there, or else on the pump thread.

use crate::driver::Driver;
use crate::engine::{lock, Engine, Queue, Registration};
use crate::error::{Error, ErrorKind, Result};
use std::future::{poll_fn, Future};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::pin::{pin, Pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::Thread;

pub type Job = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Turns a panic into an error, so that it neither crosses the ABI nor ends the driver.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let text = formatted.or(panic.downcast_ref().copied());
        let text = text.unwrap_or("no message");
        Error::new(ErrorKind::Hook, format!("panicked: {text}"))
    })
}

pub async fn catch_async<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut work = pin!(work);
    poll_fn(|context| catch(|| work.as_mut().poll(context))?).await
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    let mut future = pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => std::thread::park(),
        }
    }
}

/// Where futures run. The default is the pump thread.
#[derive(Clone, Default)]
pub struct Runtime(#[cfg(feature = "tokio")] Option<tokio::runtime::Handle>);

impl Runtime {
    pub fn current() -> Runtime {
        Runtime(
            #[cfg(feature = "tokio")]
            tokio::runtime::Handle::try_current().ok(),
        )
    }

    /// A job that cannot start is dropped, which fails the chain or body that it holds.
    pub fn spawn(&self, engine: &Arc<Engine>, job: Job) {
        #[cfg(feature = "tokio")]
        if let Some(runtime) = &self.0 {
            runtime.spawn(job);
            return;
        }
        if Driver::ensure_thread(&engine.queue).is_ok() {
            spawn_on_pump(engine, job);
        }
    }
}

/// Wakes a job by posting its tag.
struct Bell {
    queue: Weak<Queue>,
    tag: u64,
    rung: AtomicBool,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        if !self.rung.swap(true, Ordering::AcqRel) {
            self.queue.upgrade().inspect(|queue| queue.post(self.tag));
        }
    }
}

struct Running {
    job: Job,
    bell: Arc<Bell>,
    _registration: Registration,
}

fn spawn_on_pump(engine: &Arc<Engine>, job: Job) {
    let state = Arc::new(Mutex::new(None::<Running>));
    let shared = state.clone();
    let step = move |_| {
        let mut state = lock(&shared);
        let Some(running) = &mut *state else { return };
        running.bell.rung.swap(false, Ordering::AcqRel);
        let waker = Waker::from(running.bell.clone());
        let polled = catch(|| running.job.as_mut().poll(&mut Context::from_waker(&waker)));
        if !matches!(polled, Ok(Poll::Pending)) {
            let _ = catch(|| *state = None);
        }
    };
    let registration = Registration::new(engine, Arc::new(step));
    let bell = Arc::new(Bell {
        queue: Arc::downgrade(&engine.queue),
        tag: registration.tag,
        rung: AtomicBool::new(false),
    });
    *lock(&state) = Some(Running {
        job,
        bell: bell.clone(),
        _registration: registration,
    });
    bell.wake();
}
