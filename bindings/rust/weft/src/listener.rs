//! Watching calls as they run.

use crate::abi::{constants, getters, Handle};
use crate::{request, sys, Body, CallHandle, ClientBuilder, Head};
use std::borrow::Cow;
use std::time::Duration;

constants! {
    /// What a [`Notice`] reports.
    NoticeKind {
        CallStart = WEFT_NOTICE_CALL_START,
        /// Only if the call has to wait. Text: the limit that is full.
        QueueStart = WEFT_NOTICE_QUEUE_START,
        QueueEnd = WEFT_NOTICE_QUEUE_END,
        CacheHit = WEFT_NOTICE_CACHE_HIT,
        CacheMiss = WEFT_NOTICE_CACHE_MISS,
        CacheConditionalHit = WEFT_NOTICE_CACHE_CONDITIONAL_HIT,
        /// only-if-cached found nothing.
        SatisfactionFailure = WEFT_NOTICE_SATISFACTION_FAILURE,
        ProxySelectStart = WEFT_NOTICE_PROXY_SELECT_START,
        /// Value: the number of proxies.
        ProxySelectEnd = WEFT_NOTICE_PROXY_SELECT_END,
        /// Text: the host.
        DnsStart = WEFT_NOTICE_DNS_START,
        /// Value: the number of addresses, 0 after a failure.
        DnsEnd = WEFT_NOTICE_DNS_END,
        /// Text: the address and port. Attempts may overlap.
        ConnectStart = WEFT_NOTICE_CONNECT_START,
        SecureConnectStart = WEFT_NOTICE_SECURE_CONNECT_START,
        /// Text: the TLS version and cipher.
        SecureConnectEnd = WEFT_NOTICE_SECURE_CONNECT_END,
        /// Text: the address and port.
        ConnectEnd = WEFT_NOTICE_CONNECT_END,
        /// Text: why.
        ConnectFailed = WEFT_NOTICE_CONNECT_FAILED,
        /// Value: the connection's id.
        ConnectionAcquired = WEFT_NOTICE_CONNECTION_ACQUIRED,
        RequestHeadersStart = WEFT_NOTICE_REQUEST_HEADERS_START,
        /// Has the request, as sent.
        RequestHeadersEnd = WEFT_NOTICE_REQUEST_HEADERS_END,
        RequestBodyStart = WEFT_NOTICE_REQUEST_BODY_START,
        /// Value: the bytes so far.
        RequestBodyProgress = WEFT_NOTICE_REQUEST_BODY_PROGRESS,
        /// Value: the bytes.
        RequestBodyEnd = WEFT_NOTICE_REQUEST_BODY_END,
        /// Text: why.
        RequestFailed = WEFT_NOTICE_REQUEST_FAILED,
        /// Value: the 1xx status. Has the response.
        InterimResponse = WEFT_NOTICE_INTERIM_RESPONSE,
        ResponseHeadersStart = WEFT_NOTICE_RESPONSE_HEADERS_START,
        /// Value: the status. Has the response.
        ResponseHeadersEnd = WEFT_NOTICE_RESPONSE_HEADERS_END,
        ResponseBodyStart = WEFT_NOTICE_RESPONSE_BODY_START,
        /// Value: the bytes so far, before decoding.
        ResponseBodyProgress = WEFT_NOTICE_RESPONSE_BODY_PROGRESS,
        /// Value: the bytes, before decoding.
        ResponseBodyEnd = WEFT_NOTICE_RESPONSE_BODY_END,
        /// Text: why.
        ResponseFailed = WEFT_NOTICE_RESPONSE_FAILED,
        /// Value: 1 if it follows up. Has that request.
        FollowUpDecision = WEFT_NOTICE_FOLLOW_UP_DECISION,
        /// Value: 1 if it retries. Text: the failure.
        RetryDecision = WEFT_NOTICE_RETRY_DECISION,
        /// Value: the connection's id.
        ConnectionReleased = WEFT_NOTICE_CONNECTION_RELEASED,
        Canceled = WEFT_NOTICE_CANCELED,
        /// The last notice of a call that did not fail.
        CallEnd = WEFT_NOTICE_CALL_END,
        /// The last notice of a call that failed. Text: why.
        CallFailed = WEFT_NOTICE_CALL_FAILED,
    }
}

/// Something that happened in a call.
#[derive(Clone, Debug)]
pub struct Notice {
    raw: Handle<sys::weft_notice>,
}

impl Notice {
    getters! {
        /// What happened.
        kind: NoticeKind = weft_notice_kind_of;
        /// The call that the application started.
        call: CallHandle = weft_notice_call;
        /// The number that the kind describes.
        value: i64 = weft_notice_value;
        /// The text that the kind describes.
        text: Cow<'_, str> = weft_notice_text;
        /// The response, if the kind has one.
        response: Option<Head> = weft_notice_response;
    }

    /// The request, if the kind has one.
    pub fn request(&self) -> Option<http::Request<Body>> {
        // SAFETY: the notice lends its request, if it has one.
        unsafe { request::to_http(sys::weft_notice_request(self.raw.ptr())) }.ok()
    }

    /// Since the call started.
    pub fn time(&self) -> Duration {
        // SAFETY: the notice is live.
        Duration::from_nanos(unsafe { sys::weft_notice_time(self.raw.ptr()) }.unsigned_abs())
    }
}

impl ClientBuilder {
    /// Adds a listener, which gets each call's notices in order, on any thread. It must not block.
    pub fn listener(self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let add = sys::weft_client_builder_add_listener;
        self.callback_hook(add, move |_, raw| listener(Notice { raw }))
    }
}
