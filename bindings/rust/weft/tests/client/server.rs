//! Loopback servers: a closure for HTTP/1.1, and nghttpd for HTTP/2 and TLS.

use crate::support::{eventually, Scratch};
use std::io::{BufRead, BufReader, Read, Result, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

pub struct Exchange<'a> {
    /// The request line and the headers, with the names in lower case.
    pub head: Vec<String>,
    pub socket: &'a mut BufReader<TcpStream>,
}

impl Exchange<'_> {
    pub fn path(&self) -> &str {
        self.head[0].split(' ').nth(1).unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.iter();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    /// The lines up to an empty one.
    fn lines(&mut self) -> Result<Vec<String>> {
        let lines = self.socket.lines();
        lines
            .take_while(|line| !matches!(line.as_deref(), Ok("")))
            .collect()
    }

    pub fn take(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.socket.read_exact(&mut bytes).map(|()| bytes)
    }

    /// Any trailers follow the content, in brackets.
    pub fn body(&mut self) -> Result<Vec<u8>> {
        if self.header("transfer-encoding").is_none() {
            return self.take(
                self.header("content-length")
                    .map_or(0, |n| n.parse().unwrap()),
            );
        }
        let mut body = Vec::new();
        loop {
            let mut line = String::new();
            self.socket.read_line(&mut line)?;
            let size = usize::from_str_radix(line.trim(), 16).map_err(std::io::Error::other)?;
            if size == 0 {
                self.lines()?
                    .iter()
                    .try_for_each(|line| write!(body, "[{line}]"))?;
                return Ok(body);
            }
            body.extend_from_slice(&self.take(size + 2)?[..size]);
        }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.socket.get_mut().write_all(bytes.as_ref())
    }

    /// `head` is the status and any header lines.
    pub fn reply(&mut self, head: &str, body: impl AsRef<[u8]>) -> Result<()> {
        let length = body.as_ref().len();
        self.write(format!(
            "HTTP/1.1 {head}\r\ncontent-length: {length}\r\n\r\n"
        ))?;
        self.write(body)
    }

    pub fn await_close(&mut self) {
        let _ = std::io::copy(self.socket, &mut std::io::sink());
    }
}

/// Serves until the process ends, and returns its URL, which has no final slash.
pub fn serve(answer: impl Fn(&mut Exchange) -> Result<()> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let converse = Arc::new(move |socket: TcpStream| -> Result<()> {
        socket.set_nodelay(true)?;
        let (head, socket) = (Vec::new(), &mut BufReader::new(socket));
        let mut exchange = Exchange { head, socket };
        loop {
            exchange.head = exchange.lines()?;
            let Some((_, headers)) = exchange.head.split_first_mut() else {
                return Ok(());
            };
            for line in headers {
                let colon = line.find(':').unwrap();
                line[..colon].make_ascii_lowercase();
            }
            answer(&mut exchange)?;
        }
    });
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let converse = converse.clone();
            std::thread::spawn(move || converse(socket));
        }
    });
    url
}

/// Answers with the request's body, and with its headers as `seen-NAME`. `/redirect` gives a 307.
pub fn echo() -> String {
    serve(|exchange| {
        let body = exchange.body()?;
        if exchange.path() == "/redirect" {
            return exchange.reply("307 Moved\r\nlocation: /", "");
        }
        let head = format!("200 OK\r\nseen: {}", exchange.head.join("\r\nseen-"));
        exchange.reply(&head, body)
    })
}

/// Sends `start` and then nothing. Reports "request" as one arrives, and "closed" afterwards.
pub fn stalling(
    start: &'static str,
) -> (String, tokio::sync::mpsc::UnboundedReceiver<&'static str>) {
    let (sender, reports) = tokio::sync::mpsc::unbounded_channel();
    let url = serve(move |exchange| {
        exchange.write(start)?;
        let _ = sender.send("request");
        exchange.await_close();
        let _ = sender.send("closed");
        Ok(())
    });
    (url, reports)
}

pub fn shell(script: &str, arguments: &[&str]) -> String {
    let mut command = Command::new("sh");
    let output = command
        .args(["-ec", script, "sh"])
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Serves `/hello` with a trailer, and echoes uploads.
pub struct Nghttpd {
    process: Child,
    pub port: u16,
    pub directory: Scratch,
}

impl Nghttpd {
    pub fn start() -> Nghttpd {
        Nghttpd::start_with(&["--echo-upload", "--trailer=x-sum: 1"])
    }

    pub fn start_with(options: &[&str]) -> Nghttpd {
        let directory = Scratch::new();
        let script = "cd \"$1\"; printf hello >hello
            openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=weft \
                -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem";
        shell(script, &[directory.0.to_str().unwrap()]);
        // A socket that does not listen keeps its port from other tests, and lets nghttpd bind it.
        let reserved = tokio::net::TcpSocket::new_v4().unwrap();
        reserved.set_reuseaddr(true).unwrap();
        reserved.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let port = reserved.local_addr().unwrap().port();
        let process = Command::new("nghttpd")
            .arg("--address=127.0.0.1")
            .args(options)
            .args([&port.to_string(), "key.pem", "ca.pem"])
            .current_dir(&directory.0)
            .stderr(Stdio::null())
            .spawn()
            .expect("nghttpd, of Debian's nghttp2-server");
        let server = Nghttpd {
            process,
            port,
            directory,
        };
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}/hello", self.port)
    }

    pub fn builder(&self) -> weft::ClientBuilder {
        crate::support::builder().ca_file(self.directory.0.join("ca.pem"))
    }
}

impl Drop for Nghttpd {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
