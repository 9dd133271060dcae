use crate::server::*;
use crate::support::*;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use weft::*;

#[test]
fn caches() -> Outcome {
    let url =
        serve(|exchange| exchange.reply("200 OK\r\ncache-control: max-age=600", "text")) + "/";
    let scratch = Scratch::new();
    let cache = Cache::open(&scratch.0, 1 << 20, 1 << 24)?;
    let client = builder().cache(Some(&cache)).build()?;
    for status in [CacheStatus::Miss, CacheStatus::Hit] {
        let response = client.get(&url).execute()?;
        assert_eq!(response.cache_status(), status);
        assert_eq!(response.blocking_text()?, "text");
    }
    cache.flush()?;
    assert_eq!(
        (cache.count(CacheStatistic::Hits), cache.urls()?),
        (1, vec![url.clone()])
    );
    cache.remove(&url)?;
    assert!(cache.urls()?.is_empty());
    Ok(())
}

#[test]
fn validates_and_keeps_entries_apart() -> Outcome {
    let url = serve(|exchange| match exchange.header("if-none-match") {
        None => exchange.reply("200 OK\r\netag: \"1\"\r\ncache-control: no-cache", ""),
        Some(_) => exchange.write("HTTP/1.1 304 Same\r\n\r\n"),
    });
    let cache = Cache::in_memory(1 << 20)?;
    let client = builder().cache(Some(&cache)).build()?;
    let get = |user| client.get(&url).cache_partition(user).execute();
    assert_eq!(get("ada")?.cache_reason(), "not_stored");
    assert_eq!(get("bob")?.cache_status(), CacheStatus::Miss);
    let again = get("ada")?;
    assert_eq!(again.cache_status(), CacheStatus::Validated);
    assert_eq!(again.cached().unwrap().status(), 200);
    assert_eq!(again.network().unwrap().status(), 304);
    assert_eq!(again.network_request()?.headers()["if-none-match"], "\"1\"");
    assert!(SystemTime::UNIX_EPOCH < again.sent_at() && again.sent_at() <= again.received_at());

    cache.evict_all()?;
    let key = format!("{url}/key");
    client
        .post(&url)
        .cache_url(&key)
        .execute()?
        .blocking_bytes()?;
    assert_eq!(cache.urls()?, [key]);
    Ok(())
}

#[test]
fn keeps_cookies() -> Outcome {
    let (url, jar, scratch) = (Url::parse(&echo())?, CookieJar::new()?, Scratch::new());
    jar.receive(&url, "a=1; HttpOnly; SameSite=Lax; Max-Age=600")?;
    let first = jar.cookies(Some(&url))?.remove(0);
    assert!(first.http_only && !first.secure && first.expires_at > Some(SystemTime::now()));
    assert_eq!(first.same_site, Some(SameSite::Lax));
    let second = Cookie {
        name: "b".into(),
        ..first.clone()
    };
    jar.set(&second)?;
    assert_eq!(jar.cookies(None)?, [first.clone(), second]);

    jar.save(scratch.0.join("jar"))?;
    jar.clear();
    jar.load(scratch.0.join("jar"))?;
    let client = builder().cookie_jar(Some(&jar)).build()?;
    assert_eq!(
        client.get(&url).execute()?.headers()["seen-cookie"],
        "a=1; b=1"
    );
    jar.set(&Cookie {
        expires_at: Some(SystemTime::UNIX_EPOCH),
        ..first
    })?;
    assert_eq!(client.get(&url).execute()?.headers()["seen-cookie"], "b=1");
    let both = client.get(&url).header("cookie", "own=2").keep_cookies();
    assert_eq!(both.execute()?.headers()["seen-cookie"], "b=1; own=2");
    Ok(())
}

#[test]
fn builds_urls() -> Outcome {
    let base: Url = "https://Example.com/a".parse()?;
    let url = base
        .to_builder()
        .segment("b/c")
        .parameter("d", "e&f")
        .port(Some(8))
        .build()?;
    assert_eq!(url.as_str(), "https://example.com:8/a/b%2Fc?d=e%26f");
    assert_eq!(url.segments()?, ["a", "b/c"]);
    assert_eq!(url.parameters()?, [("d".into(), "e&f".into())]);
    let other = url.to_builder().user_info("a@b", "c").remove_parameter("d");
    let other = other
        .scheme("http")
        .host("bücher.test")
        .fragment(Some("top"))
        .build()?;
    assert_eq!(
        other.as_str(),
        "http://a%40b:c@xn--bcher-kva.test:8/a/b%2Fc#top"
    );
    assert_eq!(
        (other.username(), other.password(), other.query()),
        ("a%40b", "c", None)
    );
    assert_eq!(url.join("../z")?.path(), "/z");
    assert_eq!((url.fragment(), base.port()), (None, 443));
    assert_eq!(
        base.to_builder().segment("..").build().unwrap_err().kind(),
        ErrorKind::Url
    );
    Ok(())
}

