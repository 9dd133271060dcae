//! Handing a body to libweft. One that only Rust can read is written to a sink by a job.

use crate::abi::{length, slice, user_data, Handle, ABSENT};
use crate::body::{Body, Kind};
use crate::engine::Waiter;
use crate::error::{create, Error, ErrorKind, Result};
use crate::scope::Spawner;
use crate::task::{block_on, catch, catch_async};
use crate::{headers, sys};
use std::ffi::c_void;
use std::future::poll_fn;
use std::io::BufRead;
use std::ptr::null_mut;
use std::sync::Arc;
use std::task::{ready, Poll, Waker};

/// Up to here a copy costs less than keeping the `Bytes` alive.
const LARGEST_COPY: usize = 2048;

struct Producer {
    open: Arc<dyn Fn() -> Body + Send + Sync>,
    spawner: Spawner,
}

impl Body {
    /// Whether sending it takes a job, and so a scope.
    pub(crate) fn needs_job(&self) -> bool {
        match &self.kind {
            Kind::None | Kind::Native(..) | Kind::Failed(_) => false,
            // Another call's scope has to last until its body has been read.
            Kind::Source(source) => !source.piece().is_empty() || self.scope.is_some(),
            Kind::Repeatable(_) | Kind::Frames { .. } => true,
        }
    }

    /// `spawner` is needed if `needs_job`. A body with a media type of its own keeps that.
    pub(crate) fn into_raw(
        self,
        media_type: Option<&str>,
        spawner: Option<&Spawner>,
    ) -> Result<Handle<sys::weft_body>> {
        let (media_type, length) = (media_type.map_or(ABSENT, slice), length(self.length()));
        if self.needs_job() {
            let refusal = || Error::new(ErrorKind::Invalid, "a streamed body cannot be used here");
            return self.into_fed(media_type, length, spawner.ok_or_else(refusal)?);
        }
        let bytes = slice(&self.buffered);
        // SAFETY: each function gives a body that is ours, and copies or retains what it is given.
        // Borrowed bytes do not move with their `Bytes`, which `destroy` drops. We give up a source
        // without having any of it on loan.
        unsafe {
            match self.kind {
                Kind::Failed(error) => Err(error),
                Kind::Native(raw, _) => Ok(raw),
                Kind::Source(source) => create(|out, _| {
                    sys::weft_body_new_source(media_type, length, source.raw.ptr(), out)
                }),
                _ if bytes.length <= LARGEST_COPY => {
                    create(|out, _| sys::weft_body_new_bytes(media_type, bytes, out))
                }
                _ => create(|out, _| {
                    let (user, destroy) = user_data(self.buffered);
                    sys::weft_body_new_borrowed(media_type, bytes, user, destroy, out)
                }),
            }
        }
    }

    fn into_fed(
        self,
        media_type: sys::weft_slice,
        length: i64,
        spawner: &Spawner,
    ) -> Result<Handle<sys::weft_body>> {
        let client = spawner.engine.root.ptr();
        if let Kind::Repeatable(open) = self.kind {
            let spawner = spawner.clone();
            let (user, destroy) = user_data(Producer { open, spawner });
            let run: Option<sys::weft_producer_fn> = Some(produce);
            // SAFETY: the client is live, `user` is what `produce` expects, and the body is ours.
            return unsafe {
                create(|out, _| {
                    sys::weft_body_new_producer(client, media_type, length, run, user, destroy, out)
                })
            };
        }
        let mut sink = null_mut();
        // SAFETY: the client is live, and on success both the body and the sink are ours.
        let (raw, sink) = unsafe {
            let raw = create(|out, _| {
                sys::weft_body_new_pipe(client, media_type, length, out, &mut sink)
            })?;
            (raw, Handle::adopt(sink))
        };
        Feed::new(self, sink, spawner).start()?;
        Ok(raw)
    }
}

unsafe extern "C" fn produce(sink: *mut sys::weft_sink, user: *mut c_void) {
    // SAFETY: `user` is the `Producer` that lives until `destroy`, and the sink is lent to us.
    let (producer, sink) = unsafe { (&*user.cast::<Producer>(), Handle::retain(sink)) };
    let body = catch(&*producer.open).unwrap_or_else(|error| Body::of(Kind::Failed(error), None));
    // A feed that does not start releases the sink, which fails the body.
    let _ = catch(|| sink.map(|sink| Feed::new(body, sink, &producer.spawner).start()));
}

struct Feed {
    body: Body,
    sink: Handle<sys::weft_sink>,
    spawner: Spawner,
    waiter: Waiter,
}

impl Feed {
    fn new(body: Body, sink: Handle<sys::weft_sink>, spawner: &Spawner) -> Feed {
        Feed {
            body,
            sink,
            spawner: spawner.clone(),
            waiter: Waiter::new(spawner.engine.clone()),
        }
    }

    fn start(self) -> Result<()> {
        if let Kind::Frames { blocks: true, .. } = self.body.kind {
            let thread = std::thread::Builder::new().name("weft-reader".into());
            let started = thread.spawn(|| block_on(self.run(true)));
            started.map_err(|error| Error::wrap(ErrorKind::System, error))?;
        } else {
            self.spawner.clone().spawn(Box::pin(self.run(false)));
        }
        Ok(())
    }

    async fn run(mut self, blocking: bool) {
        let copy = poll_fn(|context| self.poll_copy((!blocking).then_some(context.waker())));
        let result = catch_async(copy).await;
        let sink = self.sink.ptr();
        match result {
            Ok(()) => {
                let trailers = self
                    .body
                    .trailers()
                    .map(headers::fields)
                    .unwrap_or_default();
                // SAFETY: the sink is live, and copies the trailers. Its reader learns of a failure.
                unsafe { sys::weft_sink_finish(sink, trailers.as_ptr(), trailers.len()) };
            }
            // SAFETY: the sink is live, and retains the error. One that has ended ignores it.
            Err(error) => self
                .spawner
                .fail(error, |raw| unsafe { sys::weft_sink_fail(sink, raw) }),
        }
    }

    fn poll_copy(&mut self, waker: Option<&Waker>) -> Poll<Result<()>> {
        let sink = self.sink.ptr();
        loop {
            ready!(self.body.poll_fill(waker))?;
            let body = &mut self.body;
            if body.piece().is_empty() {
                return Poll::Ready(Ok(()));
            }
            let status = match waker {
                Some(waker) => ready!(self.waiter.poll(waker, |queue, tag| {
                    let (piece, mut written) = (slice(body.piece()), 0);
                    // SAFETY: the sink and the queue are live, and the piece is copied.
                    let status =
                        unsafe { sys::weft_sink_try_write(sink, piece, queue, tag, &mut written) };
                    body.consume(written);
                    status
                })),
                None => {
                    // SAFETY: the sink is live, and the piece is copied.
                    let status = unsafe { sys::weft_sink_write(sink, slice(body.piece())) };
                    body.consume(usize::MAX);
                    status
                }
            };
            crate::error::check(status)?;
        }
    }
}
