use crate::server::*;
use crate::support::*;
use std::future::IntoFuture;
use std::sync::Arc;
use weft::Client;

async fn post_text(client: Client, url: String) -> String {
    client
        .post(url)
        .body("text")
        .await
        .unwrap()
        .text()
        .await
        .unwrap()
}

#[test]
fn hooks_run_on_the_runtime_that_made_the_call() -> Outcome {
    let client = builder().interceptor(|chain| async move {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        let id = tokio::runtime::Handle::current().id().to_string();
        chain.proceed(chain.request()?.map(|_| id)).await
    });
    let (client, url) = (client.build()?, echo());
    // The first is idle, and still alive, during the second's call.
    for runtime in &[one_thread(), one_thread()] {
        let id = on_tokio(runtime, post_text(client.clone(), url.clone()));
        assert_eq!(id, runtime.handle().id().to_string());
    }
    Ok(())
}

#[test]
fn a_client_outlives_its_runtimes() -> Outcome {
    let (client, url) = (client(), echo());
    for _ in 0..3 {
        assert_eq!(
            on_tokio(&one_thread(), post_text(client.clone(), url.clone())),
            "text"
        );
    }
    assert_eq!(block_on(post_text(client, url)), "text");
    Ok(())
}

#[test]
fn a_call_moves_on_from_a_runtime_that_shuts_down() -> Outcome {
    let gate = Arc::new(std::sync::Barrier::new(2));
    let (sender, mut arrived) = tokio::sync::mpsc::unbounded_channel();
    let server_gate = gate.clone();
    let url = serve(move |exchange| {
        _ = sender.send(());
        server_gate.wait();
        exchange.reply("200 OK", "")
    });
    let mut future = client().get(url).into_future();
    one_thread().block_on(beside(&mut future, arrived.recv()));
    gate.wait();
    assert_eq!(block_on(future)?.status(), 200);
    Ok(())
}

#[test]
fn a_runtime_without_io_falls_back_to_the_pump() -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    assert_eq!(on_tokio(&runtime, post_text(client(), echo())), "text");
    Ok(())
}
