//! Calls: one request with its retries and follow-ups, executed or awaited.

use crate::abi::{getters, Handle};
use crate::engine::Waiter;
use crate::error::{check, create, Error, Result};
use crate::request_builder::{Prepared, Target};
use crate::scope::Scope;
use crate::{sys, Attempt, Head, Response};
use std::future::{Future, IntoFuture};
use std::pin::Pin;
use std::ptr::null_mut;
use std::sync::atomic::Ordering;
use std::sync::Arc;
use std::task::{ready, Context, Poll, Waker};

/// A call that has not started. Await it, or [`execute`](Call::execute) it.
#[must_use = "nothing is sent until this is awaited or executed"]
pub struct Call {
    pub(crate) raw: Handle<sys::weft_call>,
    waiter: Waiter,
    scope: Option<Arc<Scope>>,
    needs_pump: bool,
}

impl Call {
    pub(crate) fn new(prepared: Prepared) -> Result<Call> {
        let request = prepared.request.ptr();
        // SAFETY: the request and its target are live, and the new call is ours.
        let raw = unsafe {
            create(|out, _| match &prepared.target {
                Target::Client(client) => sys::weft_call_new(client.ptr(), request, out),
                Target::Chain(chain) => sys::weft_chain_proceed(chain.raw.ptr(), request, out),
            })
        }?;
        if let Some(scope) = &prepared.scope {
            scope.call.store(raw.ptr(), Ordering::Relaxed);
        }
        let (engine, needs_pump) = match prepared.target {
            Target::Client(client) => (client.engine().clone(), client.has_async_hooks()),
            // The call that it belongs to has seen to the driver.
            Target::Chain(chain) => (chain.spawner.engine, false),
        };
        Ok(Call {
            raw,
            waiter: Waiter::new(engine),
            scope: prepared.scope,
            needs_pump,
        })
    }

    /// A handle with which another thread or task can watch or cancel the call.
    pub fn handle(&self) -> CallHandle {
        let raw = self.raw.clone();
        CallHandle { raw }
    }

    /// As [`RequestBuilder::execute`](crate::RequestBuilder::execute).
    pub fn execute(self) -> Result<Response> {
        if self.needs_pump {
            crate::driver::Driver::ensure_thread(&self.waiter.engine.queue)?;
        }
        let (call, mut response) = (self.raw.ptr(), null_mut());
        // SAFETY: the call is live and lends its error, and a response is ours.
        let result = unsafe {
            match sys::weft_call_execute(call, &mut response) {
                sys::WEFT_OK => Ok(Handle::adopt(response)),
                status => Err(Error::from_raw(status, sys::weft_call_error(call))),
            }
        };
        self.conclude(result)
    }

    fn poll(&mut self, waker: &Waker) -> Poll<Result<Handle<sys::weft_response>>> {
        if !self.waiter.is_armed() {
            let call = self.raw.ptr();
            // SAFETY: the call and the queue are live.
            let submit = |queue, tag| match unsafe { sys::weft_call_submit(call, queue, tag) } {
                sys::WEFT_OK => sys::WEFT_AGAIN,
                failure => failure,
            };
            check(self.waiter.arm(submit))?;
        }
        let event = ready!(self.waiter.poll_event(waker))?;
        // SAFETY: a submitted call's event has a response, or else an error.
        Poll::Ready(unsafe {
            match event.kind() {
                sys::WEFT_EVENT_RESPONSE => Ok(event.into_handle()),
                _ => Err(Error::from_raw(0, event.into_handle().ptr())),
            }
        })
    }

    fn conclude(self, result: Result<Handle<sys::weft_response>>) -> Result<Response> {
        let raw = result.map_err(|error| Scope::explain(&self.scope, error))?;
        let call = CallHandle { raw: self.raw };
        Ok(Response::received(
            Head::new(raw),
            Some(call),
            self.waiter,
            self.scope,
        ))
    }
}

impl IntoFuture for Call {
    type Output = Result<Response>;
    type IntoFuture = ResponseFuture;

    fn into_future(self) -> ResponseFuture {
        ResponseFuture::new(Ok(self))
    }
}

/// Starts its call when first polled. Dropping it cancels the call, and drops its running hooks.
#[must_use = "nothing is sent until this is polled"]
pub struct ResponseFuture(Option<Result<Call>>);

impl ResponseFuture {
    pub(crate) fn new(call: Result<Call>) -> ResponseFuture {
        ResponseFuture(Some(call))
    }
}

impl Future for ResponseFuture {
    type Output = Result<Response>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<Response>> {
        let call = self.0.as_mut().expect("polled after it finished");
        let result = ready!(call.as_mut().map_err(|e| e.clone())?.poll(context.waker()));
        let call = self.0.take().expect("it was there just now");
        Poll::Ready(call?.conclude(result))
    }
}

impl Drop for ResponseFuture {
    fn drop(&mut self) {
        if let Some(Ok(call)) = &self.0 {
            call.handle().cancel();
        }
    }
}

/// Watches or cancels a call. Dropping it does nothing to the call.
#[derive(Clone, Debug)]
pub struct CallHandle {
    pub(crate) raw: Handle<sys::weft_call>,
}

crate::abi::conversions! {
    CallHandle = |raw: *mut sys::weft_call| CallHandle { raw: Handle::adopt(sys::weft_call_retain(raw)) };
}

impl CallHandle {
    getters! {
        /// Whether it has been canceled.
        is_canceled: bool = weft_call_canceled;
    }

    /// Fails the call, or the reading of its body. Works at any time.
    pub fn cancel(&self) {
        // SAFETY: the call is live.
        unsafe { sys::weft_call_cancel(self.raw.ptr()) }
    }

    /// The body bytes sent and received so far in the current attempt, as on the wire.
    pub fn progress(&self) -> (u64, u64) {
        let (mut sent, mut received) = (0, 0);
        // SAFETY: the call is live.
        unsafe { sys::weft_call_progress(self.raw.ptr(), &mut sent, &mut received) };
        (sent, received)
    }

    /// The attempts so far, with their timings.
    pub fn attempts(&self) -> Vec<Attempt> {
        (0..).map_while(|index| Attempt::of(self, index)).collect()
    }

    /// The request as the application made it.
    pub fn request(&self) -> Result<http::Request<crate::Body>> {
        // SAFETY: the call lends its request.
        unsafe { crate::request::to_http(sys::weft_call_request(self.raw.ptr())) }
    }
}

/// Handles are equal if they are of the same call.
impl PartialEq for CallHandle {
    fn eq(&self, other: &CallHandle) -> bool {
        self.raw.ptr() == other.raw.ptr()
    }
}

impl Eq for CallHandle {}

impl std::hash::Hash for CallHandle {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.raw.ptr().hash(state);
    }
}
