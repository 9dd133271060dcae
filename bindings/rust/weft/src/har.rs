//! Recording calls as HAR.

use crate::abi::{setters, slice, Handle};
use crate::error::{check, create, Result};
use crate::source::Source;
use crate::{sys, Body, ClientBuilder};
use std::ptr::null_mut;

/// A recording in HAR 1.2, which a browser's network panel opens. It hides what a logger does.
#[derive(Clone, Debug)]
pub struct Har {
    raw: Handle<sys::weft_har>,
}

impl Har {
    /// Keeps the newest `max_bytes` of entries, or 16 MiB for 0, with the start of each body.
    pub fn new(max_bytes: u64, max_body_bytes: u64) -> Result<Har> {
        // SAFETY: the new recording is ours.
        let raw = unsafe { create(|out, _| sys::weft_har_new(max_bytes, max_body_bytes, out)) }?;
        Ok(Har { raw })
    }

    /// As [`Logger::hide`](crate::Logger::hide).
    pub fn hide(&self, name: &str) -> Result<()> {
        // SAFETY: the recording is live, and copies the name.
        check(unsafe { sys::weft_har_hide(self.raw.ptr(), slice(name)) })
    }

    /// While true, nothing is hidden.
    pub fn set_show_secrets(&self, show: bool) {
        // SAFETY: the recording is live.
        unsafe { sys::weft_har_set_show_secrets(self.raw.ptr(), show) }
    }

    /// The JSON of the entries so far. Reading it never waits.
    pub fn export(&self) -> Result<Body> {
        // SAFETY: the recording is live, and the new source is ours.
        let raw = unsafe { create(|out, _| sys::weft_har_export(self.raw.ptr(), out)) }?;
        Ok(Body::of_source(Source::new(raw, None)))
    }
}

impl ClientBuilder {
    setters! {
        /// Default: none. Any number of clients may share a recording.
        har(har: Option<&Har>)
            => weft_client_builder_set_har(har.map_or(null_mut(), |har| har.raw.ptr()));
    }
}
