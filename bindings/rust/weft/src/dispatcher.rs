//! The dispatcher and the connection pool. Their settings can change while calls run.

use crate::abi::{millis, user_data};
use crate::error::{check, Result};
use crate::{sys, Client};
use std::ffi::c_void;
use std::time::Duration;

/// Methods that each call one function of the part of the client that `$part` lends.
macro_rules! forward {
    ($part:ident; $($(#[$doc:meta])* $name:ident($($parameter:ident: $type:ty)?) $(-> $result:ty)?
        = $function:ident($($argument:expr)?) $(then $finish:ident)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, $($parameter: $type)?) $(-> $result)? {
            // SAFETY: the client is live and lends the part, which any thread may use.
            $($finish)?(unsafe { sys::$function(sys::$part(self.0.ptr()), $($argument)?) })
        }
    )*};
}

/// Decides how many awaited calls run at once. Executed calls are outside its limits.
#[derive(Clone, Copy, Debug)]
pub struct Dispatcher<'a>(pub(crate) &'a Client);

impl Dispatcher<'_> {
    forward! {
        weft_client_dispatcher;
        /// Default: 64. Zero is refused.
        set_max_calls(count: u32) -> Result<()> = weft_dispatcher_set_max_calls(count) then check;
        /// The default, which 0 restores, is 5, and is lifted while the host speaks HTTP/2.
        set_max_calls_per_host(count: u32) -> Result<()>
            = weft_dispatcher_set_max_calls_per_host(count) then check;
        /// A call that would wait beyond this many fails. Default: 0, no bound.
        set_max_queued_calls(count: u32) -> Result<()>
            = weft_dispatcher_set_max_queued_calls(count) then check;
        /// Calls that wait for a slot.
        queued_calls() -> u32 = weft_dispatcher_queued_calls();
        /// Calls that are running, executed ones included.
        running_calls() -> u32 = weft_dispatcher_running_calls();
        /// Cancels every call that waits, runs or is still receiving its body.
        cancel_all() = weft_dispatcher_cancel_all();
    }

    /// Runs `hook` on a thread of libweft's each time that the last call has finished.
    pub fn on_idle<F: Fn() + Send + Sync + 'static>(&self, hook: F) -> Result<()> {
        unsafe extern "C" fn call<F: Fn()>(user: *mut c_void) {
            // SAFETY: `user` is the `F` that lives until its `destroy`.
            let _ = crate::task::catch(unsafe { &*user.cast::<F>() });
        }
        let (user, destroy) = user_data(hook);
        // SAFETY: the client lends its dispatcher, which takes over `user`.
        check(unsafe {
            let dispatcher = sys::weft_client_dispatcher(self.0.ptr());
            sys::weft_dispatcher_set_idle_hook(dispatcher, Some(call::<F>), user, destroy)
        })
    }
}

/// A client's connections.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a>(pub(crate) &'a Client);

impl Pool<'_> {
    forward! {
        weft_client_pool;
        /// Idle connections beyond this many close after 1 s. Default: 5.
        set_max_idle_connections(count: u32) = weft_pool_set_max_idle_connections(count);
        /// How long a connection may sit idle. Default: 5 minutes.
        set_keep_alive(duration: Duration) = weft_pool_set_keep_alive(millis(duration));
        /// Older connections take no new calls. Default: zero, no limit.
        set_max_age(age: Duration) = weft_pool_set_max_age(millis(age));
        /// Further calls to the origin wait for a connection. Default: 0, no limit.
        set_max_connections_per_host(count: u32) = weft_pool_set_max_connections_per_host(count);
        /// All open connections.
        connections() -> u32 = weft_pool_connections();
        /// Those that carry no call.
        idle_connections() -> u32 = weft_pool_idle_connections();
        /// Closes the idle connections.
        evict_all() = weft_pool_evict_all();
    }
}
