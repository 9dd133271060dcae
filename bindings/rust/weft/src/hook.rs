//! The two ways in which libweft reaches a closure: by calling it, or by an event on the queue.

use crate::abi::{user_data, Handle, Retain};
use crate::engine::{Engine, Event, Registration};
use crate::task::catch;
use crate::{sys, ClientBuilder};
use std::ffi::c_void;
use std::sync::Arc;

type Builder = *mut sys::weft_client_builder;
type Callback<T> = unsafe extern "C" fn(*mut T, *mut c_void);

/// A setter that takes a C function, which is lent a `T`.
pub type CallbackSetter<T> =
    unsafe extern "C" fn(Builder, Option<Callback<T>>, *mut c_void, Option<sys::weft_destroy_fn>);

pub type QueueSetter = unsafe extern "C" fn(Builder, *mut sys::weft_queue, u64);

/// The handle of the events that a hook gets.
pub trait Carried: Retain {
    const EVENT: sys::weft_event_kind;
}

impl Carried for sys::weft_chain {
    const EVENT: sys::weft_event_kind = sys::WEFT_EVENT_INTERCEPT;
}

impl Carried for sys::weft_prompt {
    const EVENT: sys::weft_event_kind = sys::WEFT_EVENT_PROMPT;
}

unsafe extern "C" fn call<T: Retain, F: Fn(Handle<T>)>(handle: *mut T, user: *mut c_void) {
    // SAFETY: `user` is the `F` that lives until its `destroy`, and the handle is lent to us.
    let (hook, handle) = unsafe { (&*user.cast::<F>(), Handle::retain(handle)) };
    let _ = catch(|| handle.map(hook));
}

impl ClientBuilder {
    fn set_callback<T: Retain, F>(&mut self, set: CallbackSetter<T>, hook: F)
    where
        F: Fn(Handle<T>) + Send + Sync + 'static,
    {
        let (user, destroy) = user_data(hook);
        // SAFETY: the builder is ours, and takes over `user`, which is what `call` expects.
        unsafe { set(self.raw.ptr(), Some(call::<T, F>), user, destroy) };
    }

    pub(crate) fn callback_hook<T: Retain>(
        mut self,
        set: CallbackSetter<T>,
        hook: impl Fn(&Arc<Engine>, Handle<T>) + Send + Sync + 'static,
    ) -> Self {
        if let Ok(engine) = self.engine.clone() {
            self.set_callback(set, move |handle| hook(&engine, handle));
        }
        self
    }

    /// `hook` runs on the queue's driver, and so must only start a job.
    pub(crate) fn queue_hook<T: Carried>(
        mut self,
        set: QueueSetter,
        hook: impl Fn(&Arc<Engine>, Handle<T>) + Send + Sync + 'static,
    ) -> Self {
        let Ok(engine) = &self.engine else {
            return self;
        };
        let shared = engine.clone();
        let handler = move |event: Event| {
            if event.kind() == T::EVENT {
                // SAFETY: events of that kind carry a `T`.
                hook(&shared, unsafe { event.into_handle() });
            }
        };
        let registration = Registration::new(engine, Arc::new(handler));
        // SAFETY: the builder is ours, and derives from the client of the queue, which is live.
        unsafe { set(self.raw.ptr(), engine.queue.raw.ptr(), registration.tag) };
        self.hooks.registrations.push(Arc::new(registration));
        self.scoped()
    }

    /// Gives each of the client's calls a scope, for a hook that may need one.
    pub(crate) fn scoped(mut self) -> Self {
        self.hooks.any = true;
        self
    }
}
