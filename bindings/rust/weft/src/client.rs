//! Clients: immutable, and meant to be shared by all of a program's threads and tasks.

use crate::abi::Handle;
use crate::driver::Driver;
use crate::engine::{Engine, Registration};
use crate::error::{check, create, Result};
use crate::request::Draft;
use crate::request_builder::Target;
use crate::{sys, Body, Dispatcher, Pool, RequestBuilder, Url};
use http::{Method, Request};
use std::ptr::null_mut;
use std::sync::Arc;

/// Makes calls, blocking or async. A clone is cheap, and is the same client.
#[derive(Clone)]
pub struct Client(Arc<Inner>);

struct Inner {
    raw: Handle<sys::weft_client>,
    engine: Arc<Engine>,
    hooks: Hooks,
}

#[derive(Clone, Default)]
pub(crate) struct Hooks {
    /// Whether there are interceptors or authenticators, of either form.
    pub any: bool,
    pub registrations: Vec<Arc<Registration>>,
}

macro_rules! methods {
    ($($name:ident: $method:ident),*) => {$(
        #[doc = concat!("Starts a ", stringify!($method), " request.")]
        pub fn $name(&self, url: impl AsRef<str>) -> RequestBuilder {
            self.request(Method::$method, url)
        }
    )*};
}

impl Client {
    /// A client with the default settings.
    pub fn new() -> Result<Client> {
        let engine = Engine::new()?;
        Ok(Client::of(engine.root.clone(), engine, Hooks::default()))
    }

    fn of(raw: Handle<sys::weft_client>, engine: Arc<Engine>, hooks: Hooks) -> Client {
        Client(Arc::new(Inner { raw, engine, hooks }))
    }

    /// Starts from the default settings.
    pub fn builder() -> ClientBuilder {
        match Client::new() {
            Ok(client) => client.derive(),
            Err(error) => ClientBuilder {
                // SAFETY: setters accept a null builder.
                raw: unsafe { Handle::adopt(null_mut()) },
                engine: Err(error),
                hooks: Hooks::default(),
            },
        }
    }

    /// Starts from this client's settings. The new one shares its dispatcher, pool and cache.
    pub fn derive(&self) -> ClientBuilder {
        ClientBuilder {
            // SAFETY: the client is live, and the new builder is ours.
            raw: unsafe { Handle::adopt(sys::weft_client_builder_new(self.ptr())) },
            engine: Ok(self.engine().clone()),
            hooks: self.0.hooks.clone(),
        }
    }

    methods!(get: GET, head: HEAD, post: POST, put: PUT, patch: PATCH, delete: DELETE);

    /// Starts a request with any method.
    pub fn request(&self, method: Method, url: impl AsRef<str>) -> RequestBuilder {
        let draft = Draft::new(method, url.as_ref());
        RequestBuilder::new(Target::Client(self.clone()), draft)
    }

    /// Starts from one of the `http` crate's requests. Interceptors see its extensions.
    pub fn send(&self, request: Request<impl Into<Body>>) -> RequestBuilder {
        RequestBuilder::from_http(Target::Client(self.clone()), request.map(Into::into))
    }

    /// Starts opening a connection to the origin of `url`, unless there is one.
    pub fn preconnect(&self, url: impl AsRef<str>) -> Result<()> {
        let url = Url::parse(url.as_ref())?;
        self.prepare_to_block()?;
        // SAFETY: the client and the URL are live.
        check(unsafe { sys::weft_client_preconnect(self.ptr(), url.raw.ptr()) })
    }

    /// The limits on awaited calls, shared with derived clients.
    pub fn dispatcher(&self) -> Dispatcher<'_> {
        Dispatcher(self)
    }

    /// The connections, shared with derived clients.
    pub fn pool(&self) -> Pool<'_> {
        Pool(self)
    }

    pub(crate) fn ptr(&self) -> *mut sys::weft_client {
        self.0.raw.ptr()
    }

    pub(crate) fn engine(&self) -> &Arc<Engine> {
        &self.0.engine
    }

    pub(crate) fn has_hooks(&self) -> bool {
        self.0.hooks.any
    }

    pub(crate) fn has_async_hooks(&self) -> bool {
        !self.0.hooks.registrations.is_empty()
    }

    /// Async hooks need somebody to poll for them while no task is waiting.
    pub(crate) fn prepare_to_block(&self) -> Result<()> {
        match self.has_async_hooks() {
            true => Driver::ensure_thread(&self.engine().queue),
            false => Ok(()),
        }
    }
}

/// A client's settings. [`build`](ClientBuilder::build) reports the first bad one.
///
/// A timeout of zero means none.
#[must_use]
pub struct ClientBuilder {
    pub(crate) raw: Handle<sys::weft_client_builder>,
    pub(crate) engine: Result<Arc<Engine>>,
    pub(crate) hooks: Hooks,
}

impl ClientBuilder {
    pub(crate) fn builder(&self) -> *mut sys::weft_client_builder {
        self.raw.ptr()
    }

    /// Makes the client, and reads any files that its settings name.
    pub fn build(self) -> Result<Client> {
        let (engine, builder) = (self.engine?, self.raw.into_ptr());
        // SAFETY: `_build` frees the builder, and the new client is ours.
        let raw = unsafe { create(|out, e| sys::weft_client_builder_build(builder, out, e)) }?;
        Ok(Client::of(raw, engine, self.hooks))
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Client").field(&self.0.raw).finish()
    }
}

impl std::fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ClientBuilder").field(&self.raw).finish()
    }
}
