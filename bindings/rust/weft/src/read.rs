//! Reading a body, blocking or not.

use crate::abi::path_slice;
use crate::body::{Body, Kind};
use crate::engine::Waiter;
use crate::error::{create, Error, ErrorKind, Result};
use crate::scope::Scope;
use crate::source::Source;
use crate::{sys, task};
use bytes::{Buf, Bytes};
use http::HeaderMap;
use http_body::{Frame, SizeHint};
use std::future::poll_fn;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::pin::Pin;
use std::sync::PoisonError;
use std::task::{ready, Context, Poll, Waker};

/// A declared length is only the server's word, so no more than this is reserved for it.
const LARGEST_RESERVATION: u64 = 1 << 20;

fn unblocked<T>(polled: Poll<T>) -> T {
    match polled {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("a poll without a waker blocks"),
    }
}

fn utf8(bytes: Bytes) -> Result<String> {
    String::from_utf8(bytes.into()).map_err(|error| Error::wrap(ErrorKind::Decoding, error))
}

impl Body {
    /// The next piece, never an empty one, or `None` once the body is known to be whole.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>> {
        poll_fn(|context| self.poll_chunk(context.waker())).await
    }

    /// All the rest. [`ClientBuilder::max_response_bytes`](crate::ClientBuilder) limits its size.
    pub async fn to_bytes(&mut self) -> Result<Bytes> {
        let mut whole = Vec::new();
        poll_fn(|context| self.poll_whole(Some(context.waker()), &mut whole)).await
    }

    /// All the rest, which must be UTF-8.
    pub async fn text(&mut self) -> Result<String> {
        utf8(self.to_bytes().await?)
    }

    /// Writes the rest of a response's body to a file, which replaces `path` only once it is whole.
    pub async fn save(mut self, path: impl AsRef<Path>) -> Result<()> {
        self.tee(path.as_ref())?;
        poll_fn(|context| self.poll_each(Some(context.waker()), |_| {})).await
    }

    /// [`to_bytes`](Body::to_bytes), blocking.
    pub fn blocking_bytes(&mut self) -> Result<Bytes> {
        unblocked(self.poll_whole(None, &mut Vec::new()))
    }

    /// [`text`](Body::text), blocking.
    pub fn blocking_text(&mut self) -> Result<String> {
        utf8(self.blocking_bytes()?)
    }

    /// [`save`](Body::save), blocking.
    pub fn blocking_save(mut self, path: impl AsRef<Path>) -> Result<()> {
        self.tee(path.as_ref())?;
        unblocked(self.poll_each(None, |_| {}))
    }

    /// The trailer fields, once the body has been read to its end.
    pub fn trailers(&self) -> Option<&HeaderMap> {
        self.trailers.as_deref()
    }

    /// Makes `piece` non-empty, unless the body has ended. Blocks if there is no waker.
    pub(crate) fn poll_fill(&mut self, waker: Option<&Waker>) -> Poll<Result<()>> {
        while self.piece().is_empty() && !matches!(self.kind, Kind::None) {
            if let Err(error) = ready!(self.poll_step(waker)) {
                let error = Scope::explain(&self.scope, error);
                self.kind = Kind::Failed(error.clone());
                return Poll::Ready(Err(error));
            }
        }
        Poll::Ready(Ok(()))
    }

    fn poll_step(&mut self, waker: Option<&Waker>) -> Poll<Result<()>> {
        match &mut self.kind {
            Kind::None => {}
            Kind::Failed(error) => return Poll::Ready(Err(error.clone())),
            Kind::Repeatable(open) => *self = open(),
            Kind::Native(raw, engine) => {
                // SAFETY: the body is live, and the new source is ours.
                let raw = unsafe { create(|out, e| sys::weft_body_open(raw.ptr(), out, e)) }?;
                self.kind = Kind::Source(Source::new(raw, engine.take().map(Waiter::new)));
            }
            Kind::Source(source) => {
                ready!(source.poll_fill(waker))?;
                if source.piece().is_empty() {
                    self.trailers = source.trailers().map(Box::new);
                    self.kind = Kind::None;
                }
            }
            Kind::Frames { frames, .. } => {
                let frames = frames.get_mut().unwrap_or_else(PoisonError::into_inner);
                let frame = match waker {
                    Some(waker) => ready!(frames(&mut Context::from_waker(waker))),
                    None => task::block_on(poll_fn(frames)),
                };
                match frame.transpose()?.map(Frame::into_data) {
                    Some(Ok(data)) => self.buffered = data,
                    Some(Err(frame)) => self.trailers = frame.into_trailers().ok().map(Box::new),
                    None => self.kind = Kind::None,
                }
            }
        }
        Poll::Ready(Ok(()))
    }

    pub(crate) fn piece(&self) -> &[u8] {
        match &self.kind {
            Kind::Source(source) => source.piece(),
            _ => &self.buffered,
        }
    }

    fn take_piece(&mut self) -> Bytes {
        let piece = match &self.kind {
            Kind::Source(source) => Bytes::copy_from_slice(source.piece()),
            _ => self.buffered.clone(),
        };
        self.consume(piece.len());
        piece
    }

    fn poll_chunk(&mut self, waker: &Waker) -> Poll<Result<Option<Bytes>>> {
        ready!(self.poll_fill(Some(waker)))?;
        Poll::Ready(Ok((!self.piece().is_empty()).then(|| self.take_piece())))
    }

    fn poll_each(
        &mut self,
        waker: Option<&Waker>,
        mut take: impl FnMut(&[u8]),
    ) -> Poll<Result<()>> {
        loop {
            ready!(self.poll_fill(waker))?;
            match self.piece() {
                [] => return Poll::Ready(Ok(())),
                piece => take(piece),
            }
            self.consume(self.piece().len());
        }
    }

    fn poll_whole(&mut self, waker: Option<&Waker>, whole: &mut Vec<u8>) -> Poll<Result<Bytes>> {
        if whole.capacity() == 0 {
            whole.reserve_exact(self.length().unwrap_or(0).min(LARGEST_RESERVATION) as usize);
        }
        ready!(self.poll_each(waker, |piece| whole.extend_from_slice(piece)))?;
        Poll::Ready(Ok(std::mem::take(whole).into()))
    }

    /// The source, for libweft to read on from. It must have nothing on loan, which would be lost.
    pub(crate) fn bare_source(&mut self) -> Result<&mut Source> {
        match &mut self.kind {
            Kind::Source(source) if source.piece().is_empty() => Ok(source),
            Kind::Failed(error) => Err(error.clone()),
            _ => Err(Error::new(
                ErrorKind::State,
                "this needs a response's body, with no piece half read",
            )),
        }
    }

    fn tee(&mut self, path: &Path) -> Result<()> {
        let source = self.bare_source()?;
        let (raw, path) = (source.raw.ptr(), path_slice(path));
        // SAFETY: the new source is ours. It retains the old one, which we then stop reading.
        source.raw = unsafe { create(|out, e| sys::weft_source_new_saving(raw, path, out, e)) }?;
        Ok(())
    }
}

impl BufRead for Body {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        unblocked(self.poll_fill(None))?;
        Ok(self.piece())
    }

    fn consume(&mut self, count: usize) {
        let count = count.min(self.piece().len());
        self.remaining = self.remaining.map(|left| left.saturating_sub(count as u64));
        match &mut self.kind {
            Kind::Source(source) => source.consume(count),
            _ => self.buffered.advance(count),
        }
    }
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl futures_core::Stream for Body {
    type Item = Result<Bytes>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.poll_chunk(context.waker()).map(Result::transpose)
    }
}

impl http_body::Body for Body {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> crate::stream::Polled {
        Poll::Ready(match ready!(self.poll_chunk(context.waker()))? {
            Some(data) => Some(Ok(Frame::data(data))),
            None => self.trailers.take().map(|map| Ok(Frame::trailers(*map))),
        })
    }

    fn is_end_stream(&self) -> bool {
        self.is_absent() && self.trailers.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        self.length().map(SizeHint::with_exact).unwrap_or_default()
    }
}
