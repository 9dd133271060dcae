//! Who polls an engine's queue: a task on tokio's reactor where that will do, or else one thread.

use crate::engine::{lock, Queue, Table, Turn};
use crate::error::{Error, ErrorKind, Result};
use std::sync::{Arc, MutexGuard};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Driver {
    #[default]
    Nobody,
    /// Serves that runtime alone, since it may be idle while anyone else waits.
    #[cfg(feature = "tokio")]
    Tokio(tokio::runtime::Id),
    /// Serves everyone, until the engine is dropped.
    Thread,
}

impl Driver {
    /// Sees that the current task's event will be delivered.
    pub fn ensure(queue: &Arc<Queue>, table: MutexGuard<'_, Table>) -> Result<()> {
        #[cfg(feature = "tokio")]
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let wanted = Driver::Tokio(runtime.id());
            if table.driver == wanted {
                return Ok(());
            }
            if table.driver == Driver::Nobody {
                { table }.driver = wanted;
                runtime.spawn(reactor::Tenure::new(queue, wanted).drive());
                return Ok(());
            }
        }
        start_thread(queue, table)
    }

    /// Sees that events will be delivered whatever the current thread does next.
    pub fn ensure_thread(queue: &Arc<Queue>) -> Result<()> {
        start_thread(queue, lock(&queue.table))
    }
}

fn start_thread(queue: &Arc<Queue>, mut table: MutexGuard<'_, Table>) -> Result<()> {
    if table.driver != Driver::Thread {
        let queue = queue.clone();
        let pump = move || {
            let mut wakers = Vec::new();
            while !matches!(queue.turn(-1, &mut wakers), Turn::Stopped) {}
        };
        let thread = std::thread::Builder::new().name("weft-pump".into());
        let started = thread.spawn(pump);
        started.map_err(|error| Error::wrap(ErrorKind::System, error))?;
        table.driver = Driver::Thread;
    }
    Ok(())
}

#[cfg(feature = "tokio")]
mod reactor {
    use super::*;
    use tokio::io::{unix::AsyncFd, Interest};

    /// A runtime's time as the driver, which ends when its task does.
    pub struct Tenure {
        queue: Arc<Queue>,
        driver: Driver,
        registered: bool,
    }

    impl Tenure {
        pub fn new(queue: &Arc<Queue>, driver: Driver) -> Tenure {
            Tenure {
                queue: queue.clone(),
                driver,
                registered: false,
            }
        }

        pub async fn drive(mut self) -> Option<()> {
            // SAFETY: the queue is live, and keeps its descriptor open. `self` outlasts this local.
            let fd = unsafe {
                let fd = crate::sys::weft_queue_fd(self.queue.raw.ptr());
                AsyncFd::register_with_interest((fd >= 0).then_some(fd)?, Interest::READABLE)
                    .ok()?
            };
            self.registered = true;
            let mut wakers = Vec::new();
            while lock(&self.queue.table).driver == self.driver {
                match self.queue.turn(0, &mut wakers) {
                    Turn::Drained => fd.readable().await.ok()?.clear_ready(),
                    Turn::More => tokio::task::yield_now().await,
                    Turn::Stopped => break,
                }
            }
            None
        }
    }

    impl Drop for Tenure {
        fn drop(&mut self) {
            let mut table = lock(&self.queue.table);
            if table.driver != self.driver {
                return;
            }
            table.driver = Driver::Nobody;
            drop(table);
            // A runtime that has shut down, or has no I/O driver, must not be asked again.
            if !self.registered {
                let _ = Driver::ensure_thread(&self.queue);
            }
            self.queue.wake_all();
        }
    }
}