#[test]
fn goes_through_a_proxy_and_keeps_to_its_policy() -> Outcome {
    let url = echo();
    let client = Client::builder()
        .proxy(&url)
        .no_proxy("")
        .proxy_auth("ada", "secret")
        .build()?;
    let response = client.get("http://far.test/").execute()?;
    assert_eq!(response.headers()["seen"], "GET http://far.test/ HTTP/1.1");
    assert_eq!(
        response.headers()["seen-proxy-authorization"],
        "Basic YWRhOnNlY3JldA=="
    );
    assert_eq!(response.route().unwrap().proxy(), Some(&*url));

    let guarded = builder().public_only(true).build()?;
    assert_eq!(
        guarded.get(&url).execute().unwrap_err().kind(),
        ErrorKind::Forbidden
    );
    let exempt = guarded.derive().allow_addresses("127.0.0.1");
    let exempt = exempt
        .dns_override("near.test", 0, &["127.0.0.1".parse()?])
        .build()?;
    assert_eq!(
        exempt
            .get(url.replace("127.0.0.1", "near.test"))
            .execute()?
            .status(),
        200
    );
    Ok(())
}

#[test]
fn backs_off_from_a_mock() -> Outcome {
    let mock = Mock::new()?;
    mock.fail(ErrorKind::Connect, Delivery::NotSent, Duration::ZERO)?;
    mock.respond(http::Response::new("at last"), Duration::ZERO)?;
    let backoff = Backoff {
        retries: 1,
        first_delay: Duration::from_millis(1),
        ..Backoff::default()
    };
    let client = builder().mock(Some(&mock)).backoff(backoff).build()?;
    let response = client.put("http://mock.test/").body("sent").execute()?;
    assert_eq!(response.blocking_text()?, "at last");
    let mut last = std::iter::from_fn(|| mock.take_request().unwrap())
        .last()
        .unwrap();
    assert_eq!(last.body_mut().blocking_text()?, "sent");
    let streamed = mock.respond(http::Response::new(words(&["a"])), Duration::ZERO);
    assert_eq!(streamed.unwrap_err().kind(), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn logs_and_records_without_secrets() -> Outcome {
    let url = serve(|exchange| exchange.reply("200 OK", "text"));
    let (log, har) = (Arc::new(Mutex::new(String::new())), Har::new(0, 0)?);
    let sink = log.clone();
    let logger = Logger::new(LogLevel::Headers, move |record| {
        sink.lock().unwrap().push_str(record)
    })?;
    let client = builder().logger(&logger).har(Some(&har)).build()?;
    let request = client
        .get(url)
        .header("x-a", "visible")
        .sensitive_header("x-b", "hunter2");
    request.execute()?.blocking_bytes()?;
    for text in [log.lock().unwrap().clone(), har.export()?.blocking_text()?] {
        assert!(
            text.contains("visible") && !text.contains("hunter2"),
            "{text}"
        );
    }
    Ok(())
}

#[test]
fn logs_and_records_as_told() -> Outcome {
    let url = serve(|exchange| exchange.reply("200 OK", "")) + "/?key=sesame";
    let (sender, records) = std::sync::mpsc::channel();
    let logger = Logger::new(LogLevel::None, move |record| {
        _ = sender.send(record.to_owned())
    })?;
    let har = Har::new(0, 0)?;
    logger.hide("key").and(har.hide("key"))?;
    let client = builder().network_logger(&logger).har(Some(&har)).build()?;
    let log = || fetch(client.derive(), &url).map(|_| records.try_iter().collect::<String>());
    assert_eq!(log()?, "");
    logger.set_level(LogLevel::Headers);
    for show in [false, true] {
        logger.set_show_secrets(show);
        har.set_show_secrets(show);
        for text in [log()?, har.export()?.blocking_text()?] {
            assert!(text.to_lowercase().contains("user-agent"), "{text}");
            assert_eq!(text.contains("sesame"), show, "{text}");
        }
    }
    Ok(())
}

#[cfg(feature = "tower")]
#[test]
fn is_a_tower_service() -> Outcome {
    use tower_service::Service;
    let (mut client, url) = (client(), echo());
    let request = http::Request::post(&url).body(String::from("any body"))?;
    let mut response = block_on(client.call(request))?;
    assert_eq!(response.headers()["seen-content-length"], "8");
    assert_eq!(block_on(response.body_mut().text())?, "any body");

    let request = http::Request::post(format!("{url}/redirect")).body(Body::from("ours"))?;
    let response = block_on(client.call(request))?;
    assert_eq!(
        response.extensions().get::<Arc<Head>>().unwrap().url(),
        url + "/"
    );
    Ok(())
}
