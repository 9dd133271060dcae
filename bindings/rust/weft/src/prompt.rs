//! The hooks that answer a question: authenticators, resolvers, proxy selectors and cookie stores.

use crate::abi::{items, slice, FromAbi, Handle};
use crate::engine::Engine;
use crate::error::{check, Result};
use crate::hook::{CallbackSetter, QueueSetter};
use crate::request::Draft;
use crate::scope::Spawner;
use crate::task::{catch, catch_async};
use crate::{sys, Body, ClientBuilder, Head, Url};
use http::Request;
use std::future::Future;
use std::net::IpAddr;
use std::ptr::null_mut;
use std::sync::Arc;

/// Keeps cookies in place of a [`CookieJar`](crate::CookieJar). Its methods may block.
pub trait CookieStore: Send + Sync + 'static {
    /// The `name=value` pairs to send to `url`.
    fn load(&self, url: &Url) -> Result<Vec<String>>;

    /// Takes the Set-Cookie values of a response from `url`.
    fn save(&self, url: &Url, set_cookies: Vec<String>) -> Result<()>;
}

/// Dropping it unanswered declines it.
struct Prompt {
    raw: Handle<sys::weft_prompt>,
    spawner: Spawner,
}

enum Answer {
    Decline,
    Items(Vec<String>),
    Request(Box<Request<Body>>),
}

impl Answer {
    fn of_request(request: Option<Request<Body>>) -> Answer {
        request
            .map(Box::new)
            .map_or(Answer::Decline, Answer::Request)
    }

    fn of_items(items: Vec<impl ToString>) -> Answer {
        match items.is_empty() {
            true => Answer::Decline,
            false => Answer::Items(items.iter().map(ToString::to_string).collect()),
        }
    }
}

impl Prompt {
    fn new(engine: &Arc<Engine>, raw: Handle<sys::weft_prompt>) -> Prompt {
        // SAFETY: the prompt lends its response, if it has one, and that lends its request.
        let spawner = unsafe {
            let response = sys::weft_prompt_response(raw.ptr()).as_ref();
            let request = response.map_or(null_mut(), |head| sys::weft_response_request(head));
            Spawner::of_hook(engine, request)
        };
        Prompt { raw, spawner }
    }

    fn challenge(&self) -> Head {
        // SAFETY: the prompt lends its response.
        let head = unsafe { Option::from_abi(sys::weft_prompt_response(self.raw.ptr())) };
        head.expect("an authenticator's prompt has a response")
    }

    fn url(&self) -> Url {
        // SAFETY: the prompt lends its URL.
        let url = unsafe { Option::from_abi(sys::weft_prompt_url(self.raw.ptr())) };
        url.expect("all but a resolver's prompt have a URL")
    }

    fn items(&self) -> Vec<String> {
        // SAFETY: the prompt lends its items, which are copied.
        unsafe {
            let items = items(&self.raw, sys::weft_prompt_items);
            items.iter().map(|item| String::from_abi(*item)).collect()
        }
    }

    fn give(&self, answer: Answer) -> Result<()> {
        let prompt = self.raw.ptr();
        check(match answer {
            Answer::Decline => sys::WEFT_OK,
            Answer::Items(items) => {
                let slices: Vec<_> = items.iter().map(slice).collect();
                // SAFETY: the prompt is live, and copies the items.
                unsafe { sys::weft_prompt_answer(prompt, slices.as_ptr(), slices.len()) }
            }
            Answer::Request(request) => {
                let request = Draft::from_http(*request).build(Some(&self.spawner))?;
                // SAFETY: the prompt is live, and retains the request.
                unsafe { sys::weft_prompt_answer_request(prompt, request.ptr()) }
            }
        })
    }

    fn finish(&self, answer: Result<Answer>) {
        if let Err(error) = answer.and_then(|answer| self.give(answer)) {
            // SAFETY: the prompt is live, and retains the error.
            self.spawner.fail(error, |raw| unsafe {
                sys::weft_prompt_fail(self.raw.ptr(), raw)
            });
        }
    }
}

