use crate::server::*;
use crate::support::*;
use std::io::{copy, BufRead, BufReader, Write};
use std::net::{IpAddr, Ipv4Addr, TcpStream};
use std::time::Duration;
use weft::http::Request;
use weft::{Body, Cause, DohOptions, ErrorKind, Head, IpVersion};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// Gives every name that is posted to it the address 127.0.0.1.
fn dns_server() -> String {
    serve(|exchange| {
        let query = exchange.body()?;
        let end = 12 + query[12..].iter().position(|&byte| byte == 0).unwrap() + 5;
        let asks_for_ipv4 = query[end - 3] == 1;
        let counts = [0x81, 0x80, 0, 1, 0, asks_for_ipv4.into(), 0, 0, 0, 0];
        let mut answer = [&query[..2], &counts, &query[12..end]].concat();
        if asks_for_ipv4 {
            answer.extend([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1]);
        }
        exchange.reply("200 OK\r\ncontent-type: application/dns-message", answer)
    })
}

#[test]
fn asks_its_own_dns_server() -> Outcome {
    let server = dns_server().replace("127.0.0.1", "dns.weft.test");
    let resolving = |private_names| {
        let (bootstrap, post) = (vec![LOOPBACK], true);
        builder().dns_over_https(
            &server,
            &DohOptions {
                bootstrap,
                post,
                private_names,
            },
        )
    };
    let url = echo().replace("127.0.0.1", "printer");
    assert_eq!(fetch(resolving(true), &url)?.status(), 200);
    assert_eq!(failure(resolving(false), &url), ErrorKind::Dns);
    Ok(())
}

#[test]
fn chooses_its_addresses() -> Outcome {
    let origin = echo();
    let url = origin.replace("127.0.0.1", "weft.test");
    let named = || builder().blocking_resolver(|_| Ok(vec![LOOPBACK]));
    let chosen = named().ip_version(IpVersion::V4).fast_fallback(false);
    let route = fetch(chosen.interface("127.0.0.2"), &url)?.route().unwrap();
    assert!(route.local_address().unwrap().starts_with("127.0.0.2:"));
    assert_eq!(format!("http://{}", route.remote_address()), origin);
    assert_eq!(
        failure(named().ip_version(IpVersion::V6), &url),
        ErrorKind::Dns
    );
    assert_eq!(
        failure(named().allow_cleartext(false), &url),
        ErrorKind::Forbidden
    );
    Ok(())
}

#[test]
fn connects_to_a_unix_socket() -> Outcome {
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixListener};
    // A path in the build directory could be too long for a socket.
    let name = format!("weft-test-{}", std::process::id());
    let listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)?;
    std::thread::spawn(move || {
        let mut socket = listener.accept()?.0;
        BufReader::new(&socket)
            .lines()
            .find(|line| matches!(line.as_deref(), Ok("") | Err(_)));
        socket.write_all(b"HTTP/1.1 204 Yes\r\n\r\n")
    });
    let local = builder().unix_socket(format!("\0{name}"));
    assert_eq!(fetch(local, "http://weft.test/")?.status(), 204);
    Ok(())
}

/// A proxy with one destination, for the user ada with the password secret.
fn tunnel_to(port: u16) -> String {
    serve(move |exchange| {
        if exchange.header("proxy-authorization") != Some("Basic YWRhOnNlY3JldA==") {
            return exchange.reply("407 Who\r\nproxy-authenticate: Ticket abc=", "");
        }
        exchange.write("HTTP/1.1 200 OK\r\n\r\n")?;
        let mut far = TcpStream::connect((LOOPBACK, port))?;
        let (mut from, mut to) = (far.try_clone()?, exchange.socket.get_ref().try_clone()?);
        std::thread::spawn(move || copy(&mut from, &mut to));
        copy(exchange.socket, &mut far).map(drop)
    })
}

fn answer_proxy(challenge: Head) -> weft::Result<Option<Request<Body>>> {
    let (mut request, credentials) = (
        challenge.request()?,
        weft::basic_credentials("ada", "secret")?,
    );
    request
        .headers_mut()
        .insert("proxy-authorization", credentials);
    Ok((challenge.challenges()?[0].token() == Some("abc=")).then_some(request))
}

#[test]
fn authenticates_to_a_tunnel() -> Outcome {
    let server = Nghttpd::start();
    let proxy = tunnel_to(server.port);
    let proxied = || server.builder().proxy(&proxy).no_proxy("");
    let refusal = fetch(proxied(), &server.url()).unwrap_err();
    assert_eq!(refusal.cause_code(), (Cause::HttpStatus, 407));
    for authenticated in [
        proxied().blocking_proxy_authenticator(answer_proxy),
        proxied().proxy_authenticator(|challenge| async { answer_proxy(challenge) }),
    ] {
        let head = fetch(authenticated, &server.url())?;
        assert_eq!(head.route().unwrap().proxy(), Some(&*proxy));
    }
    Ok(())
}

#[test]
fn manages_its_pool() -> Outcome {
    let (client, url) = (client(), echo());
    let pool = client.pool();
    client.preconnect(&url)?;
    eventually(|| pool.idle_connections() == 1);

    pool.set_max_connections_per_host(1);
    let connection = || async {
        client
            .get(&url)
            .await
            .unwrap()
            .route()
            .unwrap()
            .connection_id()
    };
    let ids = block_on(join_all((0..8).map(|_| connection())));
    assert_eq!(ids, [ids[0]; 8]);

    pool.set_max_age(Duration::from_millis(1));
    eventually(|| block_on(connection()) != ids[0]);
    pool.set_max_age(Duration::ZERO);
    pool.set_keep_alive(Duration::from_millis(1));
    eventually(|| pool.connections() == 0);

    pool.set_keep_alive(PATIENCE * 2);
    pool.set_max_idle_connections(0);
    block_on(connection());
    eventually(|| pool.connections() == 0);
    Ok(())
}
