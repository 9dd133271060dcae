//! Responses, on their way out of libweft and, from an interceptor, back in.

use crate::abi::{slice, Handle};
use crate::body::Kind;
use crate::engine::Waiter;
use crate::error::{create, Error, Result};
use crate::scope::{Scope, Spawner};
use crate::source::Source;
use crate::{headers, sys, Body, CallHandle, Client, Head};
use bytes::Bytes;
use std::ops::{Deref, DerefMut};
use std::ptr::null_mut;
use std::sync::Arc;

/// A [`Head`], whose methods it has, and a [`Body`]. It converts to and from `http::Response`.
#[derive(Debug)]
pub struct Response {
    head: Head,
    body: Body,
}

impl Response {
    pub(crate) fn received(
        mut head: Head,
        call: Option<CallHandle>,
        waiter: Waiter,
        scope: Option<Arc<Scope>>,
    ) -> Response {
        // SAFETY: the response lends its body. It has just been delivered, so nobody else reads it.
        let source = unsafe { Handle::retain(sys::weft_response_body(head.raw.ptr())) };
        let source = source.map(|source| Source::new(source, Some(waiter)));
        let mut body = source.map(Body::of_source).unwrap_or_default();
        body.scope = scope;
        head.call = call;
        Response { head, body }
    }

    /// Explains the failure of a WebSocket or an event source. If `head` refused the stream, its body
    /// is taken away from that, so that the error has its only reader.
    pub(crate) fn explain_stream_failure(
        error: Error,
        head: impl FnOnce() -> Option<Head>,
        client: &Client,
        scope: &Option<Arc<Scope>>,
    ) -> Error {
        Scope::explain(scope, error).with_refusal(|| {
            let head = head()?;
            let waiter = Waiter::new(client.engine().clone());
            let (head, body) = Response::received(head, None, waiter, scope.clone()).into_parts();
            Some(Response { head, body })
        })
    }

    /// The body, to read or to replace.
    pub fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    /// The body alone.
    pub fn into_body(self) -> Body {
        self.body
    }

    /// Splits it. Dropping the body then closes it, however long the head is kept.
    pub fn into_parts(self) -> (Head, Body) {
        // SAFETY: the response is live. A builder takes away its reference to the body, and is ours.
        drop(unsafe { Handle::adopt(sys::weft_response_builder_new(self.head.raw.ptr())) });
        (self.head, self.body)
    }

    /// Joins a head and a body, as an interceptor does that transforms the body.
    pub fn from_parts(head: Head, body: impl Into<Body>) -> Response {
        let body = body.into();
        Response { head, body }
    }

    /// As [`Body::chunk`].
    pub async fn chunk(&mut self) -> Result<Option<Bytes>> {
        self.body.chunk().await
    }

    /// As [`Body::to_bytes`].
    pub async fn bytes(mut self) -> Result<Bytes> {
        self.body.to_bytes().await
    }

    /// As [`Body::text`].
    pub async fn text(mut self) -> Result<String> {
        self.body.text().await
    }

    /// As [`Body::blocking_bytes`].
    pub fn blocking_bytes(mut self) -> Result<Bytes> {
        self.body.blocking_bytes()
    }

    /// As [`Body::blocking_text`].
    pub fn blocking_text(mut self) -> Result<String> {
        self.body.blocking_text()
    }

    /// One that nobody has changed goes back as it is, and an untouched body is never copied.
    pub(crate) fn into_raw(self, spawner: Option<&Spawner>) -> Result<Handle<sys::weft_response>> {
        let Response { head, body } = self;
        // SAFETY: the response is live.
        let own = unsafe { sys::weft_response_body(head.raw.ptr()) };
        let same = matches!(&body.kind, Kind::Source(source) if source.raw.ptr() == own);
        let body = (!same || body.needs_job()).then(|| body.into_raw(None, spawner));
        let body = body.transpose()?;
        if body.is_none() && !head.edited {
            return Ok(head.raw);
        }
        // SAFETY: the new builder is ours until `_build` frees it, and copies its arguments.
        unsafe {
            let builder = sys::weft_response_builder_new(head.raw.ptr());
            let status = i32::from(head.status().as_u16());
            if status != sys::weft_response_status(head.raw.ptr()) {
                let reason = slice(head.status().canonical_reason().unwrap_or_default());
                sys::weft_response_builder_set_status(builder, status, reason);
            }
            if head.edited {
                let fields = headers::fields(head.headers());
                sys::weft_response_builder_clear_headers(builder);
                sys::weft_response_builder_add_headers(builder, fields.as_ptr(), fields.len());
            }
            if let Some(body) = body {
                sys::weft_response_builder_set_body(builder, body.ptr());
            }
            create(|out, error| sys::weft_response_builder_build(builder, out, error))
        }
    }
}

impl Deref for Response {
    type Target = Head;

    fn deref(&self) -> &Head {
        &self.head
    }
}

impl DerefMut for Response {
    fn deref_mut(&mut self) -> &mut Head {
        &mut self.head
    }
}

/// The extensions get the response's `Arc<Head>`, for its URL, route and timings.
impl From<Response> for http::Response<Body> {
    fn from(response: Response) -> http::Response<Body> {
        let (mut head, body) = response.into_parts();
        let mut response = http::Response::new(body);
        *response.status_mut() = head.status();
        *response.version_mut() = head.version();
        *response.headers_mut() = head.take_headers();
        response.extensions_mut().insert(Arc::new(head));
        response
    }
}

/// For an interceptor that answers by itself.
impl<B: Into<Body>> From<http::Response<B>> for Response {
    fn from(response: http::Response<B>) -> Response {
        let (mut parts, body) = response.into_parts();
        let original = parts.extensions.remove::<Arc<Head>>();
        let raw = original.map(|head| head.raw.clone()).unwrap_or_else(|| {
            // SAFETY: `_build` frees the new builder, and the response is ours.
            let empty = unsafe {
                let builder = sys::weft_response_builder_new(null_mut());
                create(|out, error| sys::weft_response_builder_build(builder, out, error))
            };
            empty.expect("memory for an empty response")
        });
        let mut head = Head::new(raw);
        *head.status_mut() = parts.status;
        head.set_headers(parts.headers);
        Response::from_parts(head, body)
    }
}

/// Reads the body, blocking.
impl std::io::Read for Response {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.body.read(buffer)
    }
}