/// Hooks that answer a question. The async ones must not block. The others run as a
/// [`blocking_interceptor`](Self::blocking_interceptor) does.
impl ClientBuilder {
    /// Answers 401 responses, from any origin, with the request to send instead. `None` delivers
    /// the 401.
    ///
    /// ```
    /// let client = weft::Client::builder()
    ///     .authenticator(|challenge| async move {
    ///         let mut request = challenge.request()?;
    ///         let ours = request.uri().host() == Some("example.com");
    ///         let credentials = weft::basic_credentials("ada", "secret")?;
    ///         let tried = request.headers_mut().insert("authorization", credentials);
    ///         Ok((ours && tried.is_none()).then_some(request))
    ///     })
    ///     .build()?;
    /// # Ok::<(), weft::Error>(())
    /// ```
    pub fn authenticator<F>(self, hook: impl Fn(Head) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<Request<Body>>>> + Send + 'static,
    {
        let set = sys::weft_client_builder_set_queue_authenticator;
        self.ask(
            set,
            move |prompt| hook(prompt.challenge()),
            Answer::of_request,
        )
    }

    /// The same for an HTTP proxy's 407. Before a tunnel it also gets a made-up 407 whose scheme is
    /// `preemptive`.
    pub fn proxy_authenticator<F>(self, hook: impl Fn(Head) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<Request<Body>>>> + Send + 'static,
    {
        let set = sys::weft_client_builder_set_queue_proxy_authenticator;
        self.ask(
            set,
            move |prompt| hook(prompt.challenge()),
            Answer::of_request,
        )
    }

    /// Finds a host's addresses. An empty answer asks the system.
    pub fn resolver<F>(self, hook: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Vec<IpAddr>>> + Send + 'static,
    {
        let set = sys::weft_client_builder_set_queue_resolver;
        self.ask(
            set,
            move |prompt| hook(prompt.items().concat()),
            Answer::of_items,
        )
    }

    /// [`authenticator`](Self::authenticator) for code that blocks.
    pub fn blocking_authenticator(
        self,
        hook: impl Fn(Head) -> Result<Option<Request<Body>>> + Send + Sync + 'static,
    ) -> Self {
        let answer = move |prompt: &Prompt| hook(prompt.challenge()).map(Answer::of_request);
        self.scoped()
            .ask_blocking(sys::weft_client_builder_set_authenticator, answer)
    }

    /// [`proxy_authenticator`](Self::proxy_authenticator) for code that blocks.
    pub fn blocking_proxy_authenticator(
        self,
        hook: impl Fn(Head) -> Result<Option<Request<Body>>> + Send + Sync + 'static,
    ) -> Self {
        let answer = move |prompt: &Prompt| hook(prompt.challenge()).map(Answer::of_request);
        self.scoped()
            .ask_blocking(sys::weft_client_builder_set_proxy_authenticator, answer)
    }

    /// [`resolver`](Self::resolver) for code that blocks.
    pub fn blocking_resolver(
        self,
        hook: impl Fn(String) -> Result<Vec<IpAddr>> + Send + Sync + 'static,
    ) -> Self {
        let answer = move |prompt: &Prompt| hook(prompt.items().concat()).map(Answer::of_items);
        self.ask_blocking(sys::weft_client_builder_set_resolver, answer)
    }

    /// Gives the proxy URLs, or `direct`, to try for each new connection. It may block.
    pub fn proxy_selector(
        self,
        hook: impl Fn(&Url) -> Result<Vec<String>> + Send + Sync + 'static,
    ) -> Self {
        let answer = move |prompt: &Prompt| hook(&prompt.url()).map(Answer::of_items);
        self.ask_blocking(sys::weft_client_builder_set_proxy_selector, answer)
    }

    /// Keeps cookies in your own store, in place of any jar.
    pub fn cookie_store(self, store: impl CookieStore) -> Self {
        self.ask_blocking(sys::weft_client_builder_set_cookie_hook, move |prompt| {
            // SAFETY: the prompt is live.
            match unsafe { sys::weft_prompt_kind_of(prompt.raw.ptr()) } {
                sys::WEFT_PROMPT_LOAD_COOKIES => store.load(&prompt.url()).map(Answer::of_items),
                _ => store
                    .save(&prompt.url(), prompt.items())
                    .map(|()| Answer::Decline),
            }
        })
    }

    fn ask<T: 'static, F: Future<Output = Result<T>> + Send + 'static>(
        self,
        set: QueueSetter,
        hook: impl Fn(&Prompt) -> F + Send + Sync + 'static,
        answer: fn(T) -> Answer,
    ) -> Self {
        let hook = Arc::new(hook);
        self.queue_hook(set, move |engine, raw| {
            let (prompt, hook) = (Prompt::new(engine, raw), hook.clone());
            prompt.spawner.clone().spawn(Box::pin(async move {
                prompt.finish(catch_async(async { hook(&prompt).await.map(answer) }).await);
            }));
        })
    }

    fn ask_blocking(
        self,
        set: CallbackSetter<sys::weft_prompt>,
        hook: impl Fn(&Prompt) -> Result<Answer> + Send + Sync + 'static,
    ) -> Self {
        self.callback_hook(set, move |engine, raw| {
            let prompt = Prompt::new(engine, raw);
            prompt.finish(catch(|| hook(&prompt)).and_then(|answer| answer));
        })
    }
}
