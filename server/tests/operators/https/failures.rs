//! Tests of orders that fail, and of a certificate that runs out.

use tokio::net::TcpSocket;

use super::{node::Node, pebble::Pebble};
use crate::support::{Inbox, eventually, free_port};

#[tokio::test]
async fn a_failure_names_its_cause_backs_off_and_alerts_and_so_does_an_expiry() {
    // The app runs no worker, since one without the domain would take the job. Pebble's
    // certificates have run out by the time they arrive.
    let ((inbox, app), pebble) = tokio::join!(Inbox::with_idle_app(|_| {}), Pebble::start(1));
    let (operator, smtp) = (app.operator().await, app.options.mail.smtp_url.clone().unwrap());
    let closed_port = TcpSocket::new_v4().unwrap();
    closed_port.bind(([127, 0, 0, 1], pebble.http_port).into()).unwrap();
    let node = Node::start(&app, &pebble, free_port(), &["--smtp-url", &smtp]).await;
    let boss = node.without_tls(&operator);
    let shows = async |words: &str| {
        eventually(words, async || boss.page("/operator").await.text.contains(words)).await;
        let page = node.http.page("/").await.expect(503).text;
        assert!(page.contains(words) && !page.contains("acme-challenge"), "{page}");
    };
    let waits = async |tries: u32, seconds: u32| {
        let row = format!(
            "SELECT COUNT(*) FROM certificates WHERE tries = {tries} \
             AND next_try_at = earliest_try_at + INTERVAL {seconds} SECOND"
        );
        assert_eq!(app.count(&row).await, 1, "{row}");
    };

    shows("has no address in DNS").await;
    waits(1, 120).await;
    let status = boss.page("/operator").await.text;
    assert!(status.contains("could not resolve") && status.contains("Try again now"), "{status}");
    let mail = inbox.take("boss@x.example").await;
    assert!(mail.body.contains("no certificate for coupons.example: DNS"), "{}", mail.body);

    pebble.add_dns_record().await;
    boss.submit("/operator/certificate", &[]).await.expect(303);
    shows("could not reach port 80").await;
    waits(2, 240).await;
    node.logs("connection refused").await;
    drop((node, closed_port));

    // A restart tries at once.
    let node = Node::start(&app, &pebble, pebble.http_port, &[]).await;
    node.logs("got a certificate").await;
    drop(node);
    let node = Node::start(&app, &pebble, pebble.http_port, &["--roles=web"]).await;
    node.logs("has not been renewed").await;
    node.http.page("/").await.expect(503);
    let status = node.without_tls(&operator).page("/operator").await.text;
    assert!(status.contains("The certificate has expired"), "{status}");
}
