//! Tests of webhooks: signing, batching, retries and refused addresses.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::{App, Receiver, cart, eventually};

#[tokio::test]
async fn each_event_arrives_signed_with_the_callers_reference() {
    let (receiver, app) = Receiver::with_app().await;
    let shop = app.shop().await;
    let (checkout, template) = (shop.checkout().await, shop.publish(json!({})).await);
    let secret = receiver.subscribe(&shop, "ok", &[]).await.expect(201).field("secret");
    receiver.subscribe(&shop, "picky", &["redemption.refunded"]).await.expect(201);
    app.shop().await.coupon(json!({})).await;

    let mut issued = template.give_as("signup-1", "customer:1").await.json;
    let code = issued["code"].as_str().unwrap().to_owned();
    issued["ref"] = "signup-1".into();
    assert_eq!(receiver.item("coupon.issued").await, issued);
    let confirmed = checkout.buy("order-1", cart(&[&code], &[1000])).await.json;
    checkout.end("order-1", "confirm").await.expect(200);
    assert_eq!(receiver.item("redemption.confirmed").await, confirmed);
    checkout.refund("order-1", "return-1", &[("a", 1)]).await.expect(201);
    let refund = receiver.item("redemption.refunded").await;
    assert_eq!(
        json!([refund["ref"], refund["refund_ref"], refund["amount"]]),
        json!(["order-1", "return-1", 700])
    );

    // A coupon that is held at its expiry has expired only once that hold has ended.
    let mut short = cart(&[&code], &[1000]);
    short["hold_seconds"] = 2.into();
    checkout.hold("order-2", short).await.expect(201);
    app.sql("UPDATE coupons SET expires_at = UTC_TIMESTAMP(3); UPDATE coupon_lots SET due_at = UTC_TIMESTAMP(3)").await;
    let expired = receiver.item("coupon.expired").await;
    assert_eq!([&expired["ref"], &expired["status"]], ["signup-1", "expired"]);
    shop.owner
        .post(
            &format!("{}/coupons/{}/revoke", shop.path, expired["id"].as_str().unwrap()),
            json!({}),
        )
        .await
        .expect(200);
    assert_eq!(receiver.item("coupon.revoked").await["code"], code);

    app.finish_jobs().await;
    assert_eq!([receiver.calls("ok").len(), receiver.calls("picky").len()], [5, 1]);
    let verifier = standardwebhooks::Webhook::new(&secret).unwrap();
    for call in receiver.calls("ok") {
        verifier.verify(call.body.as_bytes(), &call.headers).unwrap();
    }
    let picky = receiver.calls("picky").remove(0);
    assert!(verifier.verify(picky.body.as_bytes(), &picky.headers).is_err());
}

#[tokio::test]
async fn a_list_is_announced_in_batches_while_another_receiver_hangs() {
    let (receiver, app) = Receiver::with_app().await;
    let shop = app.shop().await;
    receiver.subscribe(&shop, "stuck", &[]).await.expect(201);
    receiver.subscribe(&shop, "ok", &[]).await.expect(201);
    let template = shop.publish(json!({ "stock": 6500 })).await;
    template.send((0..6500).map(|n| format!("p{n}@example.com\n")).collect::<String>(), &[]).await;
    let mut sizes: Vec<usize> =
        receiver.messages("coupon.issued", 6500).await.iter().map(Vec::len).collect();
    sizes.sort();
    assert_eq!(sizes, [500, 1000, 1000, 1000, 1000, 1000, 1000]);
    let finished = receiver.item("distribution.finished").await;
    assert_eq!(json!([finished["status"], finished["issued"]]), json!(["done", 6500]));
    // At most four deliveries to the stuck receiver were ever open at once.
    let started = receiver.calls("stuck").len() as i64;
    let ended = app.count("SELECT CAST(COALESCE(SUM(tries), 0) AS SIGNED) FROM webhook_deliveries WHERE state = 'pending'").await;
    assert!(started > 0 && started - ended <= 4, "{started} {ended}");
}

#[tokio::test]
async fn a_failure_is_retried_logged_given_up_and_resent_and_no_redirect_is_followed() {
    let (receiver, app) = Receiver::with_app().await;
    let shop = app.shop().await;
    let log = async |path| {
        format!(
            "{}/webhooks/{}/deliveries",
            shop.path,
            receiver.subscribe(&shop, path, &["coupon.issued"]).await.field("id")
        )
    };
    let (flaky, moved) = (log("flaky").await, log("moved").await);
    shop.coupon(json!({})).await;
    let newest =
        async |log: &str| shop.owner.get(log).await.items().first().cloned().unwrap_or_default();
    eventually("it was taken", async || newest(&flaky).await["status"] == "delivered").await;
    let delivered = newest(&flaky).await;
    assert_eq!(
        json!([delivered["tries"], delivered["outcome"], delivered["type"]]),
        json!([2, "HTTP 204", "coupon.issued"])
    );

    assert_eq!(json!([delivered["next_try_at"], delivered["answer"]]), json!([null, null]));
    let details = shop.owner.get(&format!("{flaky}/{}", delivered["id"].as_str().unwrap())).await;
    assert_eq!(details.json["message"], receiver.calls("flaky")[0].body.parse::<Value>().unwrap());

    eventually("it was tried", async || newest(&moved).await["tries"] != 0).await;
    let waiting = newest(&moved).await;
    let time = |name: &str| waiting[name].as_str().unwrap().parse::<Timestamp>().unwrap();
    let delay = time("next_try_at").duration_since(time("tried_at"));
    assert_eq!(delay.as_secs(), 1 << waiting["tries"].as_u64().unwrap());
    assert!(
        shop.owner.page(moved.trim_end_matches("/deliveries")).await.text.contains("Next try: ")
    );

    app.sql("UPDATE webhook_deliveries SET tries = 15 WHERE state = 'pending'").await;
    eventually("it was given up", async || newest(&moved).await["status"] == "failed").await;
    assert_eq!(
        (newest(&moved).await["outcome"].as_str(), receiver.calls("ok").len()),
        (Some("HTTP 307"), 0)
    );

    shop.owner
        .post(&format!("{flaky}/{}/resend", delivered["id"].as_str().unwrap()), json!({}))
        .await
        .expect(202);
    app.finish_jobs().await;
    let calls = receiver.calls("flaky");
    assert_eq!((calls.len(), app.count("SELECT COUNT(*) FROM jobs").await), (3, 0));
    assert!(calls.iter().all(|call| call.body == calls[0].body
        && call.headers["webhook-id"] == delivered["message_id"].as_str().unwrap()));
}

#[tokio::test]
async fn loopback_is_refused_when_added_and_when_sent_unless_the_operator_allows_it() {
    let (receiver, app) = (Receiver::start().await, App::start().await.with_workers());
    let shop = app.shop().await;
    assert_eq!(receiver.subscribe(&shop, "ok", &[]).await.gist(), "422 invalid url");

    let options = dibs_engine::Options {
        webhook_networks: vec!["127.0.0.1/32".parse().unwrap()],
        ..app.options.clone()
    };
    let lenient = App::serve(options, dibs::http::routes()).await;
    let (path, webhook) =
        (format!("{}/webhooks", shop.path), json!({ "url": format!("{}/ok", receiver.url) }));
    let id = shop.owner.at(&lenient.url).post(&path, webhook).await.expect(201).field("id");
    shop.coupon(json!({})).await;
    let log = async || shop.owner.get(&format!("{path}/{id}/deliveries")).await.text;
    eventually("it was refused", async || log().await.contains("private or loopback")).await;
    assert!(receiver.calls("ok").is_empty());
}
