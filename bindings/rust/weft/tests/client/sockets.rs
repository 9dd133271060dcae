use crate::server::*;
use crate::support::*;
use std::time::Duration;
use weft::http::HeaderMap;
use weft::{Cause, ErrorKind, Message};

crate::on_every_executor!(
    a_websocket_echoes,
    an_upgraded_call_talks_both_ways,
    events_arrive_and_resume,
    a_refusal_has_its_response
);

/// Echoes short frames, the close among them, and ignores pings.
fn websocket_server() -> String {
    let url = serve(|exchange| {
        let script =
            "printf %s258EAFA5-E914-47DA-95CA-C5AB0DC85B11 \"$1\" | openssl sha1 -binary | base64";
        let accept = shell(script, &[exchange.header("sec-websocket-key").unwrap()]);
        exchange.write("HTTP/1.1 101 Yes\r\nconnection: upgrade\r\nupgrade: websocket\r\n")?;
        exchange.write(format!("sec-websocket-accept: {}\r\n\r\n", accept.trim()))?;
        loop {
            let head = exchange.take(6)?;
            let (length, mask) = (head[1] & 0x7f, head[2..].iter().cycle());
            let payload = exchange
                .take(length.into())?
                .into_iter()
                .zip(mask)
                .map(|(a, b)| a ^ b);
            let frame: Vec<u8> = [head[0], length].into_iter().chain(payload).collect();
            if head[0] != 0x89 {
                exchange.write(frame)?;
            }
        }
    });
    url.replace("http", "ws")
}

fn messages() -> [Message; 3] {
    [
        Message::Text("é".into()),
        Message::Text("".into()),
        Message::Binary(vec![0, 255].into()),
    ]
}

async fn a_websocket_echoes() -> Outcome {
    let client =
        builder().interceptor(|chain| async move { chain.proceed(chain.request()?).await });
    let client = client.build()?;
    let socket = client.websocket(websocket_server(), &HeaderMap::new())?;
    let (mut sender, mut receiver) = socket.open().await?;
    assert_eq!(receiver.response().unwrap().status(), 101);
    // A receive that is given up loses nothing.
    beside(&mut Box::pin(receiver.receive()), async {}).await;
    for message in messages() {
        sender.send(&message).await?;
        assert_eq!(receiver.receive().await?, Some(message));
    }
    assert_eq!(
        sender.close(1, "").await.unwrap_err().kind(),
        ErrorKind::Invalid
    );
    sender.close(1000, "bye").await?;
    assert_eq!(receiver.receive().await?, None);
    assert_eq!(receiver.close_frame(), Some((1000, "bye".into())));
    Ok(())
}

#[test]
fn a_websocket_echoes_blocking() -> Outcome {
    let socket = client().websocket(websocket_server(), &HeaderMap::new())?;
    let (mut sender, mut receiver) = socket.max_message_bytes(2).blocking_open()?;
    for message in messages() {
        sender.blocking_send(&message)?;
        assert_eq!(receiver.blocking_receive()?, Some(message));
    }
    sender.blocking_send(&Message::Text("long".into()))?;
    assert_eq!(
        receiver.blocking_receive().unwrap_err().kind(),
        ErrorKind::Limit
    );
    Ok(())
}

#[test]
fn a_websocket_ends_by_a_close_a_cancel_or_an_unanswered_ping() -> Outcome {
    let url = websocket_server();
    let open = |client: weft::Client| client.websocket(&url, &HeaderMap::new())?.blocking_open();
    let (mut sender, mut receiver) = open(client())?;
    sender.blocking_close(4000, "bye")?;
    assert_eq!(receiver.blocking_receive()?, None);
    assert_eq!(receiver.close_frame(), Some((4000, "bye".into())));

    let (sender, mut receiver) = open(client())?;
    std::thread::spawn(move || sender.cancel());
    assert_eq!(
        receiver.blocking_receive().unwrap_err().kind(),
        ErrorKind::Canceled
    );

    let (_, mut receiver) = open(builder().ping_interval(Duration::from_millis(1)).build()?)?;
    assert_eq!(
        receiver.blocking_receive().unwrap_err().kind(),
        ErrorKind::Timeout
    );
    Ok(())
}

