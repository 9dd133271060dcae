//! The facts of one connection.

use crate::abi::{conversions, getters, FromAbi, Handle};
use crate::{sys, TlsVersion};
use std::borrow::Cow;
use std::time::SystemTime;

/// The connection that carried a response.
#[derive(Clone, Debug)]
pub struct Route {
    raw: Handle<sys::weft_route>,
}

/// A certificate in the server's chain.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Certificate<'a> {
    pub der: &'a [u8],
    pub subject: Cow<'a, str>,
    pub issuer: Cow<'a, str>,
    /// As [`ClientBuilder::pin`](crate::ClientBuilder::pin) takes it.
    pub pin: &'a str,
    pub not_before: SystemTime,
    pub not_after: SystemTime,
}

conversions! {
    Option<Route> = |raw: *mut sys::weft_route| Handle::retain(raw).map(|raw| Route { raw });
    Certificate<'_> = |raw: &sys::weft_certificate| Certificate {
        der: FromAbi::from_abi(raw.der),
        subject: FromAbi::from_abi(raw.subject),
        issuer: FromAbi::from_abi(raw.issuer),
        pin: FromAbi::from_abi(raw.pin),
        not_before: FromAbi::from_abi(raw.not_before),
        not_after: FromAbi::from_abi(raw.not_after),
    };
}

impl Route {
    getters! {
        /// Calls that see the same number shared a connection.
        connection_id: u64 = weft_route_connection_id;
        /// The protocol that it speaks.
        version: http::Version = weft_route_protocol;
        /// The socket's far end, which is the proxy if there is one, or a Unix socket's path.
        remote_address: Cow<'_, str> = weft_route_remote_address;
        /// The socket's near end, unless it is a Unix socket.
        local_address: Option<&str> = weft_route_local_address;
        /// The proxy's URL, without credentials.
        proxy: Option<&str> = weft_route_proxy;
        /// Of TLS with the origin.
        tls_version: TlsVersion = weft_route_tls_version;
        /// Such as `TLS_AES_128_GCM_SHA256`.
        tls_cipher: Option<&str> = weft_route_tls_cipher;
        /// Whether TLS resumed an earlier session.
        tls_resumed: bool = weft_route_tls_resumed;
    }

    /// The verified chain, from the server's certificate to the trusted one.
    pub fn certificates(&self) -> impl Iterator<Item = Certificate<'_>> {
        // SAFETY: the route lends each certificate for as long as it lives, and then gives null.
        (0..).map_while(|index| unsafe {
            let raw = sys::weft_route_certificate(self.raw.ptr(), index).as_ref()?;
            Some(Certificate::from_abi(raw))
        })
    }
}
