//! A client's plain settings. Its hooks are in `chain.rs`, `prompt.rs` and `listener.rs`.

use crate::abi::{constants, millis, optional, path_slice, setters, slice, ABSENT};
use crate::{sys, Cache, ClientBuilder, CookieJar};
use std::net::IpAddr;
use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

constants! {
    /// The versions of HTTP that a client speaks.
    Protocols {
        /// HTTP/2 where TLS offers it, else HTTP/1.1.
        Negotiate = WEFT_PROTOCOLS_NEGOTIATE,
        Http1 = WEFT_PROTOCOLS_HTTP_1_1,
        /// HTTP/2 on http URLs too.
        Http2PriorKnowledge = WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE,
    }
}

constants! {
    /// The addresses that a client dials.
    IpVersion {
        Any = WEFT_IP_ANY,
        V4 = WEFT_IP_V4,
        V6 = WEFT_IP_V6,
    }
}

constants! {
    /// A version of TLS.
    TlsVersion {
        None = WEFT_TLS_NONE,
        V1_2 = WEFT_TLS_1_2,
        V1_3 = WEFT_TLS_1_3,
    }
}

/// How to repeat calls. A zero in any field but `retries` means its default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    /// For each call.
    pub retries: u32,
    /// The span that the first wait is drawn from, which then doubles. Default: 500 ms.
    pub first_delay: Duration,
    /// Default: 30 s.
    pub max_delay: Duration,
    /// For all calls together. Ten that need no retry earn one back. Default: 100.
    pub budget: u32,
}

/// How to reach a DNS over HTTPS server.
#[derive(Clone, Debug, Default)]
pub struct DohOptions {
    /// The server's own addresses. If there are none, the system finds them.
    pub bootstrap: Vec<IpAddr>,
    /// Sends queries with POST, which keeps names out of the server's URL logs.
    pub post: bool,
    /// Also asks for names without a registrable domain, which otherwise fail.
    pub private_names: bool,
}

impl DohOptions {
    fn flags(&self) -> u32 {
        (u32::from(self.post) * sys::WEFT_DOH_POST)
            | (u32::from(self.private_names) * sys::WEFT_DOH_PRIVATE_NAMES)
    }
}

fn joined(addresses: &[IpAddr]) -> String {
    let texts: Vec<String> = addresses.iter().map(IpAddr::to_string).collect();
    texts.join(",")
}

/// Calls.
impl ClientBuilder {
    setters! {
        /// From the start, time in the queue included, to the body's end. Default: none.
        call_timeout(timeout: Duration) => weft_client_builder_set_call_timeout(millis(timeout));
        /// For each attempt at TCP, a proxy's tunnel and TLS together. Default: 10 s.
        connect_timeout(timeout: Duration)
            => weft_client_builder_set_connect_timeout(millis(timeout));
        /// For each wait for the server's bytes. Default: 60 s.
        read_timeout(timeout: Duration) => weft_client_builder_set_read_timeout(millis(timeout));
        /// For each wait until the server takes more of the request. Default: 60 s.
        write_timeout(timeout: Duration) => weft_client_builder_set_write_timeout(millis(timeout));
        /// Default: true.
        follow_redirects(follow: bool) => weft_client_builder_set_follow_redirects(follow);
        /// Whether a redirect from https to http is followed. Default: false.
        follow_insecure_redirects(follow: bool)
            => weft_client_builder_set_follow_insecure_redirects(follow);
        /// Redirects, authentication rounds and repeats, per call. Default: 20.
        max_follow_ups(count: u32) => weft_client_builder_set_max_follow_ups(count);
        /// Whether a request goes again when its connection fails and that is safe. Default: true.
        retry_on_failure(retry: bool) => weft_client_builder_set_retry_on_failure(retry);
        /// Reading fails past this many decoded bytes. Default: 0, no limit.
        max_response_bytes(limit: u64) => weft_client_builder_set_max_response_bytes(limit);
        /// For requests without their own.
        user_agent(agent: &str) => weft_client_builder_set_user_agent(slice(agent));
        /// Default: [`Protocols::Negotiate`].
        protocols(protocols: Protocols) => weft_client_builder_set_protocols(protocols as i32);
        /// Pings HTTP/2 connections and WebSockets this often. Default: never.
        ping_interval(interval: Duration) => weft_client_builder_set_ping_interval(millis(interval));
        /// Adds credentials that go to the scheme, host and port of `origin`, and nowhere else.
        basic_auth(origin: &str, username: &str, password: &str)
            => weft_client_builder_add_basic_credentials(
                slice(origin), slice(username), slice(password));
        /// The same with a bearer token.
        bearer_auth(origin: &str, token: &str)
            => weft_client_builder_add_bearer_token(slice(origin), slice(token));
        /// Repeats a call after a wait, when the server is overloaded or out of reach and that is
        /// safe. Default: never.
        backoff(backoff: Backoff) => weft_client_builder_set_backoff(
            backoff.retries, millis(backoff.first_delay), millis(backoff.max_delay), backoff.budget);
        /// Default: none. Unrelated clients may share one.
        cache(cache: Option<&Cache>)
            => weft_client_builder_set_cache(cache.map_or(null_mut(), |cache| cache.raw.ptr()));
        /// Default: none, so no cookies are kept.
        cookie_jar(jar: Option<&CookieJar>)
            => weft_client_builder_set_cookie_jar(jar.map_or(null_mut(), |jar| jar.raw.ptr()));
    }
}

