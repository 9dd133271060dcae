#![doc = include_str!("../../README.md")]

mod abi;
mod attempt;
mod body;
mod cache;
mod call;
mod chain;
mod client;
mod cookie;
mod dispatcher;
mod driver;
mod engine;
mod error;
mod event_source;
mod feed;
mod har;
mod head;
mod headers;
mod hook;
mod listener;
mod logger;
mod mock;
mod multipart;
mod options;
mod prompt;
mod read;
mod request;
mod request_builder;
mod response;
mod route;
mod scope;
#[cfg(feature = "tower")]
mod service;
mod source;
mod stream;
mod task;
mod url;
mod websocket;

use weft_sys as sys;

pub use attempt::{Acquisition, Attempt, AttemptReason};
pub use body::Body;
pub use cache::{Cache, CacheStatistic, CacheStatus};
pub use call::{Call, CallHandle, ResponseFuture};
pub use chain::Chain;
pub use client::{Client, ClientBuilder};
pub use cookie::{Cookie, CookieJar, SameSite};
pub use dispatcher::{Dispatcher, Pool};
pub use error::{Cause, Delivery, Error, ErrorKind, Phase, Result};
pub use event_source::{EventSource, ServerEvent};
pub use har::Har;
pub use head::{Challenge, Head};
pub use listener::{Notice, NoticeKind};
pub use logger::{LogLevel, Logger};
pub use mock::Mock;
pub use multipart::{Multipart, MultipartReader, Part};
pub use options::{Backoff, DohOptions, IpVersion, Protocols, TlsVersion};
pub use prompt::CookieStore;
pub use request::basic_credentials;
pub use request_builder::RequestBuilder;
pub use response::Response;
pub use route::{Certificate, Route};
#[cfg(feature = "tower")]
pub use service::ServiceFuture;
pub use url::{Url, UrlBuilder};
pub use websocket::{Message, WebSocket, WebSocketReceiver, WebSocketSender};
pub use {bytes::Bytes, http};

/// The release of the libweft that is running, such as `0.1.0`.
pub fn version() -> &'static str {
    // SAFETY: the string is static.
    unsafe { abi::FromAbi::from_abi(sys::weft_version()) }
}
