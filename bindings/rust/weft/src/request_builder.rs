//! A request in the making, with the settings of its call.

use crate::abi::{millis, setters, slice, Handle};
use crate::call::{Call, ResponseFuture};
use crate::error::{check, create, Result};
use crate::request::Draft;
use crate::scope::{Scope, Spawner};
use crate::task::Runtime;
use crate::{headers, sys, Body, Chain, Client, Multipart, Response};
use http::{HeaderMap, Request};
use std::future::IntoFuture;
use std::sync::Arc;
use std::time::Duration;

pub(crate) enum Target {
    Client(Client),
    Chain(Chain),
}

type Override = Box<dyn FnOnce(*mut sys::weft_call) -> sys::weft_status + Send + Sync>;

/// A request and its call's settings. Await it, or [`execute`](RequestBuilder::execute) it.
///
/// A bad URL or header is reported then, and nothing is sent.
#[must_use = "nothing is sent until this is awaited or executed"]
pub struct RequestBuilder {
    draft: Draft,
    target: Target,
    multipart: Option<Multipart>,
    gzip: bool,
    overrides: Vec<Override>,
}

/// Methods that each override a setting of the client for one call.
macro_rules! overrides {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty) => $function:ident($raw:expr);)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $value: $type) -> Self {
            // SAFETY: `prepare` passes a live call.
            self.overrides.push(Box::new(move |call| unsafe { sys::$function(call, $raw) }));
            self
        }
    )*};
}

impl RequestBuilder {
    pub(crate) fn new(target: Target, draft: Draft) -> RequestBuilder {
        RequestBuilder {
            draft,
            target,
            multipart: None,
            gzip: false,
            overrides: Vec::new(),
        }
    }

    pub(crate) fn from_http(target: Target, request: Request<Body>) -> RequestBuilder {
        RequestBuilder::new(target, Draft::from_http(request))
    }

    fn builder(&self) -> *mut sys::weft_request_builder {
        self.draft.raw.ptr()
    }

    setters! {
        /// Adds a header, beside any others of that name.
        header(name: impl AsRef<[u8]>, value: impl AsRef<[u8]>)
            => weft_request_builder_add_headers(&headers::field(name.as_ref(), value.as_ref(), false), 1);
        /// Adds a header that is kept from logs, and from other origins on a redirect.
        sensitive_header(name: impl AsRef<[u8]>, value: impl AsRef<[u8]>)
            => weft_request_builder_add_headers(&headers::field(name.as_ref(), value.as_ref(), true), 1);
        /// Adds all of `map`.
        headers(map: &HeaderMap)
            => weft_request_builder_add_headers(headers::fields(map).as_ptr(), map.len());
        /// Stops weft from supplying User-Agent, Accept-Encoding, Content-Type, Cookie or
        /// Authorization.
        suppress_header(name: impl AsRef<[u8]>) => weft_request_builder_suppress_header(slice(&name));
        /// Sets Authorization to Basic credentials.
        basic_auth(username: &str, password: &str) => weft_request_builder_set_basic_credentials(
            slice("Authorization"), slice(username), slice(password));
        /// Sets Authorization to a bearer token.
        bearer_auth(token: &str) => weft_request_builder_set_header(
            slice("Authorization"), slice(&format!("Bearer {token}")));
        /// Keeps stored responses apart by `key`, in place of the request's Authorization.
        cache_partition(key: &str) => weft_request_builder_set_cache_partition(slice(key));
        /// Stores and finds the response under `url`, which makes POST and QUERY cacheable.
        cache_url(url: &str) => weft_request_builder_set_cache_url(slice(url));
    }

    overrides! {
        /// As [`ClientBuilder::call_timeout`](crate::ClientBuilder::call_timeout).
        call_timeout(timeout: Duration) => weft_call_set_call_timeout(millis(timeout));
        /// As [`ClientBuilder::connect_timeout`](crate::ClientBuilder::connect_timeout).
        connect_timeout(timeout: Duration) => weft_call_set_connect_timeout(millis(timeout));
        /// As [`ClientBuilder::read_timeout`](crate::ClientBuilder::read_timeout).
        read_timeout(timeout: Duration) => weft_call_set_read_timeout(millis(timeout));
        /// As [`ClientBuilder::write_timeout`](crate::ClientBuilder::write_timeout).
        write_timeout(timeout: Duration) => weft_call_set_write_timeout(millis(timeout));
        /// As [`ClientBuilder::follow_redirects`](crate::ClientBuilder::follow_redirects).
        follow_redirects(follow: bool) => weft_call_set_follow_redirects(follow);
        /// As [`ClientBuilder::retry_on_failure`](crate::ClientBuilder::retry_on_failure).
        retry_on_failure(retry: bool) => weft_call_set_retry_on_failure(retry);
        /// Puts an awaited call outside the dispatcher's limits, as an executed one is.
        start_at_once(at_once: bool) => weft_call_set_start_at_once(at_once);
    }

