//! A test double for the network.

use crate::abi::{millis, setters, Handle};
use crate::error::{check, create, Error, Result};
use crate::{request, sys, Body, ClientBuilder, Delivery, ErrorKind, Response};
use std::ptr::null_mut;
use std::time::Duration;

/// Answers from a script, and records the requests. A request past the script's end fails.
#[derive(Clone, Debug)]
pub struct Mock {
    raw: Handle<sys::weft_mock>,
}

impl Mock {
    /// An empty script.
    pub fn new() -> Result<Mock> {
        // SAFETY: the new mock is ours.
        let raw = unsafe { create(|out, _| sys::weft_mock_new(out)) }?;
        Ok(Mock { raw })
    }

    /// The next request gets `response` after `delay`. Its body cannot be a stream.
    pub fn respond(&self, response: impl Into<Response>, delay: Duration) -> Result<()> {
        let response = response.into().into_raw(None)?;
        // SAFETY: the mock is live, and retains the response.
        check(unsafe { sys::weft_mock_add_response(self.raw.ptr(), response.ptr(), millis(delay)) })
    }

    /// The next request fails after `delay`.
    pub fn fail(&self, kind: ErrorKind, delivery: Delivery, delay: Duration) -> Result<()> {
        let (kind, delivery) = (kind as i32, delivery as i32);
        // SAFETY: the mock is live.
        check(unsafe { sys::weft_mock_add_failure(self.raw.ptr(), kind, delivery, millis(delay)) })
    }

    /// The oldest request that it has seen, with the headers that weft added and its whole body.
    pub fn take_request(&self) -> Result<Option<http::Request<Body>>> {
        let mut raw = null_mut();
        // SAFETY: the mock is live. A request is ours, and stays live to the end of its arm.
        unsafe {
            match sys::weft_mock_take_request(self.raw.ptr(), &mut raw) {
                sys::WEFT_OK => request::to_http(Handle::adopt(raw).ptr()).map(Some),
                sys::WEFT_END => Ok(None),
                status => Err(Error::from_status(status)),
            }
        }
    }
}

impl ClientBuilder {
    setters! {
        /// Puts `mock` in the place of connections and network interceptors.
        mock(mock: Option<&Mock>)
            => weft_client_builder_set_mock(mock.map_or(null_mut(), |mock| mock.raw.ptr()));
    }
}
