use crate::server::*;
use crate::support::*;
use std::error::Error as _;
use std::future::IntoFuture;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::Arc;
use std::time::Duration;
use weft::{Body, Bytes, ErrorKind, Multipart};

crate::on_every_executor!(
    streams_both_ways,
    an_upload_waits_for_the_server,
    a_failing_stream_fails_the_call,
    dropping_the_future_drops_the_stream,
    only_a_repeatable_stream_is_redirected,
    relays_a_body_with_its_trailers,
    a_cut_body_is_never_whole,
    sends_forms_and_files,
    writes_and_reads_multipart,
    a_duplex_call_is_answered_before_its_body_ends,
);

async fn streams_both_ways() -> Outcome {
    let (content, client, url) = (Bytes::from(pattern(4 << 20)), client(), echo());
    let pieces = [content.slice(..5), Bytes::new(), content.slice(5..)];
    let body = stream(pieces.into_iter().map(Ok));
    let mut response = client.post(&url).body(body).await?;
    assert_eq!(response.headers()["seen-transfer-encoding"], "chunked");
    let mut received = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        received.extend_from_slice(&chunk);
    }
    assert!(received == content);

    let body = Body::from_reader(io::Cursor::new(content.clone())).with_length(4 << 20);
    let response = client.post(&url).body(body).await?;
    assert_eq!(response.headers()["seen-content-length"], "4194304");
    assert!(response.bytes().await? == content);
    Ok(())
}

async fn an_upload_waits_for_the_server() -> Outcome {
    let deaf = std::net::TcpListener::bind("127.0.0.1:0")?;
    let taken = Arc::new(AtomicUsize::new(0));
    let (count, piece) = (taken.clone(), Bytes::from(vec![0; 1 << 20]));
    let pieces = (0..256).map(move |_| {
        count.fetch_add(1, SeqCst);
        Ok(piece.clone())
    });
    let request = client().post(format!("http://{}", deaf.local_addr()?));
    let request = request.write_timeout(Duration::from_millis(100));
    assert_eq!(
        request.body(stream(pieces)).await.unwrap_err().kind(),
        ErrorKind::Timeout
    );
    assert!(taken.load(SeqCst) < 64, "{taken:?} MiB were taken");
    Ok(())
}

async fn a_failing_stream_fails_the_call() -> Outcome {
    let (client, url) = (client(), echo());
    let pieces = [Ok("start".into()), Err(io::Error::other("no more"))];
    let error = client
        .post(&url)
        .body(stream(pieces.into_iter()))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Body);
    assert!(error.source().unwrap().is::<io::Error>());

    let panicking = stream(std::iter::from_fn(|| panic_quietly("in a stream")));
    let error = client.post(&url).body(panicking).await.unwrap_err();
    assert!(error.to_string().contains("in a stream"), "{error}");

    let short = client.post(&url).body(words(&["a"]).with_length(2)).await;
    assert_eq!(short.unwrap_err().kind(), ErrorKind::Body);
    Ok(())
}

async fn dropping_the_future_drops_the_stream() -> Outcome {
    let ((url, mut reports), (sender, body), client) = (stalling(""), channel(), client());
    sender.send(Ok("start".into()))?;
    let mut future = client.post(url).body(body).into_future();
    beside(&mut future, reports.recv()).await;
    assert!(!sender.is_closed());
    drop(future);
    sender.closed().await;
    Ok(())
}

async fn only_a_repeatable_stream_is_redirected() -> Outcome {
    let (client, url) = (client(), echo() + "/redirect");
    assert_eq!(
        client.post(&url).body(words(&["a", "b"])).await?.status(),
        307
    );
    let response = client
        .post(&url)
        .body(Body::repeatable(|| words(&["a", "b"])))
        .await?;
    assert_eq!(response.text().await?, "ab");
    Ok(())
}

