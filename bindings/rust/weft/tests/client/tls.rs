use crate::server::*;
use crate::support::*;
use std::fs::read;
use weft::http::Version;
use weft::{Cause, ErrorKind, Protocols, TlsVersion};

#[test]
fn trusts_what_it_is_told_to() -> Outcome {
    let server = Nghttpd::start();
    let (directory, url) = (&server.directory.0, server.url());
    let authority = directory.join("ca.pem");
    let script = "cd \"$1\"; mkdir hashed; cp ca.pem hashed; openssl rehash hashed";
    shell(script, &[directory.to_str().unwrap()]);
    for trusting in [
        builder().ca_pem(read(&authority)?).keep_system_cas(true),
        builder().ca_directory(directory.join("hashed")),
        builder().insecure_skip_verify(true),
        server.builder().pin_file("127.0.0.1", &authority),
    ] {
        assert_eq!(fetch(trusting, &url)?.status(), 200);
    }
    let stranger = Nghttpd::start();
    let pinned = server
        .builder()
        .pin_file("**", stranger.directory.0.join("ca.pem"));
    assert_eq!(failure(pinned, &url), ErrorKind::Pin);

    // nghttpd is no proxy, so the call fails either way, but only once for the certificate.
    let proxy = format!("https://127.0.0.1:{}", server.port);
    let proxied = || builder().proxy(&proxy).no_proxy("");
    let cause = |builder| fetch(builder, &url).unwrap_err().cause_code().0;
    assert_eq!(cause(proxied().ca_file(&authority)), Cause::X509);
    assert_ne!(cause(proxied().proxy_ca_file(&authority)), Cause::X509);
    Ok(())
}

#[test]
fn shows_its_certificate() -> Outcome {
    let server = Nghttpd::start_with(&["--verify-client"]);
    let [certificate, key, locked] =
        ["ca.pem", "key.pem", "locked.pem"].map(|name| server.directory.0.join(name));
    let script = "cd \"$1\"; openssl pkey -in key.pem -aes128 -passout pass:sesame -out locked.pem";
    shell(script, &[server.directory.0.to_str().unwrap()]);
    let both = [read(&certificate)?, read(&key)?].concat();
    let plain = || server.builder();
    for identified in [
        plain().client_certificate_file(&certificate, Some(&key), None),
        plain().client_certificate_file(&certificate, Some(&locked), Some("sesame")),
        plain().client_certificate_pem(&both, None, None),
        plain().client_certificate_pem(&read(&certificate)?, Some(&read(&locked)?), Some("sesame")),
    ] {
        assert_eq!(fetch(identified, &server.url())?.status(), 200);
    }
    // In TLS 1.3 the refusal would come after the handshake, and race with a reset.
    let anonymous = plain().tls_versions(TlsVersion::V1_2, TlsVersion::V1_2);
    assert_eq!(failure(anonymous, &server.url()), ErrorKind::Tls);
    Ok(())
}

#[test]
fn chooses_versions_ciphers_and_resumption() -> Outcome {
    let server = Nghttpd::start();
    let (url, log) = (server.url(), server.directory.0.join("keys"));
    let older = server
        .builder()
        .tls_versions(TlsVersion::V1_2, TlsVersion::V1_2);
    assert_eq!(
        fetch(older, &url)?.route().unwrap().tls_version(),
        TlsVersion::V1_2
    );

    let suite = Some("TLS_CHACHA20_POLY1305_SHA256");
    let chosen = server.builder().tls_ciphers(None, suite).key_log_file(&log);
    assert_eq!(fetch(chosen, &url)?.route().unwrap().tls_cipher(), suite);
    assert!(String::from_utf8(read(log)?)?.contains("CLIENT_TRAFFIC_SECRET_0"));

    for resume in [true, false] {
        let client = server.builder().tls_resumption(resume).build()?;
        client.get(&url).execute()?.blocking_bytes()?;
        client.pool().evict_all();
        assert_eq!(
            client.get(&url).execute()?.route().unwrap().tls_resumed(),
            resume
        );
    }
    Ok(())
}

#[test]
fn speaks_http_2_in_the_clear() -> Outcome {
    let server = Nghttpd::start_with(&["--no-tls"]);
    let knowing = builder().protocols(Protocols::Http2PriorKnowledge);
    let head = fetch(knowing, &server.url().replace("https", "http"))?;
    assert_eq!(head.route().unwrap().version(), Version::HTTP_2);
    Ok(())
}
