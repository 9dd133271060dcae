//! Ownership of libweft's handles, and the conversions of plain values.

use crate::sys;
use std::borrow::Cow;
use std::ffi::{c_char, c_void, CStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

pub trait Release {
    const RELEASE: unsafe extern "C" fn(*mut Self);
}

pub trait Retain: Release {
    const RETAIN: unsafe extern "C" fn(*mut Self) -> *mut Self;
}

macro_rules! handles {
    ($($type:ident: $release:ident $(, $retain:ident)?;)*) => {$(
        impl Release for sys::$type {
            const RELEASE: unsafe extern "C" fn(*mut Self) = sys::$release;
        }
        $(impl Retain for sys::$type {
            const RETAIN: unsafe extern "C" fn(*mut Self) -> *mut Self = sys::$retain;
        })?
    )*};
}

handles! {
    weft_body: weft_body_release, weft_body_retain;
    weft_cache: weft_cache_release, weft_cache_retain;
    weft_cache_listing: weft_cache_listing_release;
    weft_call: weft_call_release, weft_call_retain;
    weft_chain: weft_chain_release, weft_chain_retain;
    weft_challenges: weft_challenges_release, weft_challenges_retain;
    weft_client: weft_client_release, weft_client_retain;
    weft_client_builder: weft_client_builder_release;
    weft_cookie_jar: weft_cookie_jar_release, weft_cookie_jar_retain;
    weft_cookie_list: weft_cookie_list_release;
    weft_error: weft_error_release, weft_error_retain;
    weft_event_source: weft_event_source_release, weft_event_source_retain;
    weft_har: weft_har_release, weft_har_retain;
    weft_logger: weft_logger_release, weft_logger_retain;
    weft_mock: weft_mock_release, weft_mock_retain;
    weft_multipart_builder: weft_multipart_builder_release;
    weft_multipart_reader: weft_multipart_reader_release;
    weft_notice: weft_notice_release, weft_notice_retain;
    weft_prompt: weft_prompt_release, weft_prompt_retain;
    weft_queue: weft_queue_release, weft_queue_retain;
    weft_request: weft_request_release, weft_request_retain;
    weft_request_builder: weft_request_builder_release;
    weft_response: weft_response_release, weft_response_retain;
    weft_response_builder: weft_response_builder_release;
    weft_route: weft_route_release, weft_route_retain;
    weft_sink: weft_sink_release, weft_sink_retain;
    weft_source: weft_source_release, weft_source_retain;
    weft_url: weft_url_release, weft_url_retain;
    weft_url_builder: weft_url_builder_release;
    weft_websocket: weft_websocket_release, weft_websocket_retain;
}

/// One reference to a live object. Only a builder's may be null, which its functions accept.
pub struct Handle<T: Release>(*mut T);

// SAFETY: libweft's handles may be used and released on any thread.
unsafe impl<T: Release> Send for Handle<T> {}
// SAFETY: they may be shared too, but for builders, sources and sinks. This crate changes those
// only through `&mut` or by value.
unsafe impl<T: Release> Sync for Handle<T> {}

impl<T: Release> Handle<T> {
    /// # Safety
    /// The caller owns a reference to `pointer`, and gives it up.
    pub unsafe fn adopt(pointer: *mut T) -> Self {
        Handle(pointer)
    }

    pub fn ptr(&self) -> *mut T {
        self.0
    }

    /// For the `_build` functions, which free their builder.
    pub fn into_ptr(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl<T: Retain> Handle<T> {
    /// # Safety
    /// `pointer` is null or live.
    pub unsafe fn retain(pointer: *mut T) -> Option<Self> {
        // SAFETY: the caller says that it is live.
        (!pointer.is_null()).then(|| Handle(unsafe { T::RETAIN(pointer) }))
    }
}

impl<T: Retain> Clone for Handle<T> {
    fn clone(&self) -> Self {
        // SAFETY: our own reference keeps it live.
        Handle(unsafe { T::RETAIN(self.0) })
    }
}

impl<T: Release> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: we own this reference, and release it once.
        unsafe { T::RELEASE(self.0) }
    }
}

impl<T: Release> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

pub const ABSENT: sys::weft_slice = sys::weft_slice {
    data: std::ptr::null(),
    length: 0,
};

/// The result borrows `bytes`, though its type cannot say so. It is never absent.
pub fn slice(bytes: &(impl AsRef<[u8]> + ?Sized)) -> sys::weft_slice {
    let bytes = bytes.as_ref();
    sys::weft_slice {
        data: bytes.as_ptr().cast(),
        length: bytes.len(),
    }
}

pub fn optional(bytes: Option<&(impl AsRef<[u8]> + ?Sized)>) -> sys::weft_slice {
    bytes.map_or(ABSENT, slice)
}

pub fn path_slice(path: &(impl AsRef<Path> + ?Sized)) -> sys::weft_slice {
    slice(path.as_ref().as_os_str().as_bytes())
}

/// Rounds up, since 0 would mean no timeout at all.
pub fn millis(duration: Duration) -> u32 {
    u32::try_from(duration.as_nanos().div_ceil(1_000_000)).unwrap_or(u32::MAX)
}

/// -1 if unknown.
pub fn length(length: Option<u64>) -> i64 {
    length.map_or(-1, |length| length.try_into().unwrap_or(i64::MAX))
}

/// # Safety
/// `items` has `count` elements that stay unchanged for `'a`, or `count` is 0.
pub unsafe fn array<'a, T>(items: *const T, count: usize) -> &'a [T] {
    match count {
        0 => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { std::slice::from_raw_parts(items, count) },
    }
}

/// Calls one of the functions that lend an array from a handle.
///
/// # Safety
/// The array must last as long as the borrow of `handle`.
pub unsafe fn items<H: Release, T>(
    handle: &Handle<H>,
    get: unsafe extern "C" fn(*const H, *mut usize) -> *const T,
) -> &[T] {
    let mut count = 0;
    // SAFETY: the handle is live, and `get` sets the count of the array that it returns.
    unsafe { array(get(handle.ptr(), &mut count), count) }
}

/// Boxes `value` as a `user` pointer, with its destructor.
pub fn user_data<T: Send + Sync + 'static>(
    value: T,
) -> (*mut c_void, Option<sys::weft_destroy_fn>) {
    unsafe extern "C" fn destroy<T>(user: *mut c_void) {
        // SAFETY: libweft gives back the box from below, exactly once.
        let value = unsafe { Box::from_raw(user.cast::<T>()) };
        let _ = crate::task::catch(|| drop(value));
    }
    (Box::into_raw(Box::new(value)).cast(), Some(destroy::<T>))
}

