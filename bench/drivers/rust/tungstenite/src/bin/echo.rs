//! The server of the WebSocket rows. Usage: echo LISTENING_DESCRIPTOR CERTIFICATE KEY

use std::error::Error;
use std::net::{TcpListener, TcpStream};
use std::os::fd::FromRawFd;

use openssl::ssl::{SslAcceptor, SslFiletype, SslMethod};

/// The first message holds the size of the client's bursts, each of which is echoed in one write.
fn serve(tls: &SslAcceptor, tcp: TcpStream) -> Result<(), Box<dyn Error>> {
    tcp.set_nodelay(true)?;
    let mut socket = tungstenite::accept(tls.accept(tcp)?)?;
    let burst: usize = socket.read()?.to_text()?.parse()?;
    loop {
        for _ in 0..burst {
            let message = socket.read()?;
            socket.write(message)?;
        }
        socket.flush()?;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let mut tls = SslAcceptor::mozilla_modern_v5(SslMethod::tls_server())?;
    tls.set_ciphersuites("TLS_AES_128_GCM_SHA256")?;
    tls.set_certificate_chain_file(&arguments[2])?;
    tls.set_private_key_file(&arguments[3], SslFiletype::PEM)?;
    tls.set_read_ahead(true);
    let tls = tls.build();
    // SAFETY: the runner passes a listening socket that nothing else in this process owns.
    let listener = unsafe { TcpListener::from_raw_fd(arguments[1].parse()?) };
    for tcp in listener.incoming() {
        let (tls, tcp) = (tls.clone(), tcp?);
        // A driver ends by hanging up, so an error is every connection's normal end.
        std::thread::spawn(move || serve(&tls, tcp).ok());
    }
    Ok(())
}
