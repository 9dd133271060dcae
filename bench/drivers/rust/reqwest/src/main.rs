//! reqwest on rustls, or on the system's OpenSSL when given `tls=openssl`.

use bench_workload::{measure_tasks, measure_threads, Options, Reply};
use bench_workload::{BODY_TYPE, HEADERS, READ_SIZE};
use bytes::Bytes;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue, CONTENT_LENGTH, CONTENT_TYPE};
use reqwest::{Body, Certificate, Client, ClientBuilder, Method, StatusCode, Version};
use rustls::crypto::aws_lc_rs;
use std::fs::File;
use std::io::Read;

const WINDOW: u32 = 16 << 20;

/// By default rustls also makes post-quantum and P-384 key shares, which cost more.
fn use_x25519() {
    let mut provider = aws_lc_rs::default_provider();
    provider.kx_groups = vec![aws_lc_rs::kx_group::X25519];
    provider.install_default().expect("the first provider");
}

fn builder(options: &Options, openssl: bool) -> ClientBuilder {
    let mut builder = Client::builder()
        .no_proxy()
        .gzip(options.gzip)
        .pool_max_idle_per_host(options.limit)
        .http2_initial_stream_window_size(WINDOW)
        .http2_initial_connection_window_size(4 * WINDOW);
    builder = match openssl {
        true => builder.tls_backend_native(),
        false => builder.tls_backend_rustls(),
    };
    // Knowing the protocol in advance keeps a cold burst on one connection.
    builder = match options.http {
        2 => builder.http2_prior_knowledge(),
        _ => builder.http1_only(),
    };
    if let Some(path) = &options.ca {
        let pem = std::fs::read(path).expect("ca");
        builder = builder.tls_certs_only([Certificate::from_pem(&pem).expect("ca")]);
    }
    builder
}

fn head(options: &Options) -> (Method, HeaderMap) {
    let mut headers = HeaderMap::with_capacity(8);
    for (name, value) in HEADERS {
        headers.insert(
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        );
    }
    if options.post.is_none() && options.upload.is_none() {
        return (Method::GET, headers);
    }
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(BODY_TYPE));
    (Method::POST, headers)
}

fn reply(status: StatusCode, version: Version, headers: &HeaderMap) -> Reply {
    Reply {
        status: status.as_u16(),
        http: if version == Version::HTTP_2 { 2 } else { 1 },
        has_content_type: headers.contains_key(CONTENT_TYPE),
        bytes: 0,
    }
}

/// Reads on the runtime's own thread, which costs less than tokio's file type.
fn stream(file: File) -> Body {
    let chunks = std::iter::from_fn(move || {
        let mut chunk = Vec::with_capacity(READ_SIZE);
        match (&file).take(READ_SIZE as u64).read_to_end(&mut chunk) {
            Ok(0) => None,
            result => Some(result.map(|_| Bytes::from(chunk))),
        }
    });
    Body::wrap_stream(futures_util::stream::iter(chunks))
}

async fn fetch(options: &Options, client: &Client, url: String) -> Reply {
    let (method, headers) = head(options);
    let mut request = reqwest::Request::new(method, url.parse().expect("url"));
    *request.headers_mut() = headers;
    *request.body_mut() = options.post.map(Body::from);
    if let Some(path) = &options.upload {
        let file = File::open(path).expect("upload");
        let size = file.metadata().expect("upload").len();
        request.headers_mut().insert(CONTENT_LENGTH, size.into());
        *request.body_mut() = Some(stream(file));
    }
    let mut response = client.execute(request).await.expect("the call");
    let mut reply = reply(response.status(), response.version(), response.headers());
    while let Some(chunk) = response.chunk().await.expect("the body") {
        reply.bytes += chunk.len();
    }
    reply
}

fn fetch_blocking(options: &Options, client: &reqwest::blocking::Client, url: String) -> Reply {
    let (method, headers) = head(options);
    let mut request = reqwest::blocking::Request::new(method, url.parse().expect("url"));
    *request.headers_mut() = headers;
    *request.body_mut() = options.post.map(Into::into);
    let response = client.execute(request).expect("the call");
    let mut reply = reply(response.status(), response.version(), response.headers());
    reply.bytes = response.bytes().expect("the body").len();
    reply
}

fn main() {
    let options = Options::parse();
    use_x25519();
    let openssl = options
        .arguments
        .get("tls")
        .is_some_and(|tls| tls == "openssl");
    let version = if openssl {
        "the system's OpenSSL"
    } else {
        "rustls"
    };
    // A lone caller does better to run the async client than to wake the blocking one's thread.
    if options.blocking && options.concurrency > 1 {
        let builder = reqwest::blocking::ClientBuilder::from(builder(options, openssl));
        let client = builder.timeout(None).build().expect("a client");
        measure_threads(options, version, |url| {
            fetch_blocking(options, &client, url)
        });
    }
    measure_tasks(
        options,
        version,
        || builder(options, openssl).build().expect("a client"),
        move |client, url| fetch(options, client, url),
    );
}
