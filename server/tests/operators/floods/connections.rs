//! Tests of clients that are slow, idle, or too many.

use std::time::Duration;

use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{sleep, timeout},
};

use crate::support::{App, PASSWORD, binary::Serving, eventually};

const UNFINISHED: &str =
    "POST /api/v1/session HTTP/1.1\r\nhost: x\r\ncontent-length: 100000\r\n\r\n{";

async fn send(node: &Serving, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(node.url.trim_start_matches("http://")).await.unwrap();
    stream.write_all(text.as_bytes()).await.unwrap();
    stream
}

/// Reads everything until the server closes the connection.
async fn rest(mut stream: impl AsyncReadExt + Unpin) -> String {
    let mut bytes = Vec::new();
    _ = timeout(Duration::from_secs(120), stream.read_to_end(&mut bytes)).await.unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[tokio::test]
async fn idle_and_dripping_connections_are_ended() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let node = app.process(folder.path(), &["--idle-seconds=1"]).await;
    assert_eq!(rest(send(&node, "").await).await, "");
    assert!(
        rest(send(&node, "GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n").await).await.ends_with("ok\n")
    );
    for (start, answer) in [("GET / HTTP/1.1\r\nx-slow: ", ""), (UNFINISHED, "too slowly")] {
        let (reader, mut writer) = send(&node, start).await.into_split();
        tokio::spawn(async move {
            while writer.write_all(b" ").await.is_ok() {
                sleep(Duration::from_millis(300)).await;
            }
        });
        assert!(rest(reader).await.contains(answer));
    }
}

#[tokio::test]
async fn a_client_that_stops_reading_loses_its_place() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let node = app.process(folder.path(), &["--max-connections=1", "--idle-seconds=1"]).await;
    let wasm =
        format!("GET {}/islands_bg.wasm HTTP/1.1\r\nhost: x\r\n\r\n", dibs::http::assets::PATH);
    let _deaf = send(&node, &wasm.repeat(100)).await;
    eventually("its place is free", async || node.visitor().get("/drops").await.status == 200)
        .await;
}

#[tokio::test]
async fn one_address_gets_half_of_the_connections_and_a_proxy_all() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    for (proxies, most) in [("--trusted-proxies=192.0.2.1", 2), ("--trusted-proxies=127.0.0.1", 4)]
    {
        let node = app
            .process(folder.path(), &["--max-connections=4", "--idle-seconds=600", proxies])
            .await;
        let visitors = Vec::from_iter((0..=most).map(|_| node.visitor()));
        for (number, visitor) in visitors.iter().enumerate() {
            assert_eq!(
                visitor.get("/drops").await.gist(),
                if number < most { "200" } else { "503 busy" }
            );
        }
    }
}

#[tokio::test]
async fn a_full_house_sheds_the_crowd_and_still_serves_the_shop() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let node = app.process(folder.path(), &["--max-requests=2", "--idle-seconds=600"]).await;
    let shop = app.shop().await;
    let owner = shop.owner.at(&node.url);
    app.visitor().register("ana").await;
    // One of these may itself be shed, if it meets the probe below. Two will stay.
    let stuck = std::sync::Mutex::new(Vec::new());
    eventually("the crowd is shed", async || {
        let stream = send(&node, UNFINISHED).await;
        stuck.lock().unwrap().push(stream);
        node.visitor().get("/drops").await.gist() == "503 busy"
    })
    .await;
    owner.post(&format!("{}/branches", shop.path), json!({ "name": "North" })).await.expect(201);
    node.visitor().page("/sign-in").await.expect(200);
    node.visitor().sign_in("ana", PASSWORD).await.expect(200);
    drop(stuck);
    eventually("there is room again", async || node.visitor().get("/drops").await.status == 200)
        .await;
}

#[tokio::test]
async fn a_caller_who_hangs_up_does_not_cut_their_request_off() {
    let app = App::start().await;
    let body = json!({ "username": "ana", "password": "correct horse" }).to_string();
    let head =
        format!("POST /api/v1/accounts HTTP/1.1\r\nhost: x\r\ncontent-length: {}", body.len());
    let mut stream = TcpStream::connect(app.url.trim_start_matches("http://")).await.unwrap();
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).await.unwrap();
    drop(stream);
    eventually("its last step ran", async || app.count("SELECT COUNT(*) FROM sessions").await == 1)
        .await;
}
