//! What a root client and those derived from it share: the event queue, and who waits for each tag.

use crate::abi::{Handle, Release};
use crate::driver::Driver;
use crate::error::{create, Result};
use crate::sys;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

const BATCH: usize = 128;

/// Only wakes the driver. Other tags are a slot's generation, from 1, above its index.
const NOBODY: u64 = 0;

/// No code of the user's runs under this crate's locks, or none that could leave their data torn.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An event, with its handle.
pub struct Event(sys::weft_event);

// SAFETY: an event's handle may be used and released on any thread.
unsafe impl Send for Event {}

impl Event {
    pub fn kind(&self) -> sys::weft_event_kind {
        self.0.kind
    }

    /// # Safety
    /// `T` is the type that the header gives for the event's kind.
    pub unsafe fn into_handle<T: Release>(self) -> Handle<T> {
        // SAFETY: the event owned the handle, and is not dropped.
        unsafe { Handle::adopt(std::mem::ManuallyDrop::new(self).0.handle.cast()) }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event came from a poll, and is released once.
        unsafe { sys::weft_event_release(&mut self.0) }
    }
}

pub type Handler = Arc<dyn Fn(Event) + Send + Sync>;

enum Slot {
    Empty,
    Waiting(Waker),
    Arrived(Event),
    /// Takes every event with its tag.
    Handled(Handler),
}

/// Whatever leaves a slot is dropped, woken or run after the table is unlocked.
#[derive(Default)]
pub struct Table {
    slots: Vec<(u32, Slot)>,
    free: Vec<u32>,
    stopped: bool,
    pub driver: Driver,
}

impl Table {
    fn insert(&mut self, slot: Slot) -> u64 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push((1, Slot::Empty));
            (self.slots.len() - 1) as u32
        });
        let entry = &mut self.slots[index as usize];
        entry.1 = slot;
        u64::from(entry.0) << 32 | u64::from(index)
    }

    fn find(&mut self, tag: u64) -> Option<&mut Slot> {
        let (generation, slot) = self.slots.get_mut(tag as u32 as usize)?;
        (u64::from(*generation) == tag >> 32).then_some(slot)
    }

    fn remove(&mut self, tag: u64) -> Slot {
        let (generation, slot) = &mut self.slots[tag as u32 as usize];
        *generation = generation.checked_add(1).unwrap_or(1);
        self.free.push(tag as u32);
        std::mem::replace(slot, Slot::Empty)
    }
}

/// The part of an engine that its drivers keep alive.
pub struct Queue {
    pub raw: Handle<sys::weft_queue>,
    pub table: Mutex<Table>,
}

pub enum Turn {
    Drained,
    More,
    Stopped,
}

impl Queue {
    /// Does the network's work and hands out one batch of events. `wakers` is scratch space.
    pub fn turn(&self, timeout: i64, wakers: &mut Vec<Waker>) -> Turn {
        let mut batch = [MaybeUninit::<sys::weft_event>::uninit(); BATCH];
        let events = batch.as_mut_ptr().cast();
        // SAFETY: the queue is live, and `batch` has room for that many events.
        let count = unsafe { sys::weft_queue_poll(self.raw.ptr(), events, BATCH as u32, timeout) };
        let (count, mut turn) = match usize::try_from(count) {
            Ok(BATCH) => (BATCH, Turn::More),
            Ok(count) => (count, Turn::Drained),
            Err(_) => (0, Turn::Stopped),
        };
        let mut others = Vec::new();
        let mut table = lock(&self.table);
        for event in &batch[..count] {
            // SAFETY: the poll filled in `count` events.
            let event = Event(unsafe { event.assume_init() });
            match table.find(event.0.tag) {
                Some(Slot::Handled(handler)) => others.push((Some(handler.clone()), event)),
                Some(slot) => {
                    if let Slot::Waiting(waker) = std::mem::replace(slot, Slot::Arrived(event)) {
                        wakers.push(waker);
                    }
                }
                None => others.push((None, event)),
            }
        }
        if table.stopped {
            turn = Turn::Stopped;
        }
        drop(table);
        if let Turn::Stopped = turn {
            // There are two drivers for a while after the thread takes over from a runtime.
            self.post(NOBODY);
        }
        wakers.drain(..).for_each(Waker::wake);
        for (handler, event) in others {
            if let Some(handler) = handler {
                handler(event);
            }
        }
        turn
    }

    pub fn post(&self, tag: u64) {
        // SAFETY: the queue is live.
        unsafe { sys::weft_queue_post(self.raw.ptr(), tag) };
    }

