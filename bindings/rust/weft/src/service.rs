//! A client as a `tower::Service`.

use crate::error::{BoxError, Error, Result};
use crate::{Body, Client, ResponseFuture};
use std::any::Any;
use std::future::{Future, IntoFuture};
use std::pin::Pin;
use std::task::{Context, Poll};

/// It is always ready: calls beyond the dispatcher's limits wait there.
impl<B> tower_service::Service<http::Request<B>> for Client
where
    B: http_body::Body<Error: Into<BoxError>> + Send + 'static,
{
    type Response = http::Response<Body>;
    type Error = Error;
    type Future = ServiceFuture;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<B>) -> ServiceFuture {
        // Wrapping one of our own bodies would stop it from being sent again after a redirect.
        let request = request.map(
            |mut body| match (&mut body as &mut dyn Any).downcast_mut() {
                Some(ours) => std::mem::take::<Body>(ours),
                None => Body::wrap(body),
            },
        );
        ServiceFuture(self.send(request).into_future())
    }
}

/// A [`ResponseFuture`] that gives the `http` crate's response.
#[must_use = "nothing is sent until this is polled"]
pub struct ServiceFuture(ResponseFuture);

impl Future for ServiceFuture {
    type Output = Result<http::Response<Body>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(context).map_ok(Into::into)
    }
}
