//! All of a response but its body.

use crate::abi::{conversions, getters, items, slice, FromAbi, Handle};
use crate::error::{create, Result};
use crate::{headers, request, sys, Body, CacheStatus, CallHandle, Route};
use http::{HeaderMap, Request, StatusCode, Version};
use std::borrow::Cow;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

/// A response's status and headers, and how it came about.
pub struct Head {
    pub(crate) raw: Handle<sys::weft_response>,
    status: StatusCode,
    headers: OnceLock<HeaderMap>,
    /// Whether the status or the headers may differ from those of `raw`.
    pub(crate) edited: bool,
    pub(crate) call: Option<CallHandle>,
}

conversions! {
    Option<Head> = |raw: *mut sys::weft_response| Handle::retain(raw).map(Head::new);
}

impl Head {
    pub(crate) fn new(raw: Handle<sys::weft_response>) -> Head {
        // SAFETY: the response is live.
        let status = unsafe { sys::weft_response_status(raw.ptr()) };
        Head {
            raw,
            // Both libweft and the `http` crate allow 100 to 999.
            status: StatusCode::from_u16(status as u16).unwrap_or(StatusCode::BAD_GATEWAY),
            headers: OnceLock::new(),
            edited: false,
            call: None,
        }
    }

    /// The status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// For an interceptor to change the status.
    pub fn status_mut(&mut self) -> &mut StatusCode {
        self.edited = true;
        &mut self.status
    }

    /// The headers. A body that weft decodes has no Content-Encoding or Content-Length.
    pub fn headers(&self) -> &HeaderMap {
        // SAFETY: a response's headers are immutable, and last as long as it does.
        let copy = || unsafe { headers::map(items(&self.raw, sys::weft_response_headers)) };
        self.headers.get_or_init(copy)
    }

    /// For an interceptor to change the headers.
    pub fn headers_mut(&mut self) -> &mut HeaderMap {
        self.headers();
        self.edited = true;
        self.headers.get_mut().expect("it was filled just now")
    }

    pub(crate) fn set_headers(&mut self, headers: HeaderMap) {
        (self.headers, self.edited) = (headers.into(), true);
    }

    pub(crate) fn take_headers(&mut self) -> HeaderMap {
        self.headers();
        self.headers.take().unwrap_or_default()
    }

    /// The last value of one header, in any letter case, without making the whole map.
    pub fn header(&self, name: impl AsRef<str>) -> Option<&[u8]> {
        let name = name.as_ref();
        if self.edited {
            return Some(self.headers().get_all(name).iter().next_back()?.as_bytes());
        }
        // SAFETY: the response is live, and lends the value for as long as it is.
        unsafe { Option::from_abi(sys::weft_response_header(self.raw.ptr(), slice(name))) }
    }

    getters! {
        /// The protocol that carried it.
        version: Version = weft_response_protocol;
        /// HTTP/1's reason phrase. Empty on HTTP/2.
        reason: Cow<'_, str> = weft_response_reason;
        /// The redirect or challenge that led here.
        prior: Option<Head> = weft_response_prior;
        /// The response as the server sent it, if the network was used.
        network: Option<Head> = weft_response_network;
        /// The stored response that was served or validated.
        cached: Option<Head> = weft_response_cached;
        /// Whether it came from the cache.
        cache_status: CacheStatus = weft_response_cache_status;
        /// Why, as a stable name such as `fresh` or `expired`.
        cache_reason: &'static str = weft_response_cache_reason;
        /// The connection that carried it.
        route: Option<Route> = weft_response_route;
        /// When the request left.
        sent_at: SystemTime = weft_response_sent_at;
        /// When the headers arrived.
        received_at: SystemTime = weft_response_received_at;
        /// The wait that Retry-After asks for, in either of its forms.
        retry_after: Option<Duration> = weft_response_retry_after;
    }

    /// The URL that answered, after redirects. Empty for a response that no call has returned.
    pub fn url(&self) -> &str {
        // SAFETY: the response lends its request, which lends its URL and that its text.
        unsafe {
            let request = sys::weft_response_request(self.raw.ptr()).as_ref();
            let url = request.map(|request| sys::weft_request_url(request));
            url.map_or("", |url| FromAbi::from_abi(sys::weft_url_text(url)))
        }
    }

    /// The request that this answers, for an authenticator to add its credentials to.
    pub fn request(&self) -> Result<Request<Body>> {
        // SAFETY: the response lends its request.
        unsafe { request::to_http(sys::weft_response_request(self.raw.ptr())) }
    }

    /// That request with the headers that weft added. An error if the network was not used.
    pub fn network_request(&self) -> Result<Request<Body>> {
        // SAFETY: the response lends that request, if it has one.
        unsafe { request::to_http(sys::weft_response_network_request(self.raw.ptr())) }
    }

    /// The call that returned it, which has the timings.
    pub fn call(&self) -> Option<&CallHandle> {
        self.call.as_ref()
    }

    /// What WWW-Authenticate asks for, or Proxy-Authenticate if the status is 407.
    pub fn challenges(&self) -> Result<Vec<Challenge>> {
        // SAFETY: the response is live, and the new list is ours.
        let (raw, count) = unsafe {
            let raw = create(|out, _| sys::weft_challenges_parse(self.raw.ptr(), out))?;
            let count = sys::weft_challenges_count(raw.ptr());
            (raw, count)
        };
        let challenge = |index| Challenge {
            raw: raw.clone(),
            index,
        };
        Ok((0..count).map(challenge).collect())
    }
}

impl std::fmt::Debug for Head {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Head")
            .field("status", &self.status)
            .field("headers", self.headers())
            .finish_non_exhaustive()
    }
}

/// One way in which a server offers to authenticate.
#[derive(Clone, Debug)]
pub struct Challenge {
    raw: Handle<sys::weft_challenges>,
    index: usize,
}

impl Challenge {
    /// In lower case, such as `basic`.
    pub fn scheme(&self) -> &str {
        // SAFETY: the list is live, and lends the text for as long as it is.
        unsafe { FromAbi::from_abi(sys::weft_challenges_scheme(self.raw.ptr(), self.index)) }
    }

    /// The token68 that a scheme such as Negotiate sends in place of parameters.
    pub fn token(&self) -> Option<&str> {
        // SAFETY: as in `scheme`.
        unsafe { FromAbi::from_abi(sys::weft_challenges_token(self.raw.ptr(), self.index)) }
    }

    /// A parameter such as `realm`, without its quoting.
    pub fn parameter(&self, name: &str) -> Option<Cow<'_, str>> {
        let (raw, name) = (self.raw.ptr(), slice(name));
        // SAFETY: as in `scheme`.
        unsafe { FromAbi::from_abi(sys::weft_challenges_parameter(raw, self.index, name)) }
    }
}