    /// Sets the body.
    pub fn body(mut self, body: impl Into<Body>) -> Self {
        (self.draft.body, self.multipart) = (body.into(), None);
        self
    }

    /// Sets the body to `multipart`.
    pub fn multipart(mut self, multipart: Multipart) -> Self {
        (self.draft.body, self.multipart) = (Body::default(), Some(multipart));
        self
    }

    /// Compresses the body as it is sent, with `Content-Encoding: gzip`.
    pub fn gzip(mut self) -> Self {
        self.gzip = true;
        self
    }

    /// Lets the request be sent again after a failure, whatever its method.
    pub fn idempotent(self) -> Self {
        self.flag(sys::WEFT_REQUEST_IDEMPOTENT)
    }

    /// Keeps the body open while the response is read. Needs HTTP/2.
    pub fn duplex(self) -> Self {
        self.flag(sys::WEFT_REQUEST_DUPLEX)
    }

    /// Decodes the response even though the request sets its own Accept-Encoding.
    pub fn always_decode(self) -> Self {
        self.flag(sys::WEFT_REQUEST_ALWAYS_DECODE)
    }

    /// Lets the cookies of a jar or store join the request's own Cookie header, and not replace it.
    pub fn keep_cookies(self) -> Self {
        self.flag(sys::WEFT_REQUEST_KEEP_COOKIES)
    }

    /// Allows a body on GET and HEAD.
    pub fn any_body(self) -> Self {
        self.flag(sys::WEFT_REQUEST_ANY_BODY)
    }

    /// Accepts the 101 that your Upgrade and Connection headers ask for, over HTTP/1.1. The two
    /// bodies are then the new protocol's bytes.
    pub fn upgrade(self) -> Self {
        self.flag(sys::WEFT_REQUEST_UPGRADE)
    }

    fn flag(mut self, flag: u32) -> Self {
        self.draft.flags |= flag;
        self
    }

    /// Makes the call without starting it, so that you can take its [`handle`](Call::handle).
    pub fn build(self) -> Result<Call> {
        self.prepare(Runtime::current)
    }

    /// Runs the call on this thread, outside the dispatcher's limits, until the response's headers
    /// have arrived. Blocks.
    pub fn execute(self) -> Result<Response> {
        self.prepare(Runtime::default)?.execute()
    }

    pub(crate) fn has_overrides(&self) -> bool {
        !self.overrides.is_empty()
    }

    pub(crate) fn finish(mut self, runtime: fn() -> Runtime) -> Result<Prepared> {
        let streams = self.draft.body.needs_job() || self.multipart.is_some();
        let (scope, spawner) = match &self.target {
            Target::Chain(chain) => (None, Some(chain.spawner.clone())),
            Target::Client(client) if streams || client.has_hooks() => {
                let scope = Scope::new(client, runtime());
                let spawner = Spawner::new(&scope);
                (Some(scope), Some(spawner))
            }
            Target::Client(_) => (None, None),
        };
        if let Some(multipart) = self.multipart {
            self.draft.body = multipart.into_body(spawner.as_ref())?;
        }
        let mut request = self.draft.build(spawner.as_ref())?;
        if self.gzip {
            // SAFETY: the request is live, and its copy is ours.
            request =
                unsafe { create(|out, _| sys::weft_request_new_gzipped(request.ptr(), out)) }?;
        }
        Ok(Prepared {
            request,
            target: self.target,
            scope,
        })
    }

    fn prepare(mut self, runtime: fn() -> Runtime) -> Result<Call> {
        let overrides = std::mem::take(&mut self.overrides);
        let call = Call::new(self.finish(runtime)?)?;
        for apply in overrides {
            check(apply(call.raw.ptr()))?;
        }
        Ok(call)
    }
}

impl IntoFuture for RequestBuilder {
    type Output = Result<Response>;
    type IntoFuture = ResponseFuture;

    fn into_future(self) -> ResponseFuture {
        ResponseFuture::new(self.build())
    }
}

impl std::fmt::Debug for RequestBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RequestBuilder").finish_non_exhaustive()
    }
}

pub(crate) struct Prepared {
    pub request: Handle<sys::weft_request>,
    pub target: Target,
    pub scope: Option<Arc<Scope>>,
}
