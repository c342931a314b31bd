//! Rows that the first release could store, but that its captured installation lacks. Each test
//! writes them as that release did, before today's binary migrates them.

use serde_json::json;

use super::{
    loading::{Source, Stores},
    upgraded::Upgraded,
};
use crate::support::{Answer, lines};

async fn upgrade_after(statements: &str) -> Upgraded {
    let stores = Stores::load("v1", Source::Database).await;
    stores.sql(statements).await;
    Box::pin(Upgraded::serve("v1", stores, "web")).await
}

async fn quote(it: &Upgraded, holder: &str, code: &str) -> Answer {
    it.checkout.quote(json!({ "codes": [code], "holder": holder, "lines": lines(&[1000]) })).await
}

/// Returns the statements that copy the captured public code, with another code and amount off.
fn public_code(id: usize, code: &str, amount: usize) -> String {
    format!(
        "CREATE TEMPORARY TABLE t AS SELECT * FROM templates WHERE public_code = 'HELLO'; \
         CREATE TEMPORARY TABLE s AS SELECT stock.* FROM stock JOIN t USING (id); \
         UPDATE t SET id = {id}, public_code = '{code}', live_code = '{code}', amount = {amount}; \
         UPDATE s SET id = {id}, issued = 0; \
         INSERT INTO templates SELECT * FROM t; INSERT INTO stock SELECT * FROM s; DROP TABLE t, s;"
    )
}

#[tokio::test]
async fn a_webhook_that_took_all_events_keeps_to_the_types_of_its_release() {
    let it = upgrade_after("UPDATE webhooks SET events = '[]'").await;
    let released = super::read_json("v1", "openapi.json");
    let listed = it.shop.owner.get(&format!("{}/webhooks", it.shop.path)).await.items();
    assert_eq!(listed[0]["events"], released["components"]["schemas"]["Topic"]["enum"]);

    let messages = "SELECT payload FROM jobs WHERE queue = 'announcements'";
    let before = it.stores.column(messages).await.len();
    it.shop.publish(json!({})).await.give("customer:new").await.expect(201);
    assert_eq!(it.stores.column(messages).await.len(), before + 1, "only the coupon is announced");
}

#[tokio::test]
async fn stored_public_codes_go_on_matching_and_two_that_collide_keep_their_spellings() {
    let codes = ["İNDİRİM10", "İKİ", "IKI", "セール10", "セル10", "GROẞ", "A\u{1160}BC"];
    let rows = codes.iter().enumerate().map(|(at, code)| public_code(at + 1, code, at + 1));
    let it = upgrade_after(&String::from_iter(rows)).await;
    let template = |id| format!("{}/templates/{id}", it.shop.path);
    for (at, code) in codes.into_iter().enumerate() {
        let edited = it.shop.owner.patch(&template(at + 1), json!({ "name": "Edited" })).await;
        assert_eq!(edited.expect(200).field("public_code"), code);
        let priced = quote(&it, "customer:new", code).await;
        assert_eq!(
            priced.json["codes"],
            json!([{ "code": code, "name": "Edited", "discount": at + 1 }])
        );
    }
    for (typed, discount) in [("indirim10", 1), ("İK_İ", 2), ("iki", 3), ("gross", 6), ("abc", 7)]
    {
        assert_eq!(quote(&it, "customer:new", typed).await.number("discount"), discount, "{typed}");
    }
    let copy = it.shop.owner.post(&format!("{}/duplicate", template(1)), json!({})).await;
    let publish = format!("{}/templates/{}/publish", it.shop.path, copy.field("id"));
    assert_eq!(it.shop.owner.post(&publish, json!({})).await.gist(), "409 conflict public_code");
    it.stores.run(&["audit"]).await;
}

#[tokio::test]
async fn a_stored_use_of_a_public_code_counts_against_its_mailbox() {
    for (stored, again) in [
        ("'email:z.oe+1@googlemail.com'", "email:zo.e+2@gmail.com"),
        ("'email:zoe+1@bücher.example'", "email:zoe@xn--bcher-kva.example"),
        (
            "(SELECT CONCAT('account:', id) FROM accounts WHERE username = 'ana')",
            "email:ana+2@example.com",
        ),
    ] {
        let it = upgrade_after(&format!(
            "UPDATE coupons SET holder = {stored} WHERE source = 'public_code'"
        ))
        .await;
        assert_eq!(quote(&it, again, "HELLO").await.gist(), "409 limit_reached", "{stored}");
        assert_eq!(quote(&it, "email:other@example.com", "HELLO").await.gist(), "200");
    }
}

#[tokio::test]
async fn an_order_that_was_paid_or_collected_at_a_till_is_not_handed_over_again() {
    for (change, is_collected) in [
        ("payment_ref = 'till:1'", true),
        ("cashier_id = NULL, collected_at = paid_at", true),
        ("payment_ref = 'card-1'", false),
    ] {
        let it = upgrade_after(&format!("UPDATE orders SET {change} WHERE state = 'paid'")).await;
        let order = it.get("orders", "paid_order").await;
        assert_eq!(order["fulfilled_at"] == order["paid_at"], is_collected, "{change}");
        let press = [("step", "collect"), ("once", "2")];
        let answer = it.shop.owner.submit(&it.path("till/orders", "paid_order"), &press).await;
        assert_eq!(answer.status, if is_collected { 409 } else { 303 }, "{change}");
        it.stores.run(&["audit"]).await;
    }
}

#[tokio::test]
async fn a_stored_recall_is_remembered() {
    let it = upgrade_after("DO 0").await;
    for (list, is_recalled) in [("recalled_list", true), ("sent_list", false)] {
        assert_eq!(it.get("distributions", list).await["recalled"], is_recalled);
    }
}
