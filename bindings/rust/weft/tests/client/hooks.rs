use crate::server::*;
use crate::support::*;
use std::error::Error as _;
use std::future::IntoFuture;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use tokio::sync::mpsc::unbounded_channel;
use weft::http::{self, Request, StatusCode};
use weft::{
    Body, Cache, CacheStatus, Chain, CookieStore, Error, ErrorKind, NoticeKind, Response, Url,
};

crate::on_every_executor!(
    interceptors_edit_both_ways,
    an_interceptor_answers_retries_and_rewrites,
    failures_and_panics_fail_only_their_call,
    dropping_the_future_drops_the_interceptor,
    a_revalidation_outlasts_its_call,
    an_authenticator_makes_its_own_call,
    asks_the_resolver_selector_and_store,
    a_listener_hears_the_call,
    hooks_are_dropped_with_their_clients,
);

#[derive(Clone)]
struct Label(&'static str);

async fn stamp(chain: Chain) -> weft::Result<Response> {
    let mut request = chain.request()?;
    let Label(label) = *request.extensions().get().unwrap();
    let place = if chain.route().is_some() {
        "network"
    } else {
        "application"
    };
    request.headers_mut().append(label, place.parse().unwrap());
    let mut response = chain.proceed(request).await?;
    response
        .headers_mut()
        .append("back", place.parse().unwrap());
    *response.status_mut() = StatusCode::ACCEPTED;
    Ok(response)
}

async fn interceptors_edit_both_ways() -> Outcome {
    let parent = builder().network_interceptor(stamp).build()?;
    let pass = |chain: Chain| chain.proceed(chain.request()?).execute();
    let client = parent
        .derive()
        .interceptor(stamp)
        .blocking_interceptor(pass)
        .build()?;
    drop(parent);
    let request = Request::post(echo())
        .extension(Label("x-label"))
        .body(pattern(1 << 20))?;
    let response = client.send(request).suppress_header("user-agent").await?;
    let all = |name| response.headers().get_all(name).iter().collect::<Vec<_>>();
    assert_eq!(all("seen-x-label"), ["application", "network"]);
    assert_eq!(all("back"), ["network", "application"]);
    assert_eq!(response.header("seen-user-agent"), None);
    assert_eq!(
        (response.status().as_u16(), &*response.reason()),
        (202, "Accepted")
    );
    assert!(response.bytes().await? == pattern(1 << 20));
    Ok(())
}

async fn an_interceptor_answers_retries_and_rewrites() -> Outcome {
    let interceptor = |chain: Chain| async move {
        let mut request = chain.request()?;
        match request.uri().path() {
            "/own" => Ok(http::Response::builder()
                .status(418)
                .body(words(&["t", "ea"]))?
                .into()),
            "/twice" => {
                drop(chain.proceed(request).await?);
                chain.proceed(chain.request()?).await
            }
            "/wrap" => {
                let response = http::Response::from(chain.proceed(request).await?);
                Ok(response.map(Body::wrap).into())
            }
            _ => {
                let text = request.body_mut().text().await?;
                let response = chain.proceed(request.map(|_| text.to_uppercase())).await?;
                let (head, mut body) = response.into_parts();
                Ok(Response::from_parts(head, body.text().await? + "!"))
            }
        }
    };
    let (client, url) = (builder().interceptor(interceptor).build()?, echo());
    let response = client.get(format!("{url}/own")).await?;
    assert_eq!(
        (response.status().as_u16(), response.url()),
        (418, &*format!("{url}/own"))
    );
    assert_eq!(response.text().await?, "tea");

    let response = client.post(format!("{url}/twice")).body("again").await?;
    assert_eq!(response.call().unwrap().attempts().len(), 2);
    assert_eq!(response.text().await?, "again");

    let response = client
        .post(format!("{url}/wrap"))
        .body(pattern(1 << 20))
        .await?;
    assert!(response.route().is_some());
    assert!(response.bytes().await? == pattern(1 << 20));

    assert_eq!(
        client
            .post(&url)
            .body(words(&["a", "b"]))
            .await?
            .text()
            .await?,
        "AB!"
    );
    let response = client.post(&url).body(Body::form([("a", "b")])?).await?;
    assert_eq!(
        response.headers()["seen-content-type"],
        "application/x-www-form-urlencoded"
    );
    Ok(())
}

fn misbehave(chain: &Chain) -> weft::Result<Request<Body>> {
    let request = chain.request()?;
    match request.uri().path() {
        "/panic" => panic_quietly("on purpose"),
        "/error" => Err(Error::hook(std::fmt::Error)),
        _ => Ok(request),
    }
}

async fn failures_and_panics_fail_only_their_call() -> Outcome {
    let url = echo();
    let builders = [
        builder().interceptor(|chain| async move { chain.proceed(misbehave(&chain)?).await }),
        builder().blocking_interceptor(|chain| chain.proceed(misbehave(&chain)?).execute()),
    ];
    for builder in builders {
        let client = builder
            .listener(|_| panic_quietly("in a listener"))
            .build()?;
        let error = client.get(format!("{url}/panic")).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Hook);
        assert!(error.to_string().contains("on purpose"), "{error}");
        let error = client.get(format!("{url}/error")).await.unwrap_err();
        assert!(error.source().unwrap().is::<std::fmt::Error>());
        assert_eq!(client.get(&url).await?.status(), 200);

        let slow = client
            .get(stalling("").0)
            .read_timeout(std::time::Duration::from_millis(1));
        let error = slow.await.unwrap_err();
        assert_eq!(
            (error.kind(), error.phase()),
            (ErrorKind::Timeout, weft::Phase::ResponseHeaders)
        );
    }
    Ok(())
}

