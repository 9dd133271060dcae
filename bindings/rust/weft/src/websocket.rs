//! WebSockets.

use crate::abi::{getters, slice, FromAbi, Handle, ABSENT};
use crate::engine::Waiter;
use crate::error::{check, create, Error, Result};
use crate::request::Draft;
use crate::request_builder::Target;
use crate::scope::Scope;
use crate::task::Runtime;
use crate::{sys, Client, Head, RequestBuilder, Response, Url};
use bytes::Bytes;
use http::{HeaderMap, Method};
use std::sync::Arc;

/// A whole message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Message {
    Text(String),
    Binary(Bytes),
}

impl Message {
    fn to_raw(&self) -> (sys::weft_message_kind, sys::weft_slice) {
        match self {
            Message::Text(text) => (sys::WEFT_MESSAGE_TEXT, slice(text)),
            Message::Binary(bytes) => (sys::WEFT_MESSAGE_BINARY, slice(bytes)),
        }
    }
}

/// A WebSocket that has not opened yet.
#[derive(Debug)]
pub struct WebSocket(Socket);

/// The half of a WebSocket that sends. Dropping both halves without a close drops the connection.
#[derive(Debug)]
pub struct WebSocketSender(Socket);

/// The half that receives. Pings are answered whether or not it is receiving.
#[derive(Debug)]
pub struct WebSocketReceiver(Socket);

#[derive(Clone)]
struct Socket {
    raw: Handle<sys::weft_websocket>,
    client: Client,
    scope: Option<Arc<Scope>>,
}

impl Socket {
    getters! {
        response: Option<Head> = weft_websocket_response;
    }

    fn check(&self, status: sys::weft_status) -> Result<()> {
        // A bad argument or state is no failure of the socket, and has no error there.
        if matches!(status, 0..|sys::WEFT_ERR_INVALID| sys::WEFT_ERR_STATE) {
            return check(status);
        }
        // SAFETY: the socket lends its error.
        let error = unsafe { Error::from_raw(status, sys::weft_websocket_error(self.raw.ptr())) };
        Err(Response::explain_stream_failure(
            error,
            || self.response(),
            &self.client,
            &self.scope,
        ))
    }

    async fn run(
        &self,
        mut attempt: impl FnMut(*mut sys::weft_websocket, *mut sys::weft_queue, u64) -> i32,
    ) -> Result<()> {
        let attempt = |queue, tag| attempt(self.raw.ptr(), queue, tag);
        self.check(Waiter::run(self.client.engine(), attempt).await)
    }

    fn cancel(&self) {
        // SAFETY: the socket is live.
        unsafe { sys::weft_websocket_cancel(self.raw.ptr()) }
    }

    fn halves(&self) -> (WebSocketSender, WebSocketReceiver) {
        (
            WebSocketSender(self.clone()),
            WebSocketReceiver(self.clone()),
        )
    }
}

impl std::fmt::Debug for Socket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.raw.fmt(f)
    }
}

impl Client {
    /// Prepares a WebSocket to a ws, wss, http or https URL. `headers` go with the handshake, and
    /// may offer a Sec-WebSocket-Protocol.
    pub fn websocket(&self, url: impl AsRef<str>, headers: &HeaderMap) -> Result<WebSocket> {
        let text = slice(url.as_ref());
        // SAFETY: the text is copied, and the new URL is ours.
        let raw = unsafe { create(|out, error| sys::weft_websocket_parse_url(text, out, error)) }?;
        let draft = Draft::new(Method::GET, Url { raw }.as_str());
        let builder = RequestBuilder::new(Target::Client(self.clone()), draft);
        let prepared = builder.headers(headers).finish(Runtime::current)?;
        let request = prepared.request.ptr();
        // SAFETY: the client and the request are live, and the new socket is ours.
        let raw = unsafe { create(|out, e| sys::weft_websocket_new(self.ptr(), request, out, e)) }?;
        let (client, scope) = (self.clone(), prepared.scope);
        Ok(WebSocket(Socket { raw, client, scope }))
    }
}

impl WebSocket {
    /// The largest message to receive, after inflating. Default: 16 MiB.
    pub fn max_message_bytes(self, limit: u64) -> Self {
        // SAFETY: the socket is live. It has not begun to connect, so this succeeds.
        unsafe { sys::weft_websocket_set_max_message_bytes(self.0.raw.ptr(), limit) };
        self
    }

    /// Whether to offer permessage-deflate. Default: true.
    pub fn compression(self, offer: bool) -> Self {
        // SAFETY: as above.
        unsafe { sys::weft_websocket_set_compression(self.0.raw.ptr(), offer) };
        self
    }

