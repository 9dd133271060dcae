use crate::hooks::guarded;
use crate::server::*;
use crate::support::*;
use std::io::{BufRead, Cursor, Read};
use weft::{Body, ErrorKind};

#[test]
fn reads_and_writes_as_io_does() -> Outcome {
    let (client, url, content) = (client(), echo(), pattern(3 << 20));
    let body = Body::from_reader(Cursor::new(content.clone()));
    let mut received = Vec::new();
    client
        .post(&url)
        .body(body)
        .execute()?
        .read_to_end(&mut received)?;
    assert!(received == content);

    let body = client
        .post(&url)
        .body(words(&["a\nb", "c\n"]))
        .execute()?
        .into_body();
    assert_eq!(body.lines().collect::<Result<Vec<_>, _>>()?, ["a", "bc"]);

    let text = client
        .post(&url)
        .body(&b"\xff"[..])
        .execute()?
        .blocking_text();
    assert_eq!(text.unwrap_err().kind(), ErrorKind::Decoding);
    let limited = client.derive().max_response_bytes(3).build()?;
    let bytes = limited
        .post(&url)
        .body("four")
        .execute()
        .and_then(|r| r.blocking_bytes());
    assert_eq!(bytes.unwrap_err().kind(), ErrorKind::Limit);
    Ok(())
}

#[test]
fn threads_share_a_client() -> Outcome {
    let server = Nghttpd::start();
    let (client, url) = (&server.builder().build()?, &server.url());
    std::thread::scope(|scope| {
        for thread in 0..8 {
            scope.spawn(move || {
                for text in (0..20).map(|call| format!("{thread} {call}")) {
                    let request = client.post(url).body(text.clone());
                    let response = match thread % 2 {
                        0 => request.execute(),
                        _ => block_on(async { request.await }),
                    };
                    assert_eq!(response.unwrap().blocking_text().unwrap(), text);
                }
            });
        }
    });
    Ok(())
}

#[test]
fn another_thread_cancels() -> Outcome {
    let (url, mut reports) = stalling("");
    let call = client().get(url).build()?;
    let handle = call.handle();
    std::thread::spawn(move || reports.blocking_recv().map(|_| handle.cancel()));
    assert_eq!(call.execute().unwrap_err().kind(), ErrorKind::Canceled);
    Ok(())
}

#[test]
fn blocking_hooks_run_on_the_callers_thread_and_async_ones_run_too() -> Outcome {
    let caller = std::thread::current().id();
    let client = builder()
        .blocking_interceptor(move |chain| {
            assert_eq!(std::thread::current().id(), caller);
            chain.proceed(chain.request()?).execute()
        })
        .interceptor(|chain| async move { chain.proceed(chain.request()?.map(|_| "new")).await })
        .blocking_authenticator(|challenge| {
            let mut request = challenge.request()?;
            let credentials = weft::basic_credentials("ada", "secret")?;
            request.headers_mut().insert("authorization", credentials);
            Ok(Some(request))
        })
        .build()?;
    assert_eq!(client.post(guarded()).execute()?.blocking_text()?, "new");
    Ok(())
}

#[test]
fn the_example_prints_the_body_or_fails() -> Outcome {
    let example = std::env::current_exe()?.with_file_name("../examples/get");
    let get = |url: String| {
        std::process::Command::new(&example)
            .arg(url)
            .env("no_proxy", "*")
            .output()
    };
    let output = get(guarded() + "/password")?;
    assert_eq!(
        (output.status.code(), &*output.stdout),
        (Some(0), &b"secret"[..])
    );
    assert_eq!(get(guarded())?.status.code(), Some(1));
    assert_eq!(get("nonsense".into())?.status.code(), Some(1));
    Ok(())
}

#[test]
fn reads_parts_and_saves_a_body() -> Outcome {
    let url = serve(|exchange| {
        let head = format!(
            "200 OK\r\ncontent-type: {}",
            exchange.header("content-type").unwrap()
        );
        let body = exchange.body()?;
        exchange.reply(&head, body)
    });
    let headers = [(weft::http::header::ETAG, 7.into())].into_iter().collect();
    let parts = weft::Multipart::new("multipart/mixed").part(headers, "only");
    let mut parts = client()
        .post(&url)
        .multipart(parts)
        .execute()?
        .into_multipart()?;
    let part = parts.blocking_next_part()?.unwrap();
    assert_eq!(part.headers()["etag"], "7");
    assert_eq!(std::io::read_to_string(part)?, "only");
    assert!(parts.blocking_next_part()?.is_none());

    let scratch = Scratch::new();
    let (head, body) = client().put(echo()).body("saved").execute()?.into_parts();
    body.blocking_save(scratch.0.join("file"))?;
    assert_eq!(std::fs::read(scratch.0.join("file"))?, b"saved");
    assert_eq!(head.call().unwrap().progress(), (5, 5));
    Ok(())
}
