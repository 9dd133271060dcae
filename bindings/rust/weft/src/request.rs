//! Requests, between libweft's type and the `http` crate's.

use crate::abi::{items, slice, user_data, FromAbi, Handle, ABSENT};
use crate::error::{create, Error, ErrorKind, Result};
use crate::scope::Spawner;
use crate::{headers, sys, Body};
use http::header::CONTENT_TYPE;
use http::{Extensions, HeaderValue, Method, Request, Uri};
use std::ptr::null_mut;

const EXTENSIONS_TAG: &str = "rust.extensions";

/// Rides in the extensions of a request that came from libweft, so that what the `http` crate has
/// no place for is still there when a hook sends it on.
#[derive(Clone)]
struct Origin {
    raw: Handle<sys::weft_request>,
    uri: Uri,
}

/// A request in the making. Its body and flags reach the builder last.
pub(crate) struct Draft {
    pub raw: Handle<sys::weft_request_builder>,
    pub method: Method,
    pub flags: u32,
    pub body: Body,
}

impl Draft {
    pub fn new(method: Method, url: &str) -> Draft {
        let draft = Draft::on(None, method);
        // SAFETY: the builder is ours, and copies the URL.
        unsafe { sys::weft_request_builder_set_url(draft.raw.ptr(), slice(url)) };
        draft
    }

    fn on(base: Option<&Handle<sys::weft_request>>, method: Method) -> Draft {
        // SAFETY: any base is live. The new builder is ours, and copies the method.
        unsafe {
            let builder = sys::weft_request_builder_new(base.map_or(null_mut(), Handle::ptr));
            if base.is_some() || method != Method::GET {
                sys::weft_request_builder_set_method(builder, slice(method.as_str()));
            }
            Draft {
                raw: Handle::adopt(builder),
                method,
                flags: base.map_or(0, |base| sys::weft_request_flags(base.ptr())),
                body: Body::default(),
            }
        }
    }

    pub fn from_http(request: Request<Body>) -> Draft {
        let (mut parts, body) = request.into_parts();
        let origin = parts.extensions.remove::<Origin>();
        let draft = Draft::on(origin.as_ref().map(|origin| &origin.raw), parts.method);
        let (builder, fields) = (draft.raw.ptr(), headers::fields(&parts.headers));
        // SAFETY: the builder is ours, and copies or takes over its arguments.
        unsafe {
            if origin.as_ref().is_none_or(|origin| origin.uri != parts.uri) {
                sys::weft_request_builder_set_url(builder, slice(&parts.uri.to_string()));
            }
            sys::weft_request_builder_clear_headers(builder);
            sys::weft_request_builder_add_headers(builder, fields.as_ptr(), fields.len());
            if origin.is_some() || !parts.extensions.is_empty() {
                let (user, destroy) = user_data::<Extensions>(parts.extensions);
                sys::weft_request_builder_set_tag(builder, slice(EXTENSIONS_TAG), user, destroy);
            }
        }
        Draft { body, ..draft }
    }

    pub fn build(mut self, spawner: Option<&Spawner>) -> Result<Handle<sys::weft_request>> {
        // The `http` crate does not tell an empty body from none, so the method decides.
        let usually_none = self.method.is_safe() || self.method == Method::DELETE;
        let body = if self.body.is_absent() && usually_none {
            self.flags |= sys::WEFT_REQUEST_ANY_BODY;
            None
        } else {
            Some(self.body.into_raw(None, spawner)?)
        };
        if let Some(spawner) = spawner {
            spawner.mark(&mut self.raw);
        }
        let builder = self.raw.into_ptr();
        // SAFETY: the builder is ours until `_build` frees it, and retains the body.
        unsafe {
            sys::weft_request_builder_set_body(
                builder,
                body.as_ref().map_or(null_mut(), Handle::ptr),
            );
            sys::weft_request_builder_set_flags(builder, self.flags);
            create(|out, error| sys::weft_request_builder_build(builder, out, error))
        }
    }
}

/// # Safety
/// `raw` is null or live.
pub(crate) unsafe fn to_http(raw: *mut sys::weft_request) -> Result<Request<Body>> {
    // SAFETY: the caller's promise.
    let raw = unsafe { Handle::retain(raw) };
    let raw = raw.ok_or_else(|| Error::new(ErrorKind::State, "there is no request"))?;
    let engine = Spawner::of(&raw).map(|spawner| spawner.engine);
    // SAFETY: all of these are lent by the request, which is immutable, and are copied or retained.
    // Only `Draft::from_http` sets the tag.
    unsafe {
        let url = <&[u8]>::from_abi(sys::weft_url_text(sys::weft_request_url(raw.ptr())));
        let uri = Uri::try_from(url).map_err(|error| Error::wrap(ErrorKind::Url, error))?;
        let method = <&[u8]>::from_abi(sys::weft_request_method(raw.ptr()));
        let body = Handle::retain(sys::weft_request_body(raw.ptr()));
        let media_type = body
            .as_ref()
            .map_or(ABSENT, |body| sys::weft_body_media_type(body.ptr()));
        let body = body.map(|body| Body::of_native(body, engine));

        let builder = Request::builder().method(method).uri(uri.clone());
        let mut request = builder.body(body.unwrap_or_default())?;
        *request.headers_mut() = headers::map(items(&raw, sys::weft_request_headers));
        // So that it is not lost if a hook replaces the body.
        if let Some(Ok(value)) = Option::<&[u8]>::from_abi(media_type).map(HeaderValue::from_bytes)
        {
            let _ = request.headers_mut().try_insert(CONTENT_TYPE, value);
        }
        let extensions = sys::weft_request_tag(raw.ptr(), slice(EXTENSIONS_TAG));
        if let Some(extensions) = extensions.cast::<Extensions>().as_ref() {
            request.extensions_mut().clone_from(extensions);
        }
        request.extensions_mut().insert(Origin { raw, uri });
        Ok(request)
    }
}

/// The value of an Authorization or Proxy-Authorization header with Basic credentials.
pub fn basic_credentials(username: &str, password: &str) -> Result<HeaderValue> {
    let (draft, name) = (
        Draft::new(Method::GET, "http://localhost"),
        slice("Authorization"),
    );
    let (username, password) = (slice(username), slice(password));
    // SAFETY: the builder is ours and copies its arguments. The request lends the value.
    let value = unsafe {
        sys::weft_request_builder_set_basic_credentials(draft.raw.ptr(), name, username, password);
        let request = draft.build(None)?;
        HeaderValue::from_bytes(<&[u8]>::from_abi(sys::weft_request_header(
            request.ptr(),
            name,
        )))
    };
    let mut value = value.map_err(http::Error::from)?;
    value.set_sensitive(true);
    Ok(value)
}
