use crate::server::*;
use crate::support::*;
use weft::http::HeaderMap;
use weft::{Cause, ErrorKind, Message};

crate::on_every_executor!(
    a_websocket_echoes,
    an_upgraded_call_talks_both_ways,
    events_arrive_and_resume
);

/// Echoes short frames, the close among them.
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
            exchange.write(
                [head[0], length]
                    .into_iter()
                    .chain(payload)
                    .collect::<Vec<_>>(),
            )?;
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

    let refusal = client
        .websocket(echo(), &HeaderMap::new())?
        .open()
        .await
        .unwrap_err();
    assert_eq!(refusal.cause_code(), (Cause::HttpStatus, 200));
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
    assert_eq!(events.retry(), Some(std::time::Duration::from_millis(1)));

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
