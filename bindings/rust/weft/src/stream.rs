//! The user's streams, readers and `http_body` bodies, as one kind of stream of frames.

use crate::error::{BoxError, Error, ErrorKind, Result};
use bytes::{Buf, Bytes};
use futures_core::Stream;
use http_body::Frame;
use std::io::{self, Read};
use std::task::{Context, Poll};

const READ_SIZE: usize = 64 * 1024;

pub type Polled = Poll<Option<Result<Frame<Bytes>>>>;
pub type Frames = Box<dyn FnMut(&mut Context<'_>) -> Polled + Send>;

/// One of our own errors keeps its kind, as when an interceptor passes on a body that timed out.
fn failure(error: impl Into<BoxError>) -> Error {
    match error.into().downcast() {
        Ok(ours) => *ours,
        Err(other) => Error::wrap(ErrorKind::Body, other),
    }
}

pub fn of_stream<T: Into<Bytes>, E: Into<BoxError>>(
    stream: impl Stream<Item = Result<T, E>> + Send + 'static,
) -> Frames {
    let mut stream = Box::pin(stream);
    Box::new(move |context| {
        let polled = stream.as_mut().poll_next(context);
        polled
            .map_ok(|data| Frame::data(data.into()))
            .map_err(failure)
    })
}

pub fn of_body(body: impl http_body::Body<Error: Into<BoxError>> + Send + 'static) -> Frames {
    let mut body = Box::pin(body);
    Box::new(move |context| {
        let polled = body.as_mut().poll_frame(context).map_err(failure);
        polled.map_ok(|frame| frame.map_data(|mut data| data.copy_to_bytes(data.remaining())))
    })
}

/// Polling these frames blocks.
pub fn of_reader(mut reader: impl Read + Send + 'static) -> Frames {
    let mut buffer = vec![0; READ_SIZE];
    Box::new(move |_| loop {
        break Poll::Ready(match reader.read(&mut buffer) {
            Ok(0) => None,
            Ok(count) => Some(Ok(Frame::data(Bytes::copy_from_slice(&buffer[..count])))),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => Some(Err(error.downcast().unwrap_or_else(failure))),
        });
    })
}