/// Names, sockets and proxies.
impl ClientBuilder {
    setters! {
        /// Sends `host` at `port` to `addresses` without a lookup. Host `*` and port 0 match any.
        dns_override(host: &str, port: u16, addresses: &[IpAddr])
            => weft_client_builder_add_dns_override(slice(host), port, slice(&joined(addresses)));
        /// Resolves names by asking the server at `url`, with no fallback.
        dns_over_https(url: &str, options: &DohOptions) => weft_client_builder_set_doh(
            slice(url), slice(&joined(&options.bootstrap)), options.flags());
        /// Default: [`IpVersion::Any`].
        ip_version(version: IpVersion) => weft_client_builder_set_ip_version(version as i32);
        /// Whether a host's addresses race, 250 ms apart. Default: true.
        fast_fallback(race: bool) => weft_client_builder_set_fast_fallback(race);
        /// Connects from this interface, such as `eth0`, or this local address.
        interface(name: &str) => weft_client_builder_set_interface(slice(name));
        /// Makes every connection to this Unix socket.
        unix_socket(path: impl AsRef<Path>) => weft_client_builder_set_unix_socket(path_slice(&path));
        /// Uses `[scheme://][user:password@]host[:port]`, or no proxy for `direct`. The scheme is
        /// http, https, socks5 or socks5h. Default: the environment decides, as it does for curl.
        proxy(proxy: &str) => weft_client_builder_set_proxy(slice(proxy));
        /// Domains, addresses and CIDR blocks to reach directly, with commas between them.
        no_proxy(hosts: &str) => weft_client_builder_set_no_proxy(slice(hosts));
        /// For proxies whose URL has no credentials.
        proxy_auth(username: &str, password: &str)
            => weft_client_builder_set_proxy_credentials(slice(username), slice(password));
        /// Whether http URLs are allowed, after a redirect too. Default: true.
        allow_cleartext(allow: bool) => weft_client_builder_set_allow_cleartext(allow);
        /// For URLs that you do not trust: refuses loopback, private and other special addresses,
        /// and limits a call to 30 s and 32 MiB unless you set those. Default: false.
        public_only(public_only: bool) => weft_client_builder_set_public_only(public_only);
        /// Exempts an address or CIDR block from that rule.
        allow_addresses(block: &str) => weft_client_builder_add_allowed_addresses(slice(block));
    }
}

/// TLS.
impl ClientBuilder {
    setters! {
        /// Trusts the authorities in a PEM file, in place of the system's.
        ca_file(path: impl AsRef<Path>) => weft_client_builder_set_ca_file(path_slice(&path));
        /// The same for a directory prepared by `openssl rehash`.
        ca_directory(path: impl AsRef<Path>)
            => weft_client_builder_set_ca_directory(path_slice(&path));
        /// The same for PEM text.
        ca_pem(pem: impl AsRef<[u8]>) => weft_client_builder_set_ca_pem(slice(&pem));
        /// Whether the system's authorities stay trusted beside those. Default: false.
        keep_system_cas(keep: bool) => weft_client_builder_set_keep_system_cas(keep);
        /// The authorities to trust for HTTPS proxies.
        proxy_ca_file(path: impl AsRef<Path>)
            => weft_client_builder_set_proxy_ca_file(path_slice(&path));
        /// Accepts any certificate, which lets anyone on the path read and change the traffic.
        insecure_skip_verify(skip: bool) => weft_client_builder_set_insecure_skip_verify(skip);
        /// The identity to show, from PEM files. Without `key`, `certificate` holds that too.
        client_certificate_file(certificate: &Path, key: Option<&Path>, password: Option<&str>)
            => weft_client_builder_set_client_certificate_file(
                path_slice(certificate), key.map_or(ABSENT, path_slice), optional(password));
        /// The same from PEM text.
        client_certificate_pem(certificate: &[u8], key: Option<&[u8]>, password: Option<&str>)
            => weft_client_builder_set_client_certificate_pem(
                slice(certificate), optional(key), optional(password));
        /// Requires a key, as `sha256/BASE64`, in the chain of the hosts that match `pattern`: a
        /// host, `*.host` for one more label, or `**.host` for any number.
        pin(pattern: &str, pin: &str) => weft_client_builder_add_pin(slice(pattern), slice(pin));
        /// The same for the public key or certificate in a PEM or DER file.
        pin_file(pattern: &str, path: impl AsRef<Path>)
            => weft_client_builder_add_pin_file(slice(pattern), path_slice(&path));
        /// Default: 1.2 to 1.3.
        tls_versions(min: TlsVersion, max: TlsVersion)
            => weft_client_builder_set_tls_versions(min as i32, max as i32);
        /// OpenSSL's cipher list for TLS 1.2, and its list of suites for TLS 1.3.
        tls_ciphers(tls_1_2: Option<&str>, tls_1_3: Option<&str>)
            => weft_client_builder_set_tls_ciphers(optional(tls_1_2), optional(tls_1_3));
        /// Whether new connections resume earlier sessions. Default: true.
        tls_resumption(resume: bool) => weft_client_builder_set_tls_resumption(resume);
        /// Appends each connection's secrets to a file, for Wireshark.
        key_log_file(path: impl AsRef<Path>)
            => weft_client_builder_set_key_log_file(path_slice(&path));
    }
}
