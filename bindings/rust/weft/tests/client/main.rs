//! One program for all the tests, since linking is most of their time.

mod blocking;
mod bodies;
mod calls;
mod features;
mod hooks;
#[cfg(feature = "tokio")]
mod runtimes;
mod server;
mod sockets;
mod support;
