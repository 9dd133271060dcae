//! Server-sent events.

use crate::abi::{getters, millis, FromAbi, Handle, ABSENT};
use crate::engine::Waiter;
use crate::error::{check, create, Error, ErrorKind, Result};
use crate::request_builder::Target;
use crate::scope::Scope;
use crate::task::Runtime;
use crate::{sys, Client, Head, RequestBuilder, Response};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{ready, Context, Poll, Waker};
use std::time::Duration;

/// One event of a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerEvent {
    /// `message` unless the server named another type.
    pub kind: String,
    /// Its lines, with a line feed between them.
    pub data: String,
    /// The last ID that the server set, in this event or before.
    pub id: String,
}

/// A stream of server-sent events, which connects at the first receive and closes when dropped.
pub struct EventSource {
    raw: Handle<sys::weft_event_source>,
    waiter: Waiter,
    client: Client,
    scope: Option<Arc<Scope>>,
}

impl RequestBuilder {
    /// Reads the answer to this request as server-sent events. Its call takes the client's
    /// timeouts and policies, so overriding those here is an error.
    pub fn event_source(self) -> Result<EventSource> {
        let overridden = self.has_overrides();
        let prepared = self.finish(Runtime::current)?;
        let (Target::Client(client), false) = (prepared.target, overridden) else {
            let message = "an event source takes its settings from a client: derive one for it";
            return Err(Error::new(ErrorKind::Invalid, message));
        };
        let request = prepared.request.ptr();
        // SAFETY: the client and the request are live, and the new source is ours.
        let raw =
            unsafe { create(|out, _| sys::weft_event_source_new(client.ptr(), request, out)) }?;
        Ok(EventSource {
            raw,
            waiter: Waiter::new(client.engine().clone()),
            client,
            scope: prepared.scope,
        })
    }
}

impl EventSource {
    /// Whether to connect again, with Last-Event-ID, when the stream ends or fails. Default: false.
    ///
    /// This and the next two fail after the first receive.
    pub fn reconnect(self, reconnect: bool) -> Result<Self> {
        // SAFETY: the source is live.
        check(unsafe { sys::weft_event_source_set_reconnect(self.raw.ptr(), reconnect) })
            .map(|()| self)
    }

    /// How long a receive may wait without a byte. Default: no limit.
    pub fn idle_timeout(self, timeout: Duration) -> Result<Self> {
        // SAFETY: the source is live.
        check(unsafe { sys::weft_event_source_set_idle_timeout(self.raw.ptr(), millis(timeout)) })
            .map(|()| self)
    }

    /// The largest event. Default: 16 MiB.
    pub fn max_event_bytes(self, limit: u64) -> Result<Self> {
        // SAFETY: the source is live.
        check(unsafe { sys::weft_event_source_set_max_event_bytes(self.raw.ptr(), limit) })
            .map(|()| self)
    }

    /// Waits until the server has answered, which the first receive also does. After a refusal,
    /// [`Error::take_response`] gives that answer.
    pub async fn open(&mut self) -> Result<()> {
        let raw = &self.raw;
        // SAFETY: the source and the queue are live.
        let open = |queue, tag| unsafe { sys::weft_event_source_try_open(raw.ptr(), queue, tag) };
        let status = poll_fn(|context| self.waiter.poll(context.waker(), open)).await;
        self.check(status)
    }

    /// [`open`](Self::open), blocking.
    pub fn blocking_open(&mut self) -> Result<()> {
        self.client.prepare_to_block()?;
        // SAFETY: the source is live.
        self.check(unsafe { sys::weft_event_source_open(self.raw.ptr()) })
    }

    /// The next event, or `None` when the stream is over. Dropping the future loses nothing.
    pub async fn receive(&mut self) -> Result<Option<ServerEvent>> {
        poll_fn(|context| self.poll_receive(context.waker())).await
    }

    /// [`receive`](Self::receive), blocking.
    pub fn blocking_receive(&mut self) -> Result<Option<ServerEvent>> {
        self.client.prepare_to_block()?;
        let mut event = NO_EVENT;
        // SAFETY: the source is live.
        let status = unsafe { sys::weft_event_source_receive(self.raw.ptr(), &mut event) };
        self.conclude(status, event)
    }

    /// A function with which another thread can close the stream, and so fail a waiting receive.
    /// The stream stays open until it is called or dropped.
    pub fn canceler(&self) -> impl Fn() + Send + Sync + 'static {
        let raw = self.raw.clone();
        // SAFETY: the source is live.
        move || unsafe { sys::weft_event_source_cancel(raw.ptr()) }
    }

    getters! {
        /// The latest response, once there is one.
        response: Option<Head> = weft_event_source_response;
        /// The reconnection time that the server last asked for.
        retry: Option<Duration> = weft_event_source_retry;
    }

    fn poll_receive(&mut self, waker: &Waker) -> Poll<Result<Option<ServerEvent>>> {
        let (raw, mut event) = (self.raw.ptr(), NO_EVENT);
        let status = ready!(self.waiter.poll(waker, |queue, tag| {
            // SAFETY: the source and the queue are live.
            unsafe { sys::weft_event_source_try_receive(raw, queue, tag, &mut event) }
        }));
        Poll::Ready(self.conclude(status, event))
    }

    fn conclude(&self, status: i32, event: sys::weft_server_event) -> Result<Option<ServerEvent>> {
        self.check(status)?;
        // SAFETY: the source lends the event until the next receive.
        Ok((status == sys::WEFT_OK).then(|| unsafe {
            ServerEvent {
                kind: String::from_abi(event.r#type),
                data: String::from_abi(event.data),
                id: String::from_abi(event.id),
            }
        }))
    }

    fn check(&self, status: sys::weft_status) -> Result<()> {
        if status >= 0 {
            return Ok(());
        }
        // SAFETY: the source lends its error.
        let error =
            unsafe { Error::from_raw(status, sys::weft_event_source_error(self.raw.ptr())) };
        Err(Response::explain_stream_failure(
            error,
            || self.response(),
            &self.client,
            &self.scope,
        ))
    }
}

const NO_EVENT: sys::weft_server_event = sys::weft_server_event {
    r#type: ABSENT,
    data: ABSENT,
    id: ABSENT,
};

impl futures_core::Stream for EventSource {
    type Item = Result<ServerEvent>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.poll_receive(context.waker()).map(Result::transpose)
    }
}

impl std::fmt::Debug for EventSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("EventSource").field(&self.raw).finish()
    }
}
