//! Errors: what failed, where, and whether the server may have acted on the request.

use crate::abi::{constants, slice, FromAbi, Handle, Release};
use crate::engine::lock;
use crate::{sys, Response};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) type BoxError = Box<dyn std::error::Error + Send + Sync>;

constants! {
    /// What failed.
    ErrorKind {
        /// The system is out of descriptors or threads.
        System = WEFT_ERR_SYSTEM,
        OutOfMemory = WEFT_ERR_NOMEM,
        /// A bad argument, such as a line break in a header.
        Invalid = WEFT_ERR_INVALID,
        /// Not allowed now, such as sending on a closed WebSocket.
        State = WEFT_ERR_STATE,
        /// Something is larger than its limit.
        Limit = WEFT_ERR_LIMIT,
        /// Not an http or https URL.
        Url = WEFT_ERR_URL,
        Canceled = WEFT_ERR_CANCELED,
        Timeout = WEFT_ERR_TIMEOUT,
        Dns = WEFT_ERR_DNS,
        /// No address accepted a connection.
        Connect = WEFT_ERR_CONNECT,
        /// The client's policy rules out the address or scheme.
        Forbidden = WEFT_ERR_FORBIDDEN,
        Proxy = WEFT_ERR_PROXY,
        Tls = WEFT_ERR_TLS,
        /// The server's certificate is untrusted or for another name.
        Certificate = WEFT_ERR_CERTIFICATE,
        Pin = WEFT_ERR_PIN,
        /// The connection ended before the response's headers.
        ConnectionLost = WEFT_ERR_CONNECTION_LOST,
        StreamReset = WEFT_ERR_STREAM_RESET,
        /// The response's body was cut off.
        Truncated = WEFT_ERR_TRUNCATED,
        Protocol = WEFT_ERR_PROTOCOL,
        /// A compressed body is corrupt, or text is not UTF-8.
        Decoding = WEFT_ERR_DECODING,
        /// Too many redirects or authentication rounds.
        FollowUps = WEFT_ERR_FOLLOW_UPS,
        /// A body of yours failed, or had the wrong length.
        Body = WEFT_ERR_BODY,
        File = WEFT_ERR_FILE,
        /// A hook of yours failed or panicked.
        Hook = WEFT_ERR_HOOK,
        Rejected = WEFT_ERR_REJECTED,
        /// The dispatcher's bound on waiting calls was reached.
        QueueFull = WEFT_ERR_QUEUE_FULL,
        /// The client belongs to the parent process.
        Forked = WEFT_ERR_FORKED,
    }
}

constants! {
    /// What a call was doing when it failed.
    Phase {
        None = WEFT_PHASE_NONE,
        Queue = WEFT_PHASE_QUEUE,
        Hook = WEFT_PHASE_HOOK,
        Cache = WEFT_PHASE_CACHE,
        /// Waiting for a connection that another call is opening or using.
        Pool = WEFT_PHASE_POOL,
        Dns = WEFT_PHASE_DNS,
        Connect = WEFT_PHASE_CONNECT,
        Proxy = WEFT_PHASE_PROXY,
        Tls = WEFT_PHASE_TLS,
        Request = WEFT_PHASE_REQUEST,
        ResponseHeaders = WEFT_PHASE_RESPONSE_HEADERS,
        ResponseBody = WEFT_PHASE_RESPONSE_BODY,
    }
}

constants! {
    /// Whether the server may have acted on the request, over all of the call's attempts.
    Delivery {
        MaybeProcessed = WEFT_DELIVERY_MAYBE_PROCESSED,
        /// Any request can be sent again.
        NotSent = WEFT_DELIVERY_NOT_SENT,
        /// The server promised that it did not process the request, so it can be sent again.
        Refused = WEFT_DELIVERY_REFUSED,
    }
}

constants! {
    /// Whose number is behind an error.
    Cause {
        None = WEFT_CAUSE_NONE,
        Errno = WEFT_CAUSE_ERRNO,
        /// An `EAI_` code of `getaddrinfo`.
        Resolver = WEFT_CAUSE_RESOLVER,
        /// OpenSSL's reason code.
        Tls = WEFT_CAUSE_TLS,
        /// An `X509_V_ERR_` code.
        X509 = WEFT_CAUSE_X509,
        /// The error code of RST_STREAM or GOAWAY.
        Http2 = WEFT_CAUSE_HTTP2,
        /// The status with which a proxy or server refused.
        HttpStatus = WEFT_CAUSE_HTTP_STATUS,
    }
}

/// A failure. A status such as 404 is a response, not an error.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    phase: Phase,
    delivery: Delivery,
    cause: (Cause, i64),
    message: String,
    raw: Option<Handle<sys::weft_error>>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    refusal: Option<Arc<Mutex<Option<Response>>>>,
}