async fn relays_a_body_with_its_trailers() -> Outcome {
    let chunked =
        "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\nsum: 1\r\n\r\n";
    let (origin, url, client) = (
        serve(move |exchange| exchange.write(chunked)),
        echo(),
        client(),
    );
    for convert in [|body| body, Body::wrap] {
        let body = convert(client.get(&origin).await?.into_body());
        assert_eq!(
            client.post(&url).body(body).await?.text().await?,
            "abc[sum: 1]"
        );
    }
    // The rest of a piece that is half read must not be lost.
    let mut body = client.get(&origin).await?.into_body();
    body.read_exact(&mut [0])?;
    assert_eq!(
        client.post(&url).body(body).await?.text().await?,
        "bc[sum: 1]"
    );
    Ok(())
}

async fn a_cut_body_is_never_whole() -> Outcome {
    let url = serve(|exchange| {
        exchange.write("HTTP/1.1 200 OK\r\ncontent-length: 999999999999\r\n\r\nstart")?;
        Err(io::ErrorKind::Other.into())
    });
    let (client, scratch) = (client(), Scratch::new());
    let mut body = client.get(&url).await?.into_body();
    assert_eq!(
        body.to_bytes().await.unwrap_err().kind(),
        ErrorKind::Truncated
    );
    assert_eq!(body.chunk().await.unwrap_err().kind(), ErrorKind::Truncated);

    let saving = client
        .get(&url)
        .await?
        .into_body()
        .save(scratch.0.join("file"));
    assert_eq!(saving.await.unwrap_err().kind(), ErrorKind::Truncated);
    assert!(!scratch.0.join("file").exists());
    Ok(())
}

async fn sends_forms_and_files() -> Outcome {
    let (client, url, scratch) = (client(), echo(), Scratch::new());
    let response = client
        .post(&url)
        .body(Body::form([("a b", "c&d"), ("e", "")])?)
        .await?;
    assert_eq!(
        response.headers()["seen-content-type"],
        "application/x-www-form-urlencoded"
    );
    assert_eq!(response.text().await?, "a+b=c%26d&e=");

    let (original, copy) = (scratch.0.join("original"), scratch.0.join("copy"));
    std::fs::File::create(&original)?.write_all(&pattern(600_000))?;
    let response = client.put(&url).body(Body::file(&original)?).await?;
    response.into_body().save(&copy).await?;
    assert!(std::fs::read(&copy)? == pattern(600_000));

    let response = client.put(&url).body("text").gzip().await?;
    assert_eq!(response.headers()["seen-content-encoding"], "gzip");
    assert!(response.bytes().await?.starts_with(b"\x1f\x8b"));
    Ok(())
}

async fn writes_and_reads_multipart() -> Outcome {
    let url = serve(|exchange| {
        let head = format!(
            "200 OK\r\ncontent-type: {}",
            exchange.header("content-type").unwrap()
        );
        let body = exchange.body()?;
        exchange.reply(&head, body)
    });
    let form = Multipart::form().field("skipped", pattern(500_000));
    let form = form.file("notes", "a.txt", "text/plain", words(&["a", "b"]));
    let mut reader = client().post(url).multipart(form).await?.into_multipart()?;
    let first = reader.next_part().await?.unwrap();
    assert_eq!(
        first.headers()["content-disposition"],
        "form-data; name=\"skipped\""
    );
    drop(first);
    let mut second = reader.next_part().await?.unwrap();
    assert_eq!(second.headers()["content-type"], "text/plain");
    assert_eq!(second.to_bytes().await?, "ab");
    drop(second);
    assert!(reader.next_part().await?.is_none());
    Ok(())
}

async fn a_duplex_call_is_answered_before_its_body_ends() -> Outcome {
    let server = Nghttpd::start_with(&["--early-response"]);
    let (sender, body) = channel();
    let response = server
        .builder()
        .build()?
        .post(server.url())
        .duplex()
        .body(body)
        .await?;
    assert_eq!(response.text().await?, "hello");
    sender.closed().await;
    Ok(())
}
