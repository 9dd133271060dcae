//! http and https URLs, by the WHATWG URL Standard.

use crate::abi::{array, conversions, getters, optional, setters, slice, FromAbi, Handle};
use crate::error::{check, create, Error, Result};
use crate::sys;
use std::borrow::Cow;
use std::fmt;
use std::ptr::null;

/// A parsed URL, whose parts are still percent-encoded. Requests take it as they take text.
#[derive(Clone)]
pub struct Url {
    pub(crate) raw: Handle<sys::weft_url>,
}

conversions! {
    Option<Url> = |raw: *mut sys::weft_url| Handle::retain(raw).map(|raw| Url { raw });
}

impl Url {
    /// Parses an absolute URL.
    pub fn parse(text: &str) -> Result<Url> {
        Url::resolve(text, None)
    }

    /// Resolves a link against this URL.
    pub fn join(&self, link: &str) -> Result<Url> {
        Url::resolve(link, Some(self))
    }

    fn resolve(text: &str, base: Option<&Url>) -> Result<Url> {
        let base = base.map_or(null(), |base| base.raw.ptr());
        // SAFETY: the base is null or live, the text is copied, and the new URL is ours.
        let raw = unsafe { create(|out, e| sys::weft_url_parse(slice(text), base, out, e)) }?;
        Ok(Url { raw })
    }

    getters! {
        /// The whole URL in canonical form.
        as_str: &str = weft_url_text;
        /// `http` or `https`.
        scheme: &str = weft_url_scheme;
        /// Empty if there is none.
        username: &str = weft_url_username;
        /// Empty if there is none.
        password: &str = weft_url_password;
        /// Lower-case ASCII. An IPv6 address has no brackets.
        host: &str = weft_url_host;
        /// The scheme's default if none is written.
        port: u16 = weft_url_port;
        /// Always starts with a slash.
        path: &str = weft_url_path;
        /// Without the `?`.
        query: Option<&str> = weft_url_query;
        /// Without the `#`.
        fragment: Option<&str> = weft_url_fragment;
    }

    /// The path's segments, decoded.
    pub fn segments(&self) -> Result<Vec<Cow<'_, str>>> {
        let (mut items, mut count) = (null(), 0);
        // SAFETY: the URL lends the array and its text for as long as it lives.
        unsafe {
            check(sys::weft_url_segments(
                self.raw.ptr(),
                &mut items,
                &mut count,
            ))?;
            Ok(array(items, count)
                .iter()
                .map(|item| Cow::from_abi(*item))
                .collect())
        }
    }

    /// The query's pairs, decoded. A name without `=` has an empty value.
    pub fn parameters(&self) -> Result<Vec<(Cow<'_, str>, Cow<'_, str>)>> {
        let (mut items, mut count) = (null(), 0);
        // SAFETY: the URL lends the array and its text for as long as it lives.
        unsafe {
            check(sys::weft_url_parameters(
                self.raw.ptr(),
                &mut items,
                &mut count,
            ))?;
            let pairs = array(items, count).iter();
            Ok(pairs
                .map(|pair| (Cow::from_abi(pair.name), Cow::from_abi(pair.value)))
                .collect())
        }
    }

    /// Starts from a copy of this URL.
    pub fn to_builder(&self) -> UrlBuilder {
        // SAFETY: the URL is live, and the new builder is ours.
        let raw = unsafe { Handle::adopt(sys::weft_url_builder_new(self.raw.ptr())) };
        UrlBuilder { raw }
    }
}

/// Changes a URL. It takes plain text and escapes it, so that no part can spill into another.
#[derive(Debug)]
#[must_use]
pub struct UrlBuilder {
    raw: Handle<sys::weft_url_builder>,
}

impl UrlBuilder {
    fn builder(&self) -> *mut sys::weft_url_builder {
        self.raw.ptr()
    }

    setters! {
        /// `http` or `https`.
        scheme(scheme: &str) => weft_url_builder_set_scheme(slice(scheme));
        /// Two empty values remove it.
        user_info(username: &str, password: &str)
            => weft_url_builder_set_user_info(slice(username), slice(password));
        /// A name, in Unicode or ASCII, or an IP address.
        host(host: &str) => weft_url_builder_set_host(slice(host));
        /// `None` is the scheme's default.
        port(port: Option<u16>) => weft_url_builder_set_port(port.map_or(-1, i32::from));
        /// Appends one path segment. `.` and `..` are refused.
        segment(segment: &str) => weft_url_builder_add_segment(slice(segment));
        /// Appends a pair to the query.
        parameter(name: &str, value: &str)
            => weft_url_builder_add_parameter(slice(name), slice(value));
        /// Removes every pair called `name`.
        remove_parameter(name: &str) => weft_url_builder_remove_parameter(slice(name));
        /// `None` removes it.
        fragment(fragment: Option<&str>) => weft_url_builder_set_fragment(optional(fragment));
    }

    /// Makes the URL, or reports the first bad part.
    pub fn build(self) -> Result<Url> {
        let builder = self.raw.into_ptr();
        // SAFETY: `_build` frees the builder, and the new URL is ours.
        let raw = unsafe { create(|out, error| sys::weft_url_builder_build(builder, out, error)) }?;
        Ok(Url { raw })
    }
}

impl AsRef<str> for Url {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl std::str::FromStr for Url {
    type Err = Error;

    fn from_str(text: &str) -> Result<Url> {
        Url::parse(text)
    }
}

impl PartialEq for Url {
    fn eq(&self, other: &Url) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Url {}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
