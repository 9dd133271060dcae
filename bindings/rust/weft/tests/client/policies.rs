use crate::server::*;
use crate::support::*;
use std::time::Duration;
use weft::{Delivery, ErrorKind, NoticeKind, Phase};

const BRIEF: Duration = Duration::from_millis(5);

#[test]
fn times_out_as_the_client_or_the_call_says() -> Outcome {
    let url = stalling("").0;
    assert_eq!(
        failure(builder().call_timeout(BRIEF), &url),
        ErrorKind::Timeout
    );
    let error = client()
        .get(&url)
        .call_timeout(BRIEF)
        .execute()
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);

    // It never accepts, so no handshake ends and nothing is read.
    let deaf = std::net::TcpListener::bind("127.0.0.1:0")?;
    let [plain, secure] =
        ["http", "https"].map(|scheme| format!("{scheme}://{}", deaf.local_addr().unwrap()));
    let hasty = builder().connect_timeout(BRIEF).build()?;
    for request in [
        hasty.get(&secure),
        client().get(&secure).connect_timeout(BRIEF),
    ] {
        let error = request.execute().unwrap_err();
        assert_eq!(
            (error.kind(), error.delivery()),
            (ErrorKind::Timeout, Delivery::NotSent)
        );
    }
    let hasty = builder().write_timeout(BRIEF).build()?;
    for request in [hasty.put(&plain), client().put(&plain).write_timeout(BRIEF)] {
        let error = request.body(vec![0; 32 << 20]).execute().unwrap_err();
        assert_eq!(
            (error.kind(), error.phase()),
            (ErrorKind::Timeout, Phase::Request)
        );
    }
    Ok(())
}

#[test]
fn sends_again_only_what_is_idempotent() -> Outcome {
    let second = std::sync::atomic::AtomicBool::new(false);
    let url = serve(move |exchange| {
        let drops = exchange.path() == "/drop";
        match second.swap(drops, std::sync::atomic::Ordering::SeqCst) {
            false if drops => Err(std::io::ErrorKind::Other.into()),
            _ => exchange.reply("200 OK", ""),
        }
    });
    let (client, dropping) = (client(), format!("{url}/drop"));
    let timid = client.derive().retry_on_failure(false).build()?;
    for (request, goes_again) in [
        (client.post(&dropping), false),
        (client.post(&dropping).idempotent(), true),
        (
            client.post(&dropping).idempotent().retry_on_failure(false),
            false,
        ),
        (timid.post(&dropping).idempotent(), false),
    ] {
        client.get(&url).execute()?;
        assert_eq!(request.execute().is_ok(), goes_again);
    }
    Ok(())
}

#[test]
fn limits_redirects_and_bodies() -> Outcome {
    let url = serve(|exchange| exchange.reply("302 Again\r\nlocation: /", "long"));
    let (sender, statuses) = std::sync::mpsc::channel();
    let limited = builder().max_follow_ups(2).listener(move |notice| {
        if notice.kind() == NoticeKind::ResponseHeadersEnd {
            _ = sender.send(notice.value());
        }
    });
    assert_eq!(failure(limited, &url), ErrorKind::FollowUps);
    assert_eq!(statuses.try_iter().collect::<Vec<_>>(), [302; 3]);

    let small = builder().follow_redirects(false).max_response_bytes(3);
    assert_eq!(fetch(small, &url).unwrap_err().kind(), ErrorKind::Limit);

    // The interceptor stands in for a server that redirects from https to http.
    let (server, plain) = (Nghttpd::start(), echo());
    let downgraded = server.builder().blocking_network_interceptor(move |chain| {
        let mut response = chain.proceed(chain.request()?).execute()?;
        if response.url().starts_with("https") {
            *response.status_mut() = weft::http::StatusCode::FOUND;
            response
                .headers_mut()
                .insert("location", plain.parse().unwrap());
        }
        Ok(response)
    });
    let client = downgraded.build()?;
    for (follow, status) in [(false, 302), (true, 200)] {
        let builder = client.derive().follow_insecure_redirects(follow);
        assert_eq!(fetch(builder, &server.url())?.status(), status);
    }
    Ok(())
}

#[test]
fn sends_credentials_to_their_origin_alone() -> Outcome {
    let (url, basic) = (echo(), "Basic YWRhOnNlY3JldA==");
    let known = builder().basic_auth(&url, "ada", "secret").build()?;
    for request in [
        known.get(&url),
        client().get(&url).basic_auth("ada", "secret"),
    ] {
        assert_eq!(request.execute()?.headers()["seen-authorization"], basic);
    }
    assert_eq!(
        known.get(echo()).execute()?.header("seen-authorization"),
        None
    );
    let head = fetch(builder().bearer_auth(&url, "key").user_agent("me/1"), &url)?;
    assert_eq!(head.headers()["seen-authorization"], "Bearer key");
    assert_eq!(head.headers()["seen-user-agent"], "me/1");
    Ok(())
}

#[test]
fn decodes_what_it_did_not_ask_for_only_if_told_to() -> Outcome {
    let url = serve(|exchange| {
        let body = exchange.body()?;
        exchange.reply("200 OK\r\ncontent-encoding: gzip", body)
    });
    let request = || {
        client()
            .post(&url)
            .header("accept-encoding", "gzip")
            .body("text")
            .gzip()
    };
    assert_eq!(request().execute()?.blocking_bytes()?[..2], [0x1f, 0x8b]);
    assert_eq!(
        request().always_decode().execute()?.blocking_text()?,
        "text"
    );
    Ok(())
}