async fn dropping_the_future_drops_the_interceptor() -> Outcome {
    let (sender, mut started) = unbounded_channel();
    let interceptor = move |_| {
        let (held, dropped) = witness();
        _ = sender.send(dropped);
        async move {
            let _held = held;
            std::future::pending().await
        }
    };
    let client = builder().interceptor(interceptor).build()?;
    let mut future = client.get(echo()).into_future();
    let dropped = beside(&mut future, started.recv()).await.unwrap();
    drop(future);
    dropped.await.unwrap_err();
    Ok(())
}

async fn a_revalidation_outlasts_its_call() -> Outcome {
    let head = "200 OK\r\ncache-control: max-age=0, stale-while-revalidate=600\r\netag: \"1\"";
    let url = serve(move |exchange| exchange.reply(head, "text"));
    let (sender, mut waiting) = unbounded_channel();
    let interceptor = move |chain: Chain| {
        let sender = sender.clone();
        async move {
            let request = chain.request()?;
            if request.headers().contains_key("if-none-match") {
                let ((permit, permitted), (done, finished)) = (witness(), unbounded_channel());
                _ = sender.send((permit, finished));
                permitted.await.unwrap_err();
                _ = done.send(());
            }
            chain.proceed(request).await
        }
    };
    let cache = Cache::in_memory(1 << 20)?;
    let client = builder()
        .cache(Some(&cache))
        .network_interceptor(interceptor)
        .build()?;
    client.get(&url).await?.text().await?;
    let stale = client.get(&url).await?;
    assert_eq!(stale.cache_status(), CacheStatus::Stale);
    let (permit, mut finished) = waiting.recv().await.unwrap();
    drop((stale, permit));
    assert_eq!(finished.recv().await, Some(()));
    Ok(())
}

pub fn guarded() -> String {
    serve(
        |exchange| match (exchange.body()?, exchange.header("authorization")) {
            _ if exchange.path() == "/password" => exchange.reply("200 OK", "secret"),
            (body, Some("Basic YWRhOnNlY3JldA==")) => exchange.reply("200 OK", body),
            _ => exchange.reply("401 No\r\nwww-authenticate: Basic realm=\"ada\"", "refused"),
        },
    )
}

