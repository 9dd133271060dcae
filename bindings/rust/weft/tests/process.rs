//! Tests that look at the whole process, and so need one to themselves.
#![allow(dead_code)]

#[path = "client/server.rs"]
mod server;
#[path = "client/support.rs"]
mod support;

use server::Nghttpd;
use support::*;
use weft::Client;

fn pumps() -> usize {
    let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
    let names = threads.filter_map(|thread| std::fs::read(thread.path().join("comm")).ok());
    names.filter(|name| name == b"weft-pump\n").count()
}

#[test]
fn the_pump_runs_only_while_it_is_needed() -> Outcome {
    let (client, url) = (client(), server::echo());
    client.get(&url).execute()?;
    assert_eq!(pumps(), 0);

    let request = client.get(&url);
    on_tokio(&one_thread(), async { request.await })?;
    assert_eq!(pumps(), usize::from(!cfg!(feature = "tokio")));

    // A server that never answers makes sure that each call has to wait.
    let url = server::stalling("").0;
    for client in [client.derive().build()?, client] {
        let request = client
            .get(&url)
            .read_timeout(std::time::Duration::from_millis(20));
        block_on(async { request.await }).unwrap_err();
        assert_eq!(pumps(), 1);
    }
    eventually(|| pumps() == 0);
    Ok(())
}

fn resident_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, rest) = status.split_once("VmRSS:").unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// 100,000 calls, of which one in ten is intercepted and has a streamed body.
async fn round(plain: Client, hooked: Client, url: String) -> Outcome {
    let worker = |_| async {
        for call in 0..2000 {
            let request = match call % 10 {
                0 => hooked.post(&url).body(words(&["hel", "lo"])),
                _ => plain.get(&url),
            };
            let response = request.await?;
            assert!(!response.headers().is_empty());
            assert_eq!(response.text().await?, "hello");
        }
        Outcome::Ok(())
    };
    join_all((0..50).map(worker)).await.into_iter().collect()
}

#[test]
#[ignore = "takes a minute"]
fn memory_stays_flat_over_a_million_calls() -> Outcome {
    let server = Nghttpd::start();
    let plain = server.builder().build()?;
    let pass = |chain: weft::Chain| async move { chain.proceed(chain.request()?).await };
    let (hooked, runtime) = (plain.derive().interceptor(pass).build()?, one_thread());
    let mut sizes = Vec::new();
    for number in 0..12 {
        let round = round(plain.clone(), hooked.clone(), server.url());
        match number % 2 {
            0 => on_tokio(&runtime, round)?,
            _ => block_on(round)?,
        }
        sizes.push(resident_kib());
    }
    println!("resident KiB after each 100,000 calls: {sizes:?}");
    assert!(sizes[11] < sizes[1] + 1024);
    Ok(())
}
