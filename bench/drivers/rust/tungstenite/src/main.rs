//! The WebSocket driver for tungstenite, on a blocking socket and the OpenSSL that weft uses.

use std::net::TcpStream;
use std::sync::Mutex;

use bench_workload::{measure_threads, Options, Reply};
use openssl::ssl::{SslConnector, SslMethod};
use tungstenite::{client::client_with_config, protocol::WebSocketConfig};
use tungstenite::{http::Uri, Bytes, Message};

fn main() {
    let options = Options::parse();
    let burst = options.burst.expect("burst=");
    let url: Uri = options.url.replacen("http", "ws", 1).parse().expect("url");
    let address = url.authority().expect("a host");

    let mut tls = SslConnector::builder(SslMethod::tls_client()).expect("a TLS context");
    tls.set_ca_file(options.ca.as_ref().expect("ca="))
        .expect("the authority");
    tls.set_read_ahead(true);
    let tcp = TcpStream::connect(address.as_str()).expect("a connection");
    tcp.set_nodelay(true).expect("TCP_NODELAY");
    let stream = tls.build().connect(address.host(), tcp).expect("TLS");
    // It zeroes this much before each read, and OpenSSL gives one record of 16 KiB at most.
    let config = WebSocketConfig::default().read_buffer_size(16 * 1024);
    let (mut socket, _) = client_with_config(&url, stream, Some(config)).expect("a WebSocket");
    socket.send(Message::text(burst.to_string())).expect("send");
    let socket = Mutex::new(socket);

    let message = Bytes::from_static(options.post.expect("post="));
    measure_threads(options, "on OpenSSL", |_| {
        let mut socket = socket.lock().expect("the socket");
        for _ in 0..burst {
            socket
                .write(Message::Binary(message.clone()))
                .expect("write");
        }
        socket.flush().expect("flush");
        Reply {
            status: 200,
            http: 1,
            has_content_type: true,
            bytes: (0..burst).map(|_| socket.read().expect("read").len()).sum(),
        }
    })
}
