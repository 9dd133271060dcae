use crate::server::*;
use crate::support::*;
use std::future::IntoFuture;
use std::time::Duration;
use weft::http::{Request, Version};
use weft::{AttemptReason, Cause, Delivery, ErrorKind, Phase, TlsVersion};

crate::on_every_executor!(
    sends_and_receives,
    follows_redirects_and_times_them,
    multiplexes_over_tls,
    says_what_failed,
    dropping_the_future_cancels,
    dropping_the_body_closes_it,
    keeps_to_the_dispatchers_limits,
    outlives_its_client,
);

async fn sends_and_receives() -> Outcome {
    let (url, client) = (echo(), builder().user_agent("test").build()?);
    let request = client
        .post(format!("{url}/a b?c"))
        .header("x-a", "1")
        .header("x-a", "é");
    let response = request.bearer_auth("token").body("ping").await?;
    assert_eq!(response.status(), 200);
    assert_eq!(
        (response.version(), &*response.reason()),
        (Version::HTTP_11, "OK")
    );
    let headers = response.headers();
    assert_eq!(headers["seen"], "POST /a%20b?c HTTP/1.1");
    assert_eq!(headers["seen-user-agent"], "test");
    assert_eq!(headers["seen-authorization"], "Bearer token");
    assert_eq!(
        headers.get_all("seen-x-a").iter().collect::<Vec<_>>(),
        ["1", "é"]
    );
    assert_eq!(response.header("Seen-X-A"), Some("é".as_bytes()));
    assert_eq!(response.text().await?, "ping");

    let response = client
        .send(Request::put(&url).header("x-b", "2").body(())?)
        .await?;
    let response = weft::http::Response::from(response);
    assert_eq!(response.headers()["seen-x-b"], "2");
    assert_eq!(response.headers()["seen-content-length"], "0");
    assert_eq!(client.get(&url).await?.header("seen-content-length"), None);
    Ok(())
}

async fn follows_redirects_and_times_them() -> Outcome {
    let (url, client) = (echo(), client());
    let response = client.get(format!("{url}/redirect")).await?;
    assert_eq!(response.url(), format!("{url}/"));
    assert_eq!(response.prior().unwrap().status(), 307);
    let [first, second] = &response.call().unwrap().attempts()[..] else {
        panic!("not two attempts")
    };
    assert_eq!(
        (first.url.path(), second.reason),
        ("/redirect", AttemptReason::Redirect)
    );
    assert!(first.connect_end.is_some() && first.tls_start.is_none());
    assert!(first.response_start < second.response_start);

    let request = client
        .get(format!("{url}/redirect"))
        .follow_redirects(false);
    assert_eq!(request.await?.status(), 307);
    Ok(())
}

async fn multiplexes_over_tls() -> Outcome {
    let server = Nghttpd::start();
    let (client, url) = (&server.builder().build()?, &server.url());
    // More than one poll of the queue takes.
    let calls = (0..300).map(|number| async move {
        let response = client.post(url).body(number.to_string()).await?;
        assert_eq!(response.version(), Version::HTTP_2);
        assert_eq!(response.text().await?, number.to_string());
        Outcome::Ok(())
    });
    join_all(calls).await.into_iter().collect::<Outcome>()?;
    assert_eq!(client.pool().connections(), 1);

    let mut response = client.get(url).await?;
    let route = response.route().unwrap();
    assert_eq!(route.tls_version(), TlsVersion::V1_3);
    let certificate = route.certificates().next().unwrap();
    assert_eq!(certificate.subject, "CN=weft");
    assert_eq!(response.body_mut().text().await?, "hello");
    assert_eq!(response.body_mut().trailers().unwrap()["x-sum"], "1");

    let untrusting = crate::support::client().get(url).await;
    assert_eq!(untrusting.unwrap_err().kind(), ErrorKind::Certificate);
    let pinned = |pin: &str| client.derive().pin("**", pin).build();
    assert_eq!(pinned(certificate.pin)?.get(url).await?.status(), 200);
    let wrong = pinned(&format!("sha256/{}=", "A".repeat(43)))?
        .get(url)
        .await;
    assert_eq!(wrong.unwrap_err().kind(), ErrorKind::Pin);
    Ok(())
}

