//! Tests of getting, sharing, renewing and keeping a certificate, and of the limits on handshakes.

use std::sync::Mutex;

use serde_json::json;
use tokio::{io::AsyncReadExt, net::TcpStream};

use super::{
    node::{self, Node},
    pebble::Pebble,
};
use crate::support::{
    App, PASSWORD, SECRET,
    binary::{dibs, run},
    eventually, free_port,
};

const NINETY_DAYS: u32 = 90 * 86_400;

#[tokio::test]
async fn one_node_orders_another_answers_and_both_serve_and_renew() {
    let (app, pebble) = tokio::join!(App::start(), Pebble::start(NINETY_DAYS));
    pebble.add_dns_record().await;
    let web = Node::start(&app, &pebble, pebble.http_port, &["--roles=web"]).await;
    let waiting = web.http.page("/").await.expect(503).text;
    assert!(waiting.contains("getting its certificate"), "{waiting}");
    assert_eq!(web.certificate().await, None);
    web.http.page("/healthz").await.expect(200);
    web.http.page("/.well-known/acme-challenge/guess").await.expect(404);

    let worker = Node::start(&app, &pebble, free_port(), &[]).await;
    let first = web.new_certificate(&[]).await;
    assert_eq!(worker.new_certificate(&[]).await, first);
    let moved = web.http.page("/drops?after=7").await.expect(308);
    assert_eq!(moved.headers["location"], format!("{}/drops?after=7", web.https.url));

    let ana = web.https.register("ana").await;
    let signed_in = web.https.sign_in("ana", PASSWORD).await.expect(200);
    assert!(signed_in.headers["set-cookie"].to_str().unwrap().contains("Secure"));
    assert!(signed_in.headers.contains_key("strict-transport-security"));
    app.shop().await.publish(json!({})).await.grab(&ana).await.expect(201);

    let boss = worker.without_tls(&app.operator().await);
    let status = boss.page("/operator").await.expect(200).text;
    assert!(status.contains("In 89 days") && status.contains("In 59 days"), "{status}");
    app.sql("UPDATE certificates SET next_try_at = UTC_TIMESTAMP(3)").await;
    let second = web.new_certificate(&first).await;
    assert_eq!(worker.new_certificate(&first).await, second);
    let tries = "SELECT CAST(JSON_LENGTH(CONVERT(recent_tries USING utf8mb4)) AS SIGNED) \
                 FROM certificates WHERE tries = 0 AND key_authorization IS NULL";
    assert_eq!(app.count(tries).await, 2);
}

#[tokio::test]
async fn a_rotation_keeps_the_certificate_a_lost_secret_replaces_it_and_handshakes_are_limited() {
    let (app, pebble) = tokio::join!(App::start(), Pebble::start(NINETY_DAYS));
    pebble.add_dns_record().await;
    let start = async |secret: &str, flags: &[&str]| {
        Node::with_secret(&app, secret, &pebble, pebble.http_port, flags).await
    };
    let rotate = |secret: &str, flags: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let mut command = dibs(folder.path(), &["rotate-secret"]);
        let (code, printed) = run(command.args(node::settings(&app, secret)).args(flags));
        assert_eq!(code, 0, "{printed}");
        printed
    };
    let node = start(SECRET, &[]).await;
    let first = node.new_certificate(&[]).await;
    drop(node);

    let (second_secret, third_secret) = ("2".repeat(32), "3".repeat(32));
    let printed = rotate(&second_secret, &["--old-secret", SECRET]);
    assert!(printed.contains("Certificate keys sealed anew: 2."), "{printed}");
    let node = start(&second_secret, &["--max-connections=1", "--idle-seconds=600"]).await;
    // One of these may itself be turned away, if it meets the probe. One will stay.
    let silent = Mutex::new(Vec::new());
    eventually("a handshake that never starts takes the only place", async || {
        let stream = TcpStream::connect(node.https_address).await.unwrap();
        silent.lock().unwrap().push(stream);
        node.http.page("/healthz").await.status == 503 && node.certificate().await.is_none()
    })
    .await;
    drop(silent);
    eventually("it is free again", async || node.certificate().await.as_ref() == Some(&first))
        .await;
    drop(node);

    rotate(&third_secret, &[]);
    let node = start(&third_secret, &["--idle-seconds=1"]).await;
    node.logs("sealed under a lost secret").await;
    let is_replaced = async || node.certificate().await.is_some_and(|served| served != first);
    eventually("it is replaced", is_replaced).await;
    let mut silent = TcpStream::connect(node.https_address).await.unwrap();
    let closed = tokio::time::timeout(std::time::Duration::from_secs(120), silent.read_u8());
    assert!(closed.await.unwrap().is_err());
}