impl Error {
    /// An error with which to fail a hook or a body.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind,
            phase: Phase::None,
            delivery: Delivery::NotSent,
            cause: (Cause::None, 0),
            message: message.into(),
            raw: None,
            source: None,
            refusal: None,
        }))
    }

    /// Wraps an error of your own, which the caller gets back as the `source` of the call's error.
    pub fn hook(source: impl Into<BoxError>) -> Error {
        Error::wrap(ErrorKind::Hook, source)
    }

    pub(crate) fn wrap(kind: ErrorKind, source: impl Into<BoxError>) -> Error {
        let source = source.into();
        let mut error = Error::new(kind, source.to_string());
        error.0.source = Some(source.into());
        error
    }

    /// What failed.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What the call was doing.
    pub fn phase(&self) -> Phase {
        self.0.phase
    }

    /// Whether the server may have acted on the request.
    pub fn delivery(&self) -> Delivery {
        self.0.delivery
    }

    /// The number that the system, TLS or the peer gave.
    pub fn cause_code(&self) -> (Cause, i64) {
        self.0.cause
    }

    /// Takes the response that refused a WebSocket or an event source, with its unread body. An
    /// error and its clones have one between them.
    pub fn take_response(&self) -> Option<Response> {
        lock(self.0.refusal.as_ref()?).take()
    }

    /// Keeps `response` if its status is the cause.
    pub(crate) fn with_refusal(mut self, response: impl FnOnce() -> Option<Response>) -> Error {
        if self.0.cause.0 == Cause::HttpStatus {
            self.0.refusal = Some(Arc::new(Mutex::new(response())));
        }
        self
    }

    /// Restores the source of `original`, if this is what became of it inside libweft.
    pub(crate) fn inherit(&mut self, original: &Error) {
        if self.0.kind == original.0.kind {
            self.0.source.clone_from(&original.0.source);
        }
    }

    /// # Safety
    /// `raw` is live, or null for a failure that has only its `status`.
    pub(crate) unsafe fn from_raw(status: sys::weft_status, raw: *mut sys::weft_error) -> Error {
        if raw.is_null() {
            return Error::from_status(status);
        }
        // SAFETY: the caller says that it is live, and the message is copied.
        unsafe {
            let cause = Cause::of(sys::weft_error_cause(raw));
            Error(Box::new(Details {
                kind: ErrorKind::of(sys::weft_error_kind(raw)),
                phase: Phase::of(sys::weft_error_phase(raw)),
                delivery: Delivery::of(sys::weft_error_delivery(raw)),
                cause: (cause, sys::weft_error_cause_code(raw)),
                message: String::from_abi(sys::weft_str(sys::weft_error_message(raw))),
                raw: Handle::retain(raw),
                source: None,
                refusal: None,
            }))
        }
    }

    pub(crate) fn from_status(status: sys::weft_status) -> Error {
        let message = match status {
            sys::WEFT_ERR_INVALID => "an argument is not valid",
            sys::WEFT_ERR_STATE => "that is not allowed at this point",
            sys::WEFT_ERR_QUEUE_FULL => "too many calls are waiting in the dispatcher",
            // SAFETY: every status has a static name.
            _ => unsafe { <&str>::from_abi(sys::weft_status_name(status)) },
        };
        Error::new(ErrorKind::of(status), message)
    }

    /// `None` without memory.
    pub(crate) fn to_raw(&self) -> Option<Handle<sys::weft_error>> {
        let (kind, message) = (self.0.kind as i32, slice(&self.0.message));
        // SAFETY: the message is copied, and the new error is ours.
        let make = || unsafe { create(|out, _| sys::weft_error_new(kind, message, out)) };
        self.0.raw.clone().or_else(|| make().ok())
    }
}

pub(crate) fn check(status: sys::weft_status) -> Result<()> {
    match status {
        0.. => Ok(()),
        _ => Err(Error::from_status(status)),
    }
}

/// Runs a function whose last parameter is `weft_error **`.
///
/// # Safety
/// `function` leaves the error null, or sets it to one that we own.
pub(crate) unsafe fn attempt(
    function: impl FnOnce(*mut *mut sys::weft_error) -> sys::weft_status,
) -> Result<()> {
    let mut error = null_mut();
    let status = function(&mut error);
    match status {
        0.. => Ok(()),
        // SAFETY: the error is null or ours, and stays live to the end of the expression.
        _ => Err(unsafe { Error::from_raw(status, Handle::adopt(error).ptr()) }),
    }
}

/// The same for a function that also gives a new handle.
///
/// # Safety
/// As for `attempt`. On success, `function` sets the handle to one that we own.
pub(crate) unsafe fn create<T: Release>(
    function: impl FnOnce(*mut *mut T, *mut *mut sys::weft_error) -> sys::weft_status,
) -> Result<Handle<T>> {
    let mut out = null_mut();
    // SAFETY: the caller's promise.
    unsafe { attempt(|error| function(&mut out, error)).map(|()| Handle::adopt(out)) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("message", &self.0.message)
            .field("kind", &self.0.kind)
            .field("phase", &self.0.phase)
            .field("delivery", &self.0.delivery)
            .finish_non_exhaustive()
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        let kind = match (error.kind(), error.cause_code()) {
            (ErrorKind::Timeout, _) => io::ErrorKind::TimedOut,
            (ErrorKind::Truncated, _) => io::ErrorKind::UnexpectedEof,
            (ErrorKind::Protocol | ErrorKind::Decoding, _) => io::ErrorKind::InvalidData,
            (_, (Cause::Errno, code)) => io::Error::from_raw_os_error(code as i32).kind(),
            _ => io::ErrorKind::Other,
        };
        io::Error::new(kind, error)
    }
}

/// Takes back an error that came out of [`io::Read`], and treats any other as a hook's.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(Error::hook)
    }
}

impl From<http::Error> for Error {
    fn from(error: http::Error) -> Error {
        Error::wrap(ErrorKind::Invalid, error)
    }
}
