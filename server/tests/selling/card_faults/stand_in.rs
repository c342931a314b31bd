//! Tests that the stand-in refuses what Stripe does, since the other tests prove nothing otherwise.

use dibs_pretend_stripe::{Config, Moment, Operation, PretendStripe, VERSION, signature};
use jiff::Timestamp;
use reqwest::Method;

use crate::support::{Answer, Client};

const SESSIONS: &str = "/v1/checkout/sessions";
const FORM: &str = "mode=payment&success_url=http://shop.example/&line_items[0][quantity]=1\
    &line_items[0][price_data][currency]=usd&line_items[0][price_data][unit_amount]=500\
    &line_items[0][price_data][product_data][name]=<b>";

#[tokio::test]
async fn the_stand_in_keeps_stripes_documented_rules() {
    let stripe = PretendStripe::start(Config::default()).await.unwrap();
    stripe.set_faults(|faults| faults.calls_per_second = Some(usize::MAX));
    let client = Client::new(stripe.url(), "");
    let call = |key: &str, path: &str, idempotency_key: &str, form: &str| {
        let request = client.with_key(key).request(Method::POST, path).body(form.to_owned());
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        Answer::to(
            request.header("stripe-version", VERSION).header("idempotency-key", idempotency_key),
        )
    };
    let create = |key: &str, form: &str| call("sk_test_a", SESSIONS, key, form);

    let expiring =
        |minutes: i64| format!("{FORM}&expires_at={}", Timestamp::now().as_second() + minutes * 60);
    for (form, param) in [
        (expiring(29), "expires_at"),
        (expiring(24 * 60 + 10), "expires_at"),
        (FORM.replace("=500", "=49"), "line_items"),
        (FORM.replace("=500", "=550").replace("usd", "isk"), "line_items"),
        (FORM.replace("[name]", "[title]"), "line_items[0][price_data][product_data][title]"),
        (format!("{FORM}&payment_method_types[0]=card"), "payment_method_types[0]"),
        (format!("{FORM}&locale=zh-CN"), "locale"),
    ] {
        assert_eq!(create("first", &form).await.expect(400).json["error"]["param"], param);
    }
    call("pk_test_a", SESSIONS, "first", FORM).await.expect(401);
    let unversioned = Answer::to(client.with_key("sk_test_a").request(Method::GET, "/v1/account"));
    unversioned.await.expect(400);

    // Those refusals have left the key unused.
    let mut pause = stripe.pause(Operation::CreateSession, Moment::Before);
    let collide = async {
        pause.reached().await;
        create("first", FORM).await.expect(409);
        drop(pause);
    };
    let made = tokio::join!(create("first", FORM), collide).0.expect(200);
    assert_eq!(create("first", FORM).await.json, made.json);
    assert_eq!(create("first", &expiring(31)).await.json["error"]["type"], "idempotency_error");
    stripe.set_faults(|faults| faults.errors.push((Operation::CreateSession, Moment::Before)));
    for _ in 0..2 {
        create("second", FORM).await.expect(500);
    }

    let path = made.field("url").replace(stripe.url(), "");
    let page = client.page(&path).await.expect(200).text;
    assert!(page.contains("no money moves") && page.contains("5.00 USD") && !page.contains("<b>"));
    let expire = format!("{SESSIONS}/{}/expire", made.field("id"));
    call("sk_test_b", &expire, "third", "").await.expect(404);
    for _ in 0..2 {
        assert_eq!(client.submit(&path, &[]).await.header("location"), "http://shop.example/");
    }
    call("sk_test_a_rolled", &expire, "third", "").await.expect(400);
    let refund = format!("payment_intent={}", stripe.ledger()[0].payment.as_ref().unwrap().id);
    call("sk_test_a", "/v1/refunds", "fourth", &format!("{refund}&amount=501")).await.expect(400);
    assert_eq!(call("sk_test_a", "/v1/refunds", "fourth", &refund).await.number("amount"), 500);
    call("sk_test_a", "/v1/refunds", "fifth", &refund).await.expect(400);

    stripe.set_faults(|faults| faults.calls_per_second = Some(0));
    create("sixth", FORM).await.expect(429);
    assert_eq!(
        signature("whsec_test", 1_700_000_000, r#"{"id":"evt_1"}"#),
        "t=1700000000,v1=c89214b5b5da833daed6f0b8c5bb6bd58cea9022bd80ccc78230f3942d632925"
    );
}
