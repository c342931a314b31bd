//! Tests of "Send a test", and of how a failing webhook shows.

use serde_json::{Value, json};

use crate::support::{Receiver, Shop};

#[tokio::test]
async fn a_test_shows_the_receivers_answer_is_sent_once_and_is_limited() {
    let (receiver, app) = Receiver::with_app().await;
    let shop = Shop::open(app.operator().await).await;
    let made = receiver.subscribe(&shop, "flaky", &["order.paid"]).await.expect(201);
    receiver.subscribe(&shop, "ok", &[]).await.expect(201);
    let (owner, list) = (&shop.owner, format!("{}/webhooks", shop.path));
    let path = format!("{list}/{}", made.field("id"));
    let test = format!("{path}/test");
    let is_failing = async || {
        let (listed, page) = (owner.get(&list).await.items(), owner.page(&list).await.text);
        assert_eq!(listed[0]["failing"], false);
        assert_eq!(listed[1]["failing"], page.contains("Failing"));
        listed[1]["failing"] == true
    };
    assert!(!is_failing().await);

    let tap = || owner.post_once(&test, "k", json!({}));
    let (first, second) = tokio::join!(tap(), tap());
    let refused = first.expect(200).json;
    assert_eq!(second.json, refused);
    assert_eq!(
        json!([refused["status"], refused["outcome"], refused["tries"], refused["next_try_at"]]),
        json!(["failed", "HTTP 500", 1, null])
    );
    assert_eq!(refused["answer"], "<b>Oops</b>".repeat(500)[..1000]);
    assert!(is_failing().await);
    let shown = owner.page(&format!("{path}/deliveries/{}", refused["id"].as_str().unwrap())).await;
    let shown = shown.expect(200).text;
    assert!(shown.contains("&lt;b&gt;Oops") && !shown.contains("<b>Oops"));
    assert!(shown.contains("webhook_id"), "the message is shown");

    let button = [("command", "test-webhook"), ("id", "1")];
    let sent = owner.submit(&path, &button).await.expect(303);
    let shown = owner.page(sent.header("location")).await.expect(200).text;
    assert!(shown.contains("Delivered") && shown.contains("HTTP 204"));
    assert!(!is_failing().await);

    app.finish_jobs().await;
    let calls = receiver.calls("flaky");
    assert_eq!((calls.len(), receiver.calls("ok").len()), (2, 0));
    let verifier = standardwebhooks::Webhook::new(&made.field("secret")).unwrap();
    verifier.verify(calls[0].body.as_bytes(), &calls[0].headers).unwrap();
    let message: Value = calls[0].body.parse().unwrap();
    assert_eq!(message["type"], "webhook.test");
    assert_eq!(message["items"], json!([{ "webhook_id": made.field("id") }]));

    let resend = format!("{path}/deliveries/{}/resend", refused["id"].as_str().unwrap());
    for _ in 2..20 {
        owner.post(&resend, json!({})).await.expect(202);
    }
    assert_eq!(owner.post(&test, json!({})).await.gist(), "429 rate_limited");
    assert!(owner.submit(&path, &button).await.expect(429).text.contains("Too many tries"));
    assert_eq!(tap().await.expect(200).json, refused);

    // The receiver has a private address, whose words are for the operator alone.
    let (private, tenant) = (Receiver::start().await, app.shop().await);
    let id = private.subscribe(&tenant, "flaky", &[]).await.expect(201).field("id");
    let test = format!("{}/webhooks/{id}/test", tenant.path);
    let tried = tenant.owner.post(&test, json!({})).await.expect(200).json;
    assert_eq!(json!([tried["outcome"], tried["answer"]]), json!(["HTTP 500", null]));
}