/// The Rust form of a value that libweft lends.
pub trait FromAbi<Raw> {
    /// # Safety
    /// What `raw` points to is valid, for any lifetime that `Self` has.
    unsafe fn from_abi(raw: Raw) -> Self;
}

/// Implements `FromAbi`. The expressions may rely on its contract.
macro_rules! conversions {
    ($($type:ty = |$raw:ident: $from:ty| $value:expr;)*) => {$(
        impl $crate::abi::FromAbi<$from> for $type {
            #[allow(unused_unsafe)]
            unsafe fn from_abi($raw: $from) -> Self {
                // SAFETY: the caller says that what the value points to is valid.
                unsafe { $value }
            }
        }
    )*};
}

conversions! {
    bool = |raw: bool| raw;
    u16 = |raw: u16| raw;
    u32 = |raw: u32| raw;
    u64 = |raw: u64| raw;
    i64 = |raw: i64| raw;
    &[u8] = |raw: sys::weft_slice| array(raw.data.cast(), raw.length);
    Cow<'_, str> = |raw: sys::weft_slice| String::from_utf8_lossy(<&[u8]>::from_abi(raw));
    String = |raw: sys::weft_slice| Cow::from_abi(raw).into_owned();
    // Only for text that libweft says is ASCII or UTF-8.
    &str = |raw: sys::weft_slice| std::str::from_utf8(<&[u8]>::from_abi(raw)).unwrap_or_default();
    &str = |raw: *const c_char| CStr::from_ptr(raw).to_str().unwrap_or_default();
    SystemTime = |raw: i64| match Duration::from_millis(raw.unsigned_abs()) {
        before if raw < 0 => SystemTime::UNIX_EPOCH - before,
        after => SystemTime::UNIX_EPOCH + after,
    };
    Option<Duration> = |raw: i64| raw.try_into().ok().map(Duration::from_millis);
    http::Version = |raw: sys::weft_protocol| match raw {
        sys::WEFT_HTTP_1_0 => http::Version::HTTP_10,
        sys::WEFT_HTTP_2 => http::Version::HTTP_2,
        _ => http::Version::HTTP_11,
    };
}

impl<T: FromAbi<sys::weft_slice>> FromAbi<sys::weft_slice> for Option<T> {
    unsafe fn from_abi(raw: sys::weft_slice) -> Self {
        // SAFETY: the contract is the same for `T`.
        (!raw.data.is_null()).then(|| unsafe { T::from_abi(raw) })
    }
}

/// Methods that read one property of `self.raw`, which must last as long as that handle.
macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $type {
            // SAFETY: the handle is live, and what it lends lasts as long as the borrow of `self`.
            unsafe { $crate::abi::FromAbi::from_abi($crate::sys::$function(self.raw.ptr())) }
        }
    )*};
}

/// Chaining methods that each call one setter of `self.builder()`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($parameter:ident: $type:ty),*)
        => $function:ident($($argument:expr),*);)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $($parameter: $type),*) -> Self {
            // SAFETY: this builder is ours alone, and it copies or retains its arguments, which
            // borrow only from the parameters.
            unsafe { $crate::sys::$function(self.builder(), $($argument),*) };
            self
        }
    )*};
}

/// An enum of libweft's constants. The first variant stands for those of a later release.
macro_rules! constants {
    ($(#[$doc:meta])* $name:ident {
        $(#[$first_doc:meta])* $first:ident = $first_constant:ident,
        $($(#[$variant_doc:meta])* $variant:ident = $constant:ident,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(i32)]
        #[allow(missing_docs)]
        pub enum $name {
            $(#[$first_doc])* $first = $crate::sys::$first_constant,
            $($(#[$variant_doc])* $variant = $crate::sys::$constant,)*
        }

        $crate::abi::conversions! {
            $name = |raw: i32| $name::of(raw);
        }

        impl $name {
            pub(crate) fn of(raw: i32) -> Self {
                match raw {
                    $($crate::sys::$constant => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}

pub(crate) use {constants, conversions, getters, setters};