    /// Makes the handshake. After a refusal, [`Error::take_response`] gives the server's answer.
    pub async fn open(self) -> Result<(WebSocketSender, WebSocketReceiver)> {
        // SAFETY: `run` passes a live socket and queue.
        let open = |socket, queue, tag| unsafe { sys::weft_websocket_try_open(socket, queue, tag) };
        self.0.run(open).await?;
        Ok(self.0.halves())
    }

    /// [`open`](Self::open), blocking.
    pub fn blocking_open(self) -> Result<(WebSocketSender, WebSocketReceiver)> {
        self.0.client.prepare_to_block()?;
        // SAFETY: the socket is live.
        let status = unsafe { sys::weft_websocket_open(self.0.raw.ptr()) };
        self.0.check(status)?;
        Ok(self.0.halves())
    }
}

impl WebSocketSender {
    /// Queues `message`, waiting while 16 MiB are unsent. If dropped sooner, it sends none of it.
    pub async fn send(&mut self, message: &Message) -> Result<()> {
        let send = |socket, queue, tag| {
            let (kind, bytes) = message.to_raw();
            // SAFETY: `run` passes a live socket and queue, and the message is copied.
            unsafe { sys::weft_websocket_try_send(socket, kind, bytes, queue, tag) }
        };
        self.0.run(send).await
    }

    /// [`send`](Self::send), blocking.
    pub fn blocking_send(&mut self, message: &Message) -> Result<()> {
        let (kind, bytes) = message.to_raw();
        // SAFETY: the socket is live, and the message is copied.
        self.0
            .check(unsafe { sys::weft_websocket_send(self.0.raw.ptr(), kind, bytes) })
    }

    /// Sends what is queued and a close frame, then waits up to 60 s for the server's. The code of
    /// a normal close is 1000.
    pub async fn close(&mut self, code: u16, reason: &str) -> Result<()> {
        // SAFETY: `run` passes a live socket and queue, and the reason is copied.
        let close = |socket, queue, tag| unsafe {
            sys::weft_websocket_try_close(socket, code.into(), slice(reason), queue, tag)
        };
        self.0.run(close).await
    }

    /// [`close`](Self::close), blocking.
    pub fn blocking_close(&mut self, code: u16, reason: &str) -> Result<()> {
        let socket = self.0.raw.ptr();
        // SAFETY: the socket is live, and the reason is copied.
        self.0
            .check(unsafe { sys::weft_websocket_close(socket, code.into(), slice(reason)) })
    }

    /// Drops the connection, which fails a receive that is waiting.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// Runs a receive, and copies the message that it lends.
fn receive(
    message: &mut Option<Message>,
    receive: impl FnOnce(*mut sys::weft_message_kind, *mut sys::weft_slice) -> sys::weft_status,
) -> sys::weft_status {
    let (mut kind, mut lent) = (0, ABSENT);
    let status = receive(&mut kind, &mut lent);
    // SAFETY: the message is lent until the next receive, and there is only one receiver.
    *message = (status == sys::WEFT_OK).then(|| unsafe {
        match kind {
            sys::WEFT_MESSAGE_TEXT => Message::Text(String::from_abi(lent)),
            _ => Message::Binary(Bytes::copy_from_slice(FromAbi::from_abi(lent))),
        }
    });
    status
}

impl WebSocketReceiver {
    /// The next message, or `None` once the server has closed. Dropping the future loses nothing.
    pub async fn receive(&mut self) -> Result<Option<Message>> {
        let mut message = None;
        let attempt = |socket, queue, tag| {
            // SAFETY: `run` passes a live socket and queue.
            receive(&mut message, |kind, lent| unsafe {
                sys::weft_websocket_try_receive(socket, queue, tag, kind, lent)
            })
        };
        self.0.run(attempt).await.map(|()| message)
    }

    /// [`receive`](Self::receive), blocking.
    pub fn blocking_receive(&mut self) -> Result<Option<Message>> {
        let mut message = None;
        // SAFETY: the socket is live.
        let status = receive(&mut message, |kind, lent| unsafe {
            sys::weft_websocket_receive(self.0.raw.ptr(), kind, lent)
        });
        self.0.check(status).map(|()| message)
    }

    /// The answer to the handshake, whose Sec-WebSocket-Protocol is the chosen subprotocol.
    pub fn response(&self) -> Option<Head> {
        self.0.response()
    }

    /// The code and reason of the server's close frame, once that has come.
    pub fn close_frame(&self) -> Option<(u16, String)> {
        let mut reason = ABSENT;
        // SAFETY: the socket is live, and lends the reason, which is copied.
        unsafe {
            let code = sys::weft_websocket_close_code(self.0.raw.ptr(), &mut reason);
            (code != 0).then(|| (code as u16, String::from_abi(reason)))
        }
    }

    /// Drops the connection, which fails a send that is waiting.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}