    /// Makes every waiting task poll again, and so find a new driver.
    #[cfg(feature = "tokio")]
    pub fn wake_all(&self) {
        let waker = |(_, slot): &(u32, Slot)| match slot {
            Slot::Waiting(waker) => Some(waker.clone()),
            _ => None,
        };
        let wakers: Vec<Waker> = lock(&self.table).slots.iter().filter_map(waker).collect();
        wakers.into_iter().for_each(Waker::wake);
    }
}

/// Held by everything that may need the queue to be driven. The drivers stop when it is dropped.
pub struct Engine {
    /// A client with the defaults. Even the first real one derives from it, as queue hooks require.
    pub root: Handle<sys::weft_client>,
    pub queue: Arc<Queue>,
}

impl Engine {
    pub fn new() -> Result<Arc<Engine>> {
        // SAFETY: both functions give a handle that we own, and the client is live for the second.
        let (root, raw) = unsafe {
            let root = create(|out, _| sys::weft_client_new(out))?;
            let queue = create(|out, _| sys::weft_queue_new(root.ptr(), out))?;
            (root, queue)
        };
        let table = Mutex::default();
        let queue = Arc::new(Queue { raw, table });
        Ok(Arc::new(Engine { root, queue }))
    }

    fn forget(&self, tag: u64) {
        let slot = lock(&self.queue.table).remove(tag);
        drop(slot);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        lock(&self.queue.table).stopped = true;
        self.queue.post(NOBODY);
    }
}

/// A handler's place in the table.
pub struct Registration {
    engine: Arc<Engine>,
    pub tag: u64,
}

impl Registration {
    pub fn new(engine: &Arc<Engine>, handler: Handler) -> Registration {
        let tag = lock(&engine.queue.table).insert(Slot::Handled(handler));
        let engine = engine.clone();
        Registration { engine, tag }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.engine.forget(self.tag);
    }
}

/// One task's wait for one event at a time.
pub struct Waiter {
    pub engine: Arc<Engine>,
    tag: Option<u64>,
}

impl Waiter {
    pub fn new(engine: Arc<Engine>) -> Waiter {
        Waiter { engine, tag: None }
    }

    pub fn is_armed(&self) -> bool {
        self.tag.is_some()
    }

    /// Gives `start` a queue and a tag, on which one event must follow if it returns `WEFT_AGAIN`.
    pub fn arm(
        &mut self,
        start: impl FnOnce(*mut sys::weft_queue, u64) -> sys::weft_status,
    ) -> sys::weft_status {
        let tag = lock(&self.engine.queue.table).insert(Slot::Empty);
        let status = start(self.engine.queue.raw.ptr(), tag);
        match status {
            sys::WEFT_AGAIN => self.tag = Some(tag),
            _ => self.engine.forget(tag),
        }
        status
    }

    /// The event for which it was armed.
    pub fn poll_event(&mut self, waker: &Waker) -> Poll<Result<Event>> {
        let tag = self.tag.expect("an armed waiter");
        let queue = &self.engine.queue;
        let mut table = lock(&queue.table);
        let slot = table.find(tag).expect("the waiter's own slot");
        let replaced = match slot {
            Slot::Arrived(_) => Slot::Empty,
            _ => Slot::Waiting(waker.clone()),
        };
        let previous = std::mem::replace(slot, replaced);
        if let Slot::Arrived(event) = previous {
            table.remove(tag);
            self.tag = None;
            return Poll::Ready(Ok(event));
        }
        Driver::ensure(queue, table)?;
        Poll::Pending
    }

    /// Repeats one of the `_try_` functions, after each of its events, until it has a result.
    pub fn poll(
        &mut self,
        waker: &Waker,
        mut attempt: impl FnMut(*mut sys::weft_queue, u64) -> sys::weft_status,
    ) -> Poll<sys::weft_status> {
        loop {
            if self.is_armed() {
                if let Err(error) = std::task::ready!(self.poll_event(waker)) {
                    return Poll::Ready(error.kind() as sys::weft_status);
                }
            }
            match self.arm(&mut attempt) {
                sys::WEFT_AGAIN => {}
                status => return Poll::Ready(status),
            }
        }
    }

    /// The same as a future.
    pub async fn run(
        engine: &Arc<Engine>,
        mut attempt: impl FnMut(*mut sys::weft_queue, u64) -> sys::weft_status,
    ) -> sys::weft_status {
        let mut waiter = Waiter::new(engine.clone());
        std::future::poll_fn(|context| waiter.poll(context.waker(), &mut attempt)).await
    }

    pub fn disarm(&mut self) {
        if let Some(tag) = self.tag.take() {
            self.engine.forget(tag);
        }
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.disarm();
    }
}
