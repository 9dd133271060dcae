//! One program for all the tests, since linking is most of their time.

mod blocking;
mod bodies;
mod calls;
mod features;
mod hooks;
mod network;
mod policies;
#[cfg(feature = "tokio")]
mod runtimes;
mod server;
mod sockets;
mod support;
mod tls;
