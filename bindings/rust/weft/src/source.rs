//! The reading end of a body inside libweft.

use crate::abi::{items, FromAbi, Handle, ABSENT};
use crate::engine::Waiter;
use crate::error::{Error, Result};
use crate::{headers, sys};
use http::HeaderMap;
use std::task::{ready, Poll, Waker};

/// Each source has one of these at most, so nothing else can read it and end the loan of `piece`.
pub struct Source {
    pub raw: Handle<sys::weft_source>,
    /// What is left of the piece that the last read lent.
    piece: sys::weft_slice,
    /// `None` for one that never waits for the network.
    pub waiter: Option<Waiter>,
}

// SAFETY: `piece` points into memory that `raw` keeps, and that changes only through `&mut self`.
unsafe impl Send for Source {}
// SAFETY: as above.
unsafe impl Sync for Source {}

impl Source {
    pub fn new(raw: Handle<sys::weft_source>, waiter: Option<Waiter>) -> Source {
        let piece = ABSENT;
        Source { raw, piece, waiter }
    }

    pub fn piece(&self) -> &[u8] {
        // SAFETY: the piece is lent until the next read, which needs `&mut self`.
        unsafe { <&[u8]>::from_abi(self.piece) }
    }

    pub fn consume(&mut self, count: usize) {
        self.piece = crate::abi::slice(&self.piece()[count..]);
    }

    /// Replaces an empty piece, unless the body has ended. Blocks if there is no waker.
    pub fn poll_fill(&mut self, waker: Option<&Waker>) -> Poll<Result<()>> {
        if self.piece.length > 0 || self.exhausted() {
            return Poll::Ready(Ok(()));
        }
        let (raw, piece) = (self.raw.ptr(), &mut self.piece);
        let status = match (waker, &mut self.waiter) {
            (Some(waker), Some(waiter)) => ready!(waiter.poll(waker, |queue, tag| {
                // SAFETY: the source and the queue are live, and nothing is on loan.
                unsafe { sys::weft_source_try_read(raw, queue, tag, piece) }
            })),
            // SAFETY: the source is live, and nothing is on loan.
            _ => unsafe { sys::weft_source_read(raw, piece) },
        };
        Poll::Ready(match status {
            0.. => Ok(()),
            // SAFETY: the source lends its error.
            _ => Err(unsafe { Error::from_raw(status, sys::weft_source_error(raw)) }),
        })
    }

    pub fn exhausted(&self) -> bool {
        // SAFETY: the source is live.
        unsafe { sys::weft_source_exhausted(self.raw.ptr()) }
    }

    pub fn length(&self) -> Option<u64> {
        // SAFETY: the source is live.
        u64::try_from(unsafe { sys::weft_source_length(self.raw.ptr()) }).ok()
    }

    pub fn trailers(&self) -> Option<HeaderMap> {
        // SAFETY: trailers are final once there are any, and last as long as the source.
        unsafe {
            let fields = items(&self.raw, sys::weft_source_trailers);
            (!fields.is_empty()).then(|| headers::map(fields))
        }
    }
}
