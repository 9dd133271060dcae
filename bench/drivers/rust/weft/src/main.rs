//! weft's Rust binding: awaited on tokio's reactor, or blocking.

use bench_workload::{measure_tasks, measure_threads, Options, Reply, BODY_TYPE, HEADERS};
use std::io::BufRead;
use weft::http::{header::CONTENT_TYPE, Version};
use weft::{Body, Client, Protocols, RequestBuilder, Response};

fn connect(options: &Options) -> weft::Result<Client> {
    let mut builder = Client::builder().proxy("direct");
    if options.http == 1 {
        builder = builder.protocols(Protocols::Http1);
    }
    if let Some(path) = &options.ca {
        builder = builder.ca_file(path);
    }
    let client = builder.build()?;
    let limit = options.limit as u32;
    client.dispatcher().set_max_calls(limit)?;
    client.dispatcher().set_max_calls_per_host(limit)?;
    client.pool().set_max_idle_connections(limit);
    Ok(client)
}

fn request(options: &Options, client: &Client, url: String) -> RequestBuilder {
    let file = |path| Body::file(path).expect("upload");
    let body = (options.post.map(Body::from)).or_else(|| options.upload.as_ref().map(file));
    let mut request = match body {
        Some(body) => client.post(url).header(CONTENT_TYPE, BODY_TYPE).body(body),
        None => client.get(url),
    };
    for (name, value) in HEADERS {
        request = request.header(name, value);
    }
    request
}

/// Makes the whole `HeaderMap`, as reqwest does, though `Response::header` would cost less.
fn reply(response: &Response) -> Reply {
    Reply {
        status: response.status().as_u16(),
        http: if response.version() == Version::HTTP_2 {
            2
        } else {
            1
        },
        has_content_type: response.headers().contains_key(CONTENT_TYPE),
        bytes: 0,
    }
}

async fn fetch(options: &Options, client: &Client, url: String) -> Reply {
    let mut response = request(options, client, url).await.expect("the call");
    let mut reply = reply(&response);
    while let Some(chunk) = response.chunk().await.expect("the body") {
        reply.bytes += chunk.len();
    }
    reply
}

fn fetch_blocking(options: &Options, client: &Client, url: String) -> Reply {
    let mut response = request(options, client, url).execute().expect("the call");
    let mut reply = reply(&response);
    let body = response.body_mut();
    while let count @ 1.. = body.fill_buf().expect("the body").len() {
        reply.bytes += count;
        body.consume(count);
    }
    reply
}

fn main() {
    let options = Options::parse();
    let connect = || connect(options).expect("a client");
    if options.blocking {
        let client = connect();
        measure_threads(options, weft::version(), |url| {
            fetch_blocking(options, &client, url)
        });
    }
    measure_tasks(options, weft::version(), connect, move |client, url| {
        fetch(options, client, url)
    });
}
