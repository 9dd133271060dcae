//! Interceptors.

use crate::abi::{getters, Handle};
use crate::engine::Engine;
use crate::error::Result;
use crate::hook::{CallbackSetter, QueueSetter};
use crate::request_builder::Target;
use crate::scope::Spawner;
use crate::task::{catch, catch_async};
use crate::{request, sys, Body, CallHandle, ClientBuilder, RequestBuilder, Response, Route};
use http::Request;
use std::future::Future;
use std::sync::Arc;

/// A call that has reached your interceptor.
#[derive(Clone)]
pub struct Chain {
    pub(crate) raw: Handle<sys::weft_chain>,
    pub(crate) spawner: Spawner,
}

impl Chain {
    fn new(engine: &Arc<Engine>, raw: Handle<sys::weft_chain>) -> Chain {
        // SAFETY: the chain lends its request and its call.
        let spawner = unsafe {
            let spawner = Spawner::of_hook(engine, sys::weft_chain_request(raw.ptr()));
            spawner.within(sys::weft_chain_call(raw.ptr()))
        };
        Chain { raw, spawner }
    }

    /// A copy of the request. Take one for each time that you proceed.
    ///
    /// It fails only for the rare URL that `http::Uri` cannot hold.
    pub fn request(&self) -> Result<Request<Body>> {
        // SAFETY: the chain lends its request.
        unsafe { request::to_http(sys::weft_chain_request(self.raw.ptr())) }
    }

    /// The call that takes `request` through the rest of the chain. Await it in an async
    /// interceptor, and execute it in a blocking one.
    pub fn proceed(&self, request: Request<impl Into<Body>>) -> RequestBuilder {
        RequestBuilder::from_http(Target::Chain(self.clone()), request.map(Into::into))
    }

    getters! {
        /// The call that the application started.
        call: CallHandle = weft_chain_call;
        /// The connection that will carry the exchange, for a network interceptor.
        route: Option<Route> = weft_chain_route;
    }

    fn finish(&self, result: Result<Response>) {
        let chain = self.raw.ptr();
        // SAFETY: the chain is live, and retains its answer. If it refuses that, the call has failed.
        unsafe {
            match result.and_then(|response| response.into_raw(Some(&self.spawner))) {
                Ok(response) => _ = sys::weft_chain_finish(chain, response.ptr()),
                Err(error) => self
                    .spawner
                    .fail(error, |raw| sys::weft_chain_fail(chain, raw)),
            }
        }
    }
}

impl std::fmt::Debug for Chain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Chain").field(&self.raw).finish()
    }
}

/// Interceptors, which run in the order that they are added, whatever their form.
impl ClientBuilder {
    /// Adds an application interceptor. It runs once per call, cache hits included, and may proceed
    /// any number of times. It must not block.
    ///
    /// ```
    /// let client = weft::Client::builder()
    ///     .interceptor(|chain| async move {
    ///         let mut request = chain.request()?;
    ///         request.headers_mut().insert("x-trace", 7.into());
    ///         chain.proceed(request).await
    ///     })
    ///     .build()?;
    /// # Ok::<(), weft::Error>(())
    /// ```
    pub fn interceptor<F>(self, interceptor: impl Fn(Chain) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        self.intercept(sys::weft_client_builder_add_queue_interceptor, interceptor)
    }

    /// Adds a network interceptor. It runs once per exchange, sees the headers and encoded bytes of
    /// the wire, and must proceed exactly once, to the same origin.
    pub fn network_interceptor<F>(
        self,
        interceptor: impl Fn(Chain) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        self.intercept(
            sys::weft_client_builder_add_queue_network_interceptor,
            interceptor,
        )
    }

    /// [`interceptor`](Self::interceptor) for code that blocks. It runs on the thread that executes
    /// the call, or for an awaited call on a thread of libweft's.
    pub fn blocking_interceptor(
        self,
        interceptor: impl Fn(Chain) -> Result<Response> + Send + Sync + 'static,
    ) -> Self {
        self.intercept_blocking(sys::weft_client_builder_add_interceptor, interceptor)
    }

    /// The same for [`network_interceptor`](Self::network_interceptor).
    pub fn blocking_network_interceptor(
        self,
        interceptor: impl Fn(Chain) -> Result<Response> + Send + Sync + 'static,
    ) -> Self {
        self.intercept_blocking(
            sys::weft_client_builder_add_network_interceptor,
            interceptor,
        )
    }

    fn intercept<F>(
        self,
        add: QueueSetter,
        interceptor: impl Fn(Chain) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        let interceptor = Arc::new(interceptor);
        self.queue_hook(add, move |engine, raw| {
            let (chain, interceptor) = (Chain::new(engine, raw), interceptor.clone());
            chain.spawner.clone().spawn(Box::pin(async move {
                chain.finish(catch_async(async { interceptor(chain.clone()).await }).await);
            }));
        })
    }

    fn intercept_blocking(
        self,
        add: CallbackSetter<sys::weft_chain>,
        interceptor: impl Fn(Chain) -> Result<Response> + Send + Sync + 'static,
    ) -> Self {
        self.scoped().callback_hook(add, move |engine, raw| {
            let chain = Chain::new(engine, raw);
            chain.finish(catch(|| interceptor(chain.clone())).and_then(|result| result));
        })
    }
}
