//! Headers, between libweft's arrays and the `http` crate's maps.

use crate::abi::{slice, FromAbi};
use crate::sys;
use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue};

/// The result borrows the name and the value.
pub fn field(name: &[u8], value: &[u8], sensitive: bool) -> sys::weft_header {
    sys::weft_header {
        name: slice(name),
        value: slice(value),
        flags: u32::from(sensitive) * sys::WEFT_HEADER_SENSITIVE,
        reserved: 0,
    }
}

/// The result borrows from `map`.
pub fn fields(map: &HeaderMap) -> Vec<sys::weft_header> {
    map.iter()
        .map(|(name, value)| field(name.as_ref(), value.as_bytes(), value.is_sensitive()))
        .collect()
}

/// Copies `fields`, with one allocation for all the values. A field that a `HeaderMap` cannot hold
/// is left out.
///
/// # Safety
/// The fields' slices are valid.
pub unsafe fn map(fields: &[sys::weft_header]) -> HeaderMap {
    // SAFETY: the caller's promise, and nothing borrowed outlives this function.
    let bytes = |slice| unsafe { <&[u8]>::from_abi(slice) };
    let mut values = Vec::with_capacity(fields.iter().map(|field| field.value.length).sum());
    for field in fields {
        values.extend_from_slice(bytes(field.value));
    }
    // One pass without an early exit is vectorised, and costs far less than a check of each value.
    let is_allowed = |byte: u8| (byte >= b' ') & (byte != 0x7f) | (byte == b'\t');
    let all_allowed = values
        .iter()
        .fold(true, |all, &byte| all & is_allowed(byte));
    let mut values = Bytes::from(values);
    let mut map = HeaderMap::try_with_capacity(fields.len()).unwrap_or_default();
    for field in fields {
        let name = HeaderName::from_bytes(bytes(field.name));
        let value = values.split_to(field.value.length);
        let value = match all_allowed {
            // SAFETY: it has only the bytes that a `HeaderValue` may hold.
            true => Ok(unsafe { HeaderValue::from_maybe_shared_unchecked(value) }),
            false => HeaderValue::from_maybe_shared(value),
        };
        if let (Ok(name), Ok(mut value)) = (name, value) {
            value.set_sensitive(field.flags & sys::WEFT_HEADER_SENSITIVE != 0);
            let _ = map.try_append(name, value);
        }
    }
    map
}
