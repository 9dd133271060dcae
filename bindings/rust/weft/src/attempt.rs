//! The timings of a call.

use crate::abi::{constants, FromAbi};
use crate::{sys, CallHandle, ErrorKind, Url};
use http::StatusCode;
use std::mem::MaybeUninit;
use std::time::Duration;

constants! {
    /// Why an attempt was made.
    AttemptReason {
        First = WEFT_ATTEMPT_FIRST,
        /// The one before failed, and repeating it was safe.
        Retry = WEFT_ATTEMPT_RETRY,
        Redirect = WEFT_ATTEMPT_REDIRECT,
        Authentication = WEFT_ATTEMPT_AUTHENTICATION,
        /// The one before got 408, 417, 421 or 503.
        Repeat = WEFT_ATTEMPT_REPEAT,
        /// An interceptor proceeded again.
        Interceptor = WEFT_ATTEMPT_INTERCEPTOR,
    }
}

constants! {
    /// How an attempt came by its connection.
    Acquisition {
        /// It had none: a cache hit, or a failure to connect.
        None = WEFT_ACQUIRED_NONE,
        Pooled = WEFT_ACQUIRED_POOLED,
        /// It waited for one that another call opened or freed.
        Waited = WEFT_ACQUIRED_WAITED,
        Dialed = WEFT_ACQUIRED_DIALED,
    }
}

/// One attempt of a call. Times count from the call's start, and are `None` for what did not happen.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Attempt {
    pub url: Url,
    pub connection_id: u64,
    pub reason: AttemptReason,
    pub acquisition: Acquisition,
    pub status: Option<StatusCode>,
    pub failure: Option<ErrorKind>,
    pub start: Option<Duration>,
    pub dns_start: Option<Duration>,
    pub dns_end: Option<Duration>,
    pub connect_start: Option<Duration>,
    pub tls_start: Option<Duration>,
    pub tls_end: Option<Duration>,
    pub connect_end: Option<Duration>,
    pub request_start: Option<Duration>,
    pub request_end: Option<Duration>,
    pub response_start: Option<Duration>,
    pub response_end: Option<Duration>,
}

impl Attempt {
    pub(crate) fn of(call: &CallHandle, index: u32) -> Option<Attempt> {
        let mut raw = MaybeUninit::<sys::weft_attempt>::uninit();
        let (out, size) = (raw.as_mut_ptr(), size_of_val(&raw));
        // SAFETY: the call is live and lends the URL. On success it has filled in `size` bytes.
        let (raw, url) = unsafe {
            (sys::weft_call_attempt(call.raw.ptr(), index, out, size) == sys::WEFT_OK)
                .then_some(())?;
            (raw.assume_init(), Option::from_abi(raw.assume_init().url)?)
        };
        let time = |nanoseconds: i64| nanoseconds.try_into().ok().map(Duration::from_nanos);
        Some(Attempt {
            url,
            connection_id: raw.connection_id,
            reason: AttemptReason::of(raw.reason),
            acquisition: Acquisition::of(raw.acquisition),
            status: StatusCode::from_u16(raw.status as u16).ok(),
            failure: (raw.failure < 0).then(|| ErrorKind::of(raw.failure)),
            start: time(raw.start),
            dns_start: time(raw.dns_start),
            dns_end: time(raw.dns_end),
            connect_start: time(raw.connect_start),
            tls_start: time(raw.tls_start),
            tls_end: time(raw.tls_end),
            connect_end: time(raw.connect_end),
            request_start: time(raw.request_start),
            request_end: time(raw.request_end),
            response_start: time(raw.response_start),
            response_end: time(raw.response_end),
        })
    }
}
