//! The content of a request or a response: making it. `read.rs` reads it, and `feed.rs` sends it.

use crate::abi::{path_slice, slice, Handle, ABSENT};
use crate::engine::Engine;
use crate::error::{create, BoxError, Result};
use crate::scope::Scope;
use crate::source::Source;
use crate::stream::{self, Frames};
use crate::sys;
use bytes::Bytes;
use http::HeaderMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// The content of a request or a response. The default is empty.
///
/// Read it with [`chunk`](Body::chunk), [`to_bytes`](Body::to_bytes) or [`text`](Body::text), as a
/// `Stream` or an `http_body::Body`, or, blocking, as a `Read` or a `BufRead`. The server is let
/// send more only as you read, and dropping a response's body closes it.
#[derive(Default)]
pub struct Body {
    pub(crate) kind: Kind,
    /// Comes before whatever `kind` has left.
    pub(crate) buffered: Bytes,
    /// How much is left, if that is known and there is a `kind`.
    pub(crate) remaining: Option<u64>,
    pub(crate) trailers: Option<Box<HeaderMap>>,
    pub(crate) scope: Option<Arc<Scope>>,
}

#[derive(Default)]
pub(crate) enum Kind {
    #[default]
    None,
    /// Not opened yet. It has an engine if reading may have to wait for a stream.
    Native(Handle<sys::weft_body>, Option<Arc<Engine>>),
    Repeatable(Arc<dyn Fn() -> Body + Send + Sync>),
    Source(Source),
    /// The mutex only makes it `Sync`, and is never locked.
    Frames {
        frames: Mutex<Frames>,
        blocks: bool,
    },
    Failed(crate::Error),
}

impl Body {
    pub(crate) fn of(kind: Kind, remaining: Option<u64>) -> Body {
        Body {
            kind,
            remaining,
            ..Body::default()
        }
    }

    pub(crate) fn of_native(raw: Handle<sys::weft_body>, engine: Option<Arc<Engine>>) -> Body {
        // SAFETY: the body is live.
        let length = unsafe { sys::weft_body_length(raw.ptr()) };
        Body::of(Kind::Native(raw, engine), length.try_into().ok())
    }

    pub(crate) fn of_source(source: Source) -> Body {
        let length = source.length();
        Body::of(Kind::Source(source), length)
    }

    fn of_frames(frames: Frames, blocks: bool, length: Option<u64>) -> Body {
        let frames = Mutex::new(frames);
        Body::of(Kind::Frames { frames, blocks }, length)
    }

    /// Streams a file, which is opened again for each attempt.
    pub fn file(path: impl AsRef<Path>) -> Result<Body> {
        let path = path_slice(&path);
        // SAFETY: the path is copied, and the new body is ours.
        let raw = unsafe { create(|out, error| sys::weft_body_new_file(ABSENT, path, out, error)) };
        Ok(Body::of_native(raw?, None))
    }

    /// An `application/x-www-form-urlencoded` body. It escapes the names and values for you.
    pub fn form<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Body> {
        let field = |(name, value)| sys::weft_form_field {
            name: slice(name),
            value: slice(value),
            flags: 0,
        };
        let fields: Vec<_> = fields.into_iter().map(field).collect();
        // SAFETY: the fields' text lasts for `'a` and is copied, and the new body is ours.
        let raw =
            unsafe { create(|out, _| sys::weft_body_new_form(fields.as_ptr(), fields.len(), out)) };
        Ok(Body::of_native(raw?, None))
    }

    /// Takes from `stream` as fast as the server takes the body. It can be sent only once.
    pub fn from_stream<T: Into<Bytes>, E: Into<BoxError>>(
        stream: impl futures_core::Stream<Item = Result<T, E>> + Send + 'static,
    ) -> Body {
        Body::of_frames(stream::of_stream(stream), false, None)
    }

    /// The same for any `http_body::Body`, with its length and trailers.
    pub fn wrap(body: impl http_body::Body<Error: Into<BoxError>> + Send + 'static) -> Body {
        if body.is_end_stream() {
            return Body::default();
        }
        let length = body.size_hint().exact();
        Body::of_frames(stream::of_body(body), false, length)
    }

    /// The same for a reader, which may block and so gets a thread.
    pub fn from_reader(reader: impl std::io::Read + Send + 'static) -> Body {
        Body::of_frames(stream::of_reader(reader), true, None)
    }

    /// A streamed body that survives retries and redirects: `open` makes it anew each time.
    pub fn repeatable(open: impl Fn() -> Body + Send + Sync + 'static) -> Body {
        Body::of(Kind::Repeatable(Arc::new(open)), None)
    }

    /// Declares the length of a streamed body, which is then sent with a Content-Length.
    pub fn with_length(mut self, length: u64) -> Body {
        self.remaining = Some(length);
        self
    }

    /// How many bytes are left, if that is known.
    pub fn length(&self) -> Option<u64> {
        match self.kind {
            Kind::None => Some(self.buffered.len() as u64),
            _ => self.remaining,
        }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self.kind, Kind::None) && self.buffered.is_empty()
    }
}

macro_rules! from_bytes {
    ($($type:ty),*) => {$(
        impl From<$type> for Body {
            fn from(bytes: $type) -> Body {
                Body { buffered: bytes.into(), ..Body::default() }
            }
        }
    )*};
}

from_bytes!(Bytes, Vec<u8>, String, &'static [u8], &'static str);

impl From<()> for Body {
    fn from((): ()) -> Body {
        Body::default()
    }
}

impl std::fmt::Debug for Body {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut body = f.debug_struct("Body");
        body.field("length", &self.length()).finish_non_exhaustive()
    }
}
