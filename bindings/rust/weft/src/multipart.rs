//! Building and reading multipart bodies.

use crate::abi::{items, optional, slice, Handle};
use crate::engine::{Engine, Waiter};
use crate::error::{attempt, create, Error, ErrorKind, Result};
use crate::scope::Spawner;
use crate::source::Source;
use crate::{headers, sys, Body, Response};
use http::header::CONTENT_TYPE;
use http::HeaderMap;
use std::future::poll_fn;
use std::ptr::null_mut;
use std::sync::Arc;

#[derive(Debug)]
enum Label {
    Field(String, Option<String>),
    Headers(HeaderMap),
}

/// The parts of a request's body, for [`RequestBuilder::multipart`](crate::RequestBuilder).
#[derive(Debug)]
#[must_use]
pub struct Multipart {
    media_type: String,
    parts: Vec<(Label, Option<String>, Body)>,
}

impl Multipart {
    /// An empty `multipart/form-data` body.
    pub fn form() -> Multipart {
        Multipart::new("multipart/form-data")
    }

    /// An empty body of another multipart type. The boundary is chosen for you.
    pub fn new(media_type: impl Into<String>) -> Multipart {
        let (media_type, parts) = (media_type.into(), Vec::new());
        Multipart { media_type, parts }
    }

    /// Adds a form's field.
    pub fn field(mut self, name: &str, value: impl Into<Body>) -> Self {
        self.parts
            .push((Label::Field(name.into(), None), None, value.into()));
        self
    }

    /// Adds a form's file.
    pub fn file(mut self, name: &str, filename: &str, media_type: &str, body: Body) -> Self {
        let label = Label::Field(name.into(), Some(filename.into()));
        self.parts.push((label, Some(media_type.into()), body));
        self
    }

    /// Adds a part with your own headers.
    pub fn part(mut self, mut headers: HeaderMap, body: impl Into<Body>) -> Self {
        let media_type = headers.remove(CONTENT_TYPE);
        let media_type = media_type.map(|value| String::from_utf8_lossy(value.as_bytes()).into());
        self.parts
            .push((Label::Headers(headers), media_type, body.into()));
        self
    }

    pub(crate) fn into_body(self, spawner: Option<&Spawner>) -> Result<Body> {
        // SAFETY: the media type is copied, and the new builder is ours.
        let builder =
            unsafe { Handle::adopt(sys::weft_multipart_builder_new(slice(&self.media_type))) };
        for (label, media_type, body) in self.parts {
            let body = body.into_raw(media_type.as_deref(), spawner)?;
            let (builder, body) = (builder.ptr(), body.ptr());
            // SAFETY: the builder is ours, and copies or retains its arguments.
            unsafe {
                match &label {
                    Label::Field(name, filename) => {
                        let filename = optional(filename.as_ref());
                        sys::weft_multipart_builder_add_file(builder, slice(name), filename, body);
                    }
                    Label::Headers(map) => {
                        let fields = headers::fields(map);
                        sys::weft_multipart_builder_add_part(
                            builder,
                            fields.as_ptr(),
                            map.len(),
                            body,
                        );
                    }
                }
            }
        }
        let builder = builder.into_ptr();
        // SAFETY: `_build` frees the builder, and the new body is ours.
        let raw = unsafe { create(|out, e| sys::weft_multipart_builder_build(builder, out, e)) }?;
        Ok(Body::of_native(raw, None))
    }
}

/// Reads a multipart response part by part, in constant memory.
pub struct MultipartReader {
    raw: Handle<sys::weft_multipart_reader>,
    engine: Arc<Engine>,
    /// Keeps the call's hooks running. Only the reader reads it.
    _whole: Body,
}

/// One part. What is unread of it is skipped when you ask for the next.
///
/// All parts lend from one buffer, so a part keeps its reader borrowed and never gives up its body.
pub struct Part<'a> {
    headers: HeaderMap,
    body: Body,
    _reader: &'a mut MultipartReader,
}

impl Response {
    /// Reads the body as the multipart type that its Content-Type names.
    pub fn into_multipart(mut self) -> Result<MultipartReader> {
        let media_type = self.header(CONTENT_TYPE).unwrap_or_default().to_vec();
        let source = self.body_mut().bare_source()?;
        let engine = source.waiter.as_ref().map(|waiter| waiter.engine.clone());
        let engine =
            engine.ok_or_else(|| Error::new(ErrorKind::State, "no call gave this body"))?;
        let (source, media_type) = (source.raw.ptr(), slice(&media_type));
        // SAFETY: the new reader is ours. It retains the source, which we never read again.
        let raw =
            unsafe { create(|out, e| sys::weft_multipart_reader_new(source, media_type, out, e)) }?;
        let _whole = self.into_body();
        Ok(MultipartReader {
            raw,
            engine,
            _whole,
        })
    }
}

impl MultipartReader {
    /// The next part, or `None` once the body is known to be whole.
    pub async fn next_part(&mut self) -> Result<Option<Part<'_>>> {
        let mut waiter = Waiter::new(self.engine.clone());
        let mut outcome = Ok(None);
        let status = poll_fn(|context| {
            waiter.poll(context.waker(), |queue, tag| {
                let mut status = sys::WEFT_OK;
                outcome = self.advance(|reader, part, error| {
                    // SAFETY: the reader and the queue are live.
                    status = unsafe {
                        sys::weft_multipart_reader_try_next(reader, queue, tag, part, error)
                    };
                    status
                });
                status
            })
        });
        let status = status.await;
        let source = outcome?;
        crate::error::check(status)?;
        Ok(source.map(|source| self.part(source)))
    }

    /// [`next_part`](Self::next_part), blocking.
    pub fn blocking_next_part(&mut self) -> Result<Option<Part<'_>>> {
        // SAFETY: the reader is live.
        let source = self.advance(|reader, part, error| unsafe {
            sys::weft_multipart_reader_next(reader, part, error)
        })?;
        Ok(source.map(|source| self.part(source)))
    }

    fn advance(
        &mut self,
        next: impl FnOnce(
            *mut sys::weft_multipart_reader,
            *mut *mut sys::weft_source,
            *mut *mut sys::weft_error,
        ) -> sys::weft_status,
    ) -> Result<Option<Handle<sys::weft_source>>> {
        let mut part = null_mut();
        // SAFETY: `next` is one of the two functions above, whose part and error are null or ours.
        unsafe {
            attempt(|error| next(self.raw.ptr(), &mut part, error))?;
            Ok((!part.is_null()).then(|| Handle::adopt(part)))
        }
    }

    fn part(&mut self, source: Handle<sys::weft_source>) -> Part<'_> {
        Part {
            // SAFETY: the headers are lent until the next part, and are copied now.
            headers: unsafe { headers::map(items(&self.raw, sys::weft_multipart_reader_headers)) },
            body: Body::of_source(Source::new(source, Some(Waiter::new(self.engine.clone())))),
            _reader: self,
        }
    }
}

impl Part<'_> {
    /// The part's headers.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// As [`Body::chunk`].
    pub async fn chunk(&mut self) -> Result<Option<bytes::Bytes>> {
        self.body.chunk().await
    }

    /// As [`Body::to_bytes`].
    pub async fn to_bytes(&mut self) -> Result<bytes::Bytes> {
        self.body.to_bytes().await
    }
}

/// Reads the part, blocking.
impl std::io::Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.body.read(buffer)
    }
}
