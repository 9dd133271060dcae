//! The built-in cookie jar.

use crate::abi::{conversions, items, path_slice, slice, FromAbi, Handle};
use crate::error::{attempt, create, Result};
use crate::{sys, Url};
use std::path::Path;
use std::ptr::null;
use std::time::SystemTime;

/// A cookie's SameSite attribute, which changes nothing outside a browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum SameSite {
    Strict = sys::WEFT_COOKIE_SAME_SITE_STRICT,
    Lax = sys::WEFT_COOKIE_SAME_SITE_LAX,
    None = sys::WEFT_COOKIE_SAME_SITE_NONE,
}

/// A jar holds one cookie for each name, domain, path and value of `subdomains`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Cookie {
    pub name: Vec<u8>,
    pub value: Vec<u8>,
    pub domain: String,
    /// Empty means `/`.
    pub path: Vec<u8>,
    /// `None` for a session cookie.
    pub expires_at: Option<SystemTime>,
    /// Whether it also goes to hosts below its domain.
    pub subdomains: bool,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: Option<SameSite>,
}

conversions! {
    Cookie = |raw: &sys::weft_cookie| Cookie {
        name: <&[u8]>::from_abi(raw.name).to_vec(),
        value: <&[u8]>::from_abi(raw.value).to_vec(),
        domain: String::from_abi(raw.domain),
        path: <&[u8]>::from_abi(raw.path).to_vec(),
        expires_at: (raw.expires_at != 0).then(|| SystemTime::from_abi(raw.expires_at)),
        subdomains: raw.flags & sys::WEFT_COOKIE_SUBDOMAINS != 0,
        secure: raw.flags & sys::WEFT_COOKIE_SECURE != 0,
        http_only: raw.flags & sys::WEFT_COOKIE_HTTP_ONLY != 0,
        same_site: [SameSite::Strict, SameSite::Lax, SameSite::None]
            .into_iter()
            .find(|same_site| raw.flags & *same_site as u32 != 0),
    };
}

impl Cookie {
    /// The result borrows from `self`.
    fn to_raw(&self) -> sys::weft_cookie {
        // A time up to 1970 must stay in the past, and not become the 0 of a session cookie.
        let millis = |time: SystemTime| {
            let since = time
                .duration_since(SystemTime::UNIX_EPOCH)
                .unwrap_or_default();
            since.as_millis().clamp(1, i64::MAX as u128) as i64
        };
        sys::weft_cookie {
            name: slice(&self.name),
            value: slice(&self.value),
            domain: slice(&self.domain),
            path: slice(&self.path),
            expires_at: self.expires_at.map_or(0, millis),
            flags: (u32::from(self.subdomains) * sys::WEFT_COOKIE_SUBDOMAINS)
                | (u32::from(self.secure) * sys::WEFT_COOKIE_SECURE)
                | (u32::from(self.http_only) * sys::WEFT_COOKIE_HTTP_ONLY)
                | self.same_site.map_or(0, |same_site| same_site as u32),
            reserved: 0,
        }
    }
}

/// Keeps cookies by RFC 6265bis. Any number of clients may share one.
#[derive(Clone, Debug)]
pub struct CookieJar {
    pub(crate) raw: Handle<sys::weft_cookie_jar>,
}

impl CookieJar {
    /// An empty jar. It fails if the system has no public suffix list.
    pub fn new() -> Result<CookieJar> {
        // SAFETY: the new jar is ours.
        let raw = unsafe { create(|out, error| sys::weft_cookie_jar_new(out, error)) }?;
        Ok(CookieJar { raw })
    }

    /// Takes a Set-Cookie value as if `url` had sent it.
    pub fn receive(&self, url: &Url, set_cookie: impl AsRef<[u8]>) -> Result<()> {
        let (jar, url, text) = (self.raw.ptr(), url.raw.ptr(), slice(&set_cookie));
        // SAFETY: the jar and the URL are live, and the text is copied.
        unsafe { attempt(|error| sys::weft_cookie_jar_receive(jar, url, text, error)) }
    }

    /// Adds or replaces a cookie.
    pub fn set(&self, cookie: &Cookie) -> Result<()> {
        // SAFETY: the jar is live, and copies the cookie.
        unsafe { attempt(|e| sys::weft_cookie_jar_set(self.raw.ptr(), &cookie.to_raw(), e)) }
    }

    /// Removes the cookie that `cookie` would replace.
    pub fn remove(&self, cookie: &Cookie) -> Result<()> {
        // SAFETY: the jar is live, and keeps no pointer to the cookie.
        unsafe { attempt(|e| sys::weft_cookie_jar_remove(self.raw.ptr(), &cookie.to_raw(), e)) }
    }

    /// Removes all cookies.
    pub fn clear(&self) {
        // SAFETY: the jar is live.
        unsafe { sys::weft_cookie_jar_clear(self.raw.ptr()) }
    }

    /// The cookies for `url` in the order that they are sent, or all of them, oldest first.
    pub fn cookies(&self, url: Option<&Url>) -> Result<Vec<Cookie>> {
        let url = url.map_or(null(), |url| url.raw.ptr());
        // SAFETY: the jar and any URL are live. The list is ours and lends cookies, which are copied.
        unsafe {
            let list = create(|out, _| sys::weft_cookie_jar_list(self.raw.ptr(), url, out))?;
            let cookies = items(&list, sys::weft_cookie_list_items);
            Ok(cookies.iter().map(|raw| Cookie::from_abi(raw)).collect())
        }
    }

    /// Adds the cookies of a Netscape cookie file, as curl writes it. Waits for the disk.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<()> {
        // SAFETY: the jar is live, and keeps no pointer to the path.
        unsafe { attempt(|e| sys::weft_cookie_jar_load(self.raw.ptr(), path_slice(&path), e)) }
    }

    /// Replaces such a file in one step. Waits for the disk.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        // SAFETY: the jar is live, and keeps no pointer to the path.
        unsafe { attempt(|e| sys::weft_cookie_jar_save(self.raw.ptr(), path_slice(&path), e)) }
    }
}
