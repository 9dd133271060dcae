//! Logging requests and responses as text.

use crate::abi::{constants, setters, slice, user_data, FromAbi, Handle};
use crate::error::{check, create, Result};
use crate::{sys, ClientBuilder};
use std::ffi::c_void;

constants! {
    /// How much a [`Logger`] writes.
    LogLevel {
        None = WEFT_LOG_NONE,
        /// Method, URL, status, time and sizes.
        Basic = WEFT_LOG_BASIC,
        Headers = WEFT_LOG_HEADERS,
        /// Also the first 4 KiB of text bodies.
        Body = WEFT_LOG_BODY,
    }
}

/// Logs calls, with credentials, cookies and sensitive headers hidden and control bytes escaped.
#[derive(Clone, Debug)]
pub struct Logger {
    raw: Handle<sys::weft_logger>,
}

impl Logger {
    /// `sink` gets records of whole lines, one at a time and on any thread. It must not block.
    pub fn new<F: Fn(&str) + Send + Sync + 'static>(level: LogLevel, sink: F) -> Result<Logger> {
        unsafe extern "C" fn write<F: Fn(&str)>(record: sys::weft_slice, user: *mut c_void) {
            // SAFETY: `user` is the `F` that lives until its `destroy`, and the record is lent to us.
            let (sink, record) = unsafe { (&*user.cast::<F>(), <&str>::from_abi(record)) };
            let _ = crate::task::catch(|| sink(record));
        }
        let (user, destroy) = user_data(sink);
        // SAFETY: the logger takes over `user`, which is what `write` expects, and is ours.
        let raw = unsafe {
            create(|out, _| {
                sys::weft_logger_new(level as i32, Some(write::<F>), user, destroy, out)
            })
        }?;
        Ok(Logger { raw })
    }

    /// Holds for requests from now on.
    pub fn set_level(&self, level: LogLevel) {
        // SAFETY: the logger is live. It knows the level, so this succeeds.
        unsafe { sys::weft_logger_set_level(self.raw.ptr(), level as i32) };
    }

    /// Also hides the values of the headers and query parameters called `name`.
    pub fn hide(&self, name: &str) -> Result<()> {
        // SAFETY: the logger is live, and copies the name.
        check(unsafe { sys::weft_logger_hide(self.raw.ptr(), slice(name)) })
    }

    /// While true, nothing is hidden.
    pub fn set_show_secrets(&self, show: bool) {
        // SAFETY: the logger is live.
        unsafe { sys::weft_logger_set_show_secrets(self.raw.ptr(), show) }
    }
}

impl ClientBuilder {
    setters! {
        /// Logs once per call, from its place among the application interceptors.
        logger(logger: &Logger) => weft_client_builder_add_logger(logger.raw.ptr());
        /// Logs every exchange as on the wire, from its place among the network interceptors.
        network_logger(logger: &Logger) => weft_client_builder_add_network_logger(logger.raw.ptr());
    }
}