async fn says_what_failed() -> Outcome {
    let client = client();
    assert_eq!(
        client.get("nonsense").await.unwrap_err().kind(),
        ErrorKind::Url
    );
    let error = client
        .get(echo())
        .header("x-a", "1\r\nx-b: 2")
        .await
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.delivery()),
        (ErrorKind::Invalid, Delivery::NotSent)
    );

    let scratch = Scratch::new();
    let nowhere = builder().unix_socket(scratch.0.join("none")).build()?;
    let error = nowhere.get("http://localhost/").await.unwrap_err();
    assert_eq!(
        (error.kind(), error.delivery()),
        (ErrorKind::Connect, Delivery::NotSent)
    );
    assert_eq!(error.cause_code().0, Cause::Errno);
    assert_eq!(
        std::io::Error::from(error).kind(),
        std::io::ErrorKind::NotFound
    );

    // Less than a millisecond must not round down to no timeout.
    let request = client
        .post(stalling("").0)
        .read_timeout(Duration::from_micros(10));
    let error = request.await.unwrap_err();
    assert_eq!(
        (error.kind(), error.phase()),
        (ErrorKind::Timeout, Phase::ResponseHeaders)
    );
    assert_eq!(error.delivery(), Delivery::MaybeProcessed);

    let error = builder()
        .ca_file(scratch.0.join("absent.pem"))
        .build()
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::File);
    assert!(error.to_string().contains("absent.pem"), "{error}");
    Ok(())
}

async fn dropping_the_future_cancels() -> Outcome {
    let ((url, mut reports), client) = (stalling(""), client());
    let call = client.get(url).build()?;
    let (handle, mut future) = (call.handle(), call.into_future());
    assert_eq!(beside(&mut future, reports.recv()).await, Some("request"));
    assert!(!handle.is_canceled());
    drop(future);
    assert!(handle.is_canceled());
    assert_eq!(reports.recv().await, Some("closed"));
    Ok(())
}

async fn dropping_the_body_closes_it() -> Outcome {
    let (url, mut reports) = stalling("HTTP/1.1 200 OK\r\ncontent-length: 99999999\r\n\r\nstart");
    let client = client();
    let (head, mut body) = client.get(url).await?.into_parts();
    assert_eq!(body.chunk().await?.unwrap(), "start");
    assert_eq!(body.length(), Some(99_999_994));
    drop(body);
    assert_eq!(
        [reports.recv().await, reports.recv().await],
        [Some("request"), Some("closed")]
    );
    assert_eq!(head.status(), 200);
    Ok(())
}

async fn keeps_to_the_dispatchers_limits() -> Outcome {
    let ((url, mut reports), client) = (stalling(""), client());
    let dispatcher = client.dispatcher();
    assert_eq!(
        dispatcher.set_max_calls(0).unwrap_err().kind(),
        ErrorKind::Invalid
    );
    dispatcher.set_max_calls(1)?;
    dispatcher.set_max_queued_calls(1)?;
    let mut both = Box::pin(join_all([(); 2].map(|()| client.get(&url).into_future())));
    beside(&mut both, reports.recv()).await;
    assert_eq!(
        (dispatcher.running_calls(), dispatcher.queued_calls()),
        (1, 1)
    );
    assert_eq!(
        client.get(&url).await.unwrap_err().kind(),
        ErrorKind::QueueFull
    );
    assert_eq!(client.get(echo()).start_at_once(true).await?.status(), 200);

    let (sender, mut idle) = tokio::sync::mpsc::unbounded_channel();
    dispatcher.on_idle(move || _ = sender.send(()))?;
    dispatcher.cancel_all();
    for result in both.await {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Canceled);
    }
    assert_eq!(idle.recv().await, Some(()));
    Ok(())
}

async fn outlives_its_client() -> Outcome {
    let content = pattern(3 << 20);
    let request = client().post(echo()).body(content.clone());
    assert!(request.await?.bytes().await? == content);
    Ok(())
}

#[test]
fn everything_is_send_and_sync() {
    fn shareable<T: Send + Sync>() {}
    use weft::*;
    shareable::<(
        Client,
        ClientBuilder,
        RequestBuilder,
        Call,
        CallHandle,
        ResponseFuture,
    )>();
    shareable::<(
        Response,
        Head,
        Body,
        Error,
        Chain,
        Notice,
        Route,
        Url,
        UrlBuilder,
    )>();
    shareable::<(
        Cache,
        CookieJar,
        Logger,
        Har,
        Mock,
        Multipart,
        MultipartReader,
        Part,
    )>();
    shareable::<(WebSocket, WebSocketSender, WebSocketReceiver, EventSource)>();
}