async fn an_authenticator_makes_its_own_call() -> Outcome {
    let (url, plain) = (guarded(), client());
    plain.dispatcher().set_max_calls(1)?;
    let client = plain.derive().authenticator(move |challenge| {
        let plain = plain.clone();
        async move {
            let mut request = challenge.request()?;
            if request.uri().path() == "/decline" {
                return Ok(None);
            }
            let password = plain
                .get(Url::parse(challenge.url())?.join("/password")?)
                .await?;
            let offer = &challenge.challenges()?[0];
            assert_eq!(offer.scheme(), "basic");
            let user = offer.parameter("realm").unwrap();
            let credentials = weft::basic_credentials(&user, &password.text().await?)?;
            request.headers_mut().insert("authorization", credentials);
            Ok(Some(request))
        }
    });
    let client = client.build()?;
    assert_eq!(client.post(&url).body("kept").await?.text().await?, "kept");
    assert_eq!(client.get(url + "/decline").await?.text().await?, "refused");
    Ok(())
}

#[derive(Default)]
struct Store(Mutex<Vec<String>>);

impl CookieStore for Store {
    fn load(&self, _: &Url) -> weft::Result<Vec<String>> {
        Ok(self.0.lock().unwrap().clone())
    }

    fn save(&self, url: &Url, set_cookies: Vec<String>) -> weft::Result<()> {
        *self.0.lock().unwrap() = [set_cookies, vec![format!("host={}", url.host())]].concat();
        Ok(())
    }
}

async fn asks_the_resolver_selector_and_store() -> Outcome {
    let url = serve(|exchange| {
        let body = format!("{} {:?}", exchange.path(), exchange.header("cookie"));
        exchange.reply("200 OK\r\nset-cookie: a=1", body)
    });
    let resolver = |host: String| async move {
        match &*host {
            "known.test" => Ok(vec![Ipv4Addr::LOCALHOST.into()]),
            _ => Err(Error::new(ErrorKind::Dns, "not known here")),
        }
    };
    let client = builder()
        .resolver(resolver)
        .cookie_store(Store::default())
        .build()?;
    let named = url.replace("127.0.0.1", "known.test");
    assert_eq!(client.get(&named).await?.text().await?, "/ None");
    assert_eq!(
        client.get(&named).await?.text().await?,
        "/ Some(\"a=1; host=known.test\")"
    );
    let error = client.get("http://other.test/").await.unwrap_err();
    assert!(error.to_string().contains("not known here"), "{error}");

    let proxied = weft::Client::builder()
        .proxy_selector(move |_| Ok(vec![url.clone()]))
        .build()?;
    assert_eq!(
        proxied.get("http://far.test/a").await?.text().await?,
        "http://far.test/a None"
    );
    Ok(())
}

async fn a_listener_hears_the_call() -> Outcome {
    let (sender, mut notices) = unbounded_channel();
    let client = builder()
        .listener(move |notice| _ = sender.send(notice))
        .build()?;
    let call = client.get(echo()).build()?;
    let handle = call.handle();
    call.await?.bytes().await?;
    let mut status = None;
    while let Some(notice) = notices
        .recv()
        .await
        .filter(|n| n.kind() != NoticeKind::CallEnd)
    {
        assert_eq!(notice.call(), handle);
        status = status.or(notice.response().map(|head| head.status()));
    }
    assert_eq!(status, Some(StatusCode::OK));
    Ok(())
}

async fn hooks_are_dropped_with_their_clients() -> Outcome {
    let (held, dropped) = witness();
    let (parent, held) = (client(), Arc::new(held));
    let captured = (parent.clone(), held.clone());
    let builder = parent
        .derive()
        .listener(move |_| _ = &held)
        .interceptor(move |chain| {
            let _captured = &captured;
            async move { chain.proceed(chain.request()?).await }
        });
    builder.build()?.get(echo()).await?.bytes().await?;
    drop(parent);
    dropped.await.unwrap_err();
    Ok(())
}
