//! What a call's hooks and streamed bodies share. A call without either has no scope.

use crate::abi::{slice, user_data, Handle};
use crate::engine::{lock, Engine};
use crate::error::Error;
use crate::sys;
use crate::task::{Job, Runtime};
use std::future::poll_fn;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Poll, Waker};

const TAG: &str = "rust.scope";

/// Belongs to the caller's future, and then to the response's body. Its jobs are dropped with it.
pub struct Scope {
    engine: Arc<Engine>,
    runtime: Runtime,
    /// The call's address, only to compare. Null for a WebSocket or an event source.
    pub call: AtomicPtr<sys::weft_call>,
    jobs: Mutex<Vec<Weak<Mutex<Option<Waker>>>>>,
    /// The last error that was handed to libweft, which keeps only its kind and message.
    failure: Mutex<Option<Error>>,
    /// The client's hooks, which must outlast the call.
    _client: crate::Client,
}

impl Scope {
    pub fn new(client: &crate::Client, runtime: Runtime) -> Arc<Scope> {
        Arc::new(Scope {
            engine: client.engine().clone(),
            runtime,
            call: AtomicPtr::default(),
            jobs: Mutex::default(),
            failure: Mutex::default(),
            _client: client.clone(),
        })
    }

    /// Gives `error` back the source that it had on its way into libweft.
    pub fn explain(scope: &Option<Arc<Scope>>, mut error: Error) -> Error {
        if let Some(original) = scope
            .as_ref()
            .and_then(|scope| lock(&scope.failure).clone())
        {
            error.inherit(&original);
        }
        error
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let jobs = std::mem::take(&mut *lock(&self.jobs));
        for job in jobs.iter().filter_map(Weak::upgrade) {
            let waker = lock(&job).take();
            waker.into_iter().for_each(Waker::wake);
        }
    }
}

/// A job's way to its scope, if there is one.
#[derive(Clone)]
pub struct Spawner {
    pub engine: Arc<Engine>,
    runtime: Runtime,
    scope: Weak<Scope>,
}

impl Spawner {
    pub fn new(scope: &Arc<Scope>) -> Spawner {
        Spawner {
            engine: scope.engine.clone(),
            runtime: scope.runtime.clone(),
            scope: Arc::downgrade(scope),
        }
    }

    /// The spawner for a hook. It has no scope if no caller waits.
    ///
    /// # Safety
    /// `request` is null or live.
    pub unsafe fn of_hook(engine: &Arc<Engine>, request: *mut sys::weft_request) -> Spawner {
        // SAFETY: the caller's promise.
        let request = unsafe { Handle::retain(request) };
        request
            .as_ref()
            .and_then(Spawner::of)
            .unwrap_or_else(|| Spawner {
                engine: engine.clone(),
                runtime: Runtime::current(),
                scope: Weak::new(),
            })
    }

    /// Leaves the scope unless it is that of `call`. A revalidation in the background has its
    /// request from a call that it must outlast.
    pub fn within(mut self, call: *mut sys::weft_call) -> Spawner {
        let own = self.scope.upgrade().map(|scope| scope.call.load(Relaxed));
        if own.is_some_and(|own| !own.is_null() && own != call) {
            self.scope = Weak::new();
        }
        self
    }

    /// The spawner that `mark` left on a request, while its scope lasts.
    pub fn of(request: &Handle<sys::weft_request>) -> Option<Spawner> {
        // SAFETY: only `mark` sets this tag, and the request keeps its value alive.
        let scope = unsafe {
            let tag = sys::weft_request_tag(request.ptr(), slice(TAG));
            tag.cast::<Weak<Scope>>().as_ref()
        };
        Some(Spawner::new(&scope?.upgrade()?))
    }

    pub fn mark(&self, builder: &mut Handle<sys::weft_request_builder>) {
        let (user, destroy) = user_data(self.scope.clone());
        // SAFETY: the builder is ours, and takes over `user`.
        unsafe { sys::weft_request_builder_set_tag(builder.ptr(), slice(TAG), user, destroy) };
    }

    pub fn spawn(&self, mut job: Job) {
        let Some(scope) = self.scope.upgrade() else {
            return self.runtime.spawn(&self.engine, job);
        };
        let waker = Arc::new(Mutex::new(None));
        let mut jobs = lock(&scope.jobs);
        jobs.retain(|job| job.strong_count() > 0);
        jobs.push(Arc::downgrade(&waker));
        drop(jobs);
        let owner = self.scope.clone();
        let scoped = poll_fn(move |context| {
            *lock(&waker) = Some(context.waker().clone());
            match owner.strong_count() {
                0 => Poll::Ready(()),
                _ => job.as_mut().poll(context),
            }
        });
        self.runtime.spawn(&self.engine, Box::pin(scoped));
    }

    /// Hands `error` to one of libweft's `_fail` functions.
    pub fn fail<T>(&self, error: Error, fail: impl FnOnce(*mut sys::weft_error) -> T) {
        let raw = error.to_raw();
        if let Some(scope) = self.scope.upgrade() {
            if std::error::Error::source(&error).is_some() {
                *lock(&scope.failure) = Some(error);
            }
        }
        fail(raw.as_ref().map_or(null_mut(), Handle::ptr));
    }
}