async fn a_refusal_has_its_response() -> Outcome {
    let url = serve(|exchange| exchange.reply("429 Wait\r\nretry-after: 7", pattern(1 << 20)));
    let socket = client().websocket(&url, &HeaderMap::new())?.open().await;
    let events = client().get(&url).event_source()?.open().await;
    for error in [socket.unwrap_err(), events.unwrap_err()] {
        assert_eq!(error.cause_code(), (Cause::HttpStatus, 429));
        let response = error.take_response().unwrap();
        assert!(error.take_response().is_none());
        assert_eq!(response.retry_after(), Some(Duration::from_secs(7)));
        assert!(response.bytes().await? == pattern(1 << 20));
    }

    let (url, mut reports) = stalling("HTTP/1.1 403 No\r\n\r\n");
    drop(client().websocket(url, &HeaderMap::new())?.open().await);
    assert_eq!(reports.recv().await, Some("request"));
    assert_eq!(reports.recv().await, Some("closed"));
    Ok(())
}

#[test]
fn a_refusal_has_its_response_blocking() -> Outcome {
    for offer in [true, false] {
        let socket = client().websocket(echo(), &HeaderMap::new())?;
        let error = socket.compression(offer).blocking_open().unwrap_err();
        let response = error.take_response().unwrap();
        assert_eq!(
            response.header("seen-sec-websocket-extensions").is_some(),
            offer
        );
    }
    let mut events = client().post(echo()).body("why").event_source()?;
    let (first, second) = (events.blocking_open(), events.blocking_receive());
    let text = |error: weft::Error| error.take_response().unwrap().blocking_text();
    assert_eq!(text(second.unwrap_err())?, "");
    assert_eq!(text(first.unwrap_err())?, "why");
    Ok(())
}

async fn an_upgraded_call_talks_both_ways() -> Outcome {
    let url = serve(|exchange| {
        exchange.write("HTTP/1.1 101 Yes\r\nconnection: upgrade\r\nupgrade: echo\r\n\r\n")?;
        loop {
            let word = exchange.take(3)?;
            exchange.write(word)?;
        }
    });
    let (sender, body) = channel();
    let request = client()
        .get(url)
        .header("connection", "upgrade")
        .header("upgrade", "echo");
    let mut response = request.upgrade().any_body().body(body).await?;
    for word in ["one", "two"] {
        sender.send(Ok(word.into()))?;
        assert_eq!(response.chunk().await?.unwrap(), word);
    }
    Ok(())
}

fn event_server() -> String {
    let head = "200 OK\r\ncontent-type: text/event-stream";
    serve(move |exchange| match exchange.header("last-event-id") {
        None => exchange.reply(head, "retry: 1\nevent: tick\nid: 1\ndata: a\ndata: b\n\n"),
        Some("1") => exchange.reply(head, "id: 2\ndata: c\n\n"),
        Some(_) => exchange.reply("204 Done", ""),
    })
}

async fn events_arrive_and_resume() -> Outcome {
    let mut events = client()
        .get(event_server())
        .event_source()?
        .reconnect(true)?;
    let mut seen = Vec::new();
    while let Some(event) = events.receive().await? {
        seen.push([event.kind, event.data, event.id]);
    }
    assert_eq!(seen, [["tick", "a\nb", "1"], ["message", "c", "2"]]);
    assert_eq!(events.retry(), Some(Duration::from_millis(1)));

    let refusal = client().get(echo()).event_source()?.receive().await;
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Protocol);
    Ok(())
}

#[test]
fn events_arrive_blocking() -> Outcome {
    let mut events = client().get(event_server()).event_source()?;
    assert_eq!(events.blocking_receive()?.unwrap().data, "a\nb");
    assert_eq!(events.blocking_receive()?, None);
    Ok(())
}

#[test]
fn events_end_at_a_limit_or_a_cancel() -> Outcome {
    let failure = |mut events: weft::EventSource| events.blocking_receive().unwrap_err().kind();
    let events = client().get(event_server()).event_source()?;
    assert_eq!(failure(events.max_event_bytes(1)?), ErrorKind::Limit);

    let url = stalling("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n").0;
    let events = client().get(&url).event_source()?;
    assert_eq!(
        failure(events.idle_timeout(Duration::from_millis(1))?),
        ErrorKind::Timeout
    );

    let mut events = client().get(&url).event_source()?;
    events.blocking_open()?;
    assert_eq!(events.response().unwrap().status(), 200);
    std::thread::spawn(events.canceler());
    assert_eq!(failure(events), ErrorKind::Canceled);
    Ok(())
}
