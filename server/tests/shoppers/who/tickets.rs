//! Tests of who is given a ticket.

use futures_util::future::join_all;
use serde_json::json;

use super::{ListUnderTest, customer, outcome};
use crate::support::{App, eventually, in_minutes};

const PHONE: &str = "phone:+12025550142";

#[tokio::test]
async fn each_kind_of_shopper_gets_a_ticket_or_is_told_what_they_need() {
    let app = App::start().await;
    let (shop, by_email) = (app.shop().await, app.shopper().await);
    let guest = app.visitor().post("/guests", json!({})).await.expect(201).cookie();
    let email = format!("email:{}", app.email_of(&by_email).await);
    let people = [
        app.visitor().with_cookie(&guest),
        app.visitor().register("ana").await,
        by_email,
        app.sign_in_by_code(&app.visitor(), PHONE).await,
        customer(&app, &shop, "c-1").await,
        customer(&app, &app.shop().await, "c-1").await,
    ];
    let list = ListUnderTest::new(&shop, &[&email, PHONE, "customer:c-1"]).await;
    let (members, closing) = (list.fields(), in_minutes(60));

    // The columns are: a guest, a password, an email, a phone, a customer, another shop's customer.
    for (fields, expected) in [
        (json!({ "who": "anyone" }), "ok ok ok ok ok account"),
        (json!({}), "account ok ok ok ok account"),
        (json!({ "who": "email" }), "email email ok email email account"),
        (json!({ "who": "phone" }), "phone phone phone ok phone account"),
        (members.clone(), "members members ok ok ok account"),
        (json!({ "who": "anyone", "verified_only": true }), "email email ok email email account"),
        (json!({ "who": "phone", "verified_only": true }), "phone phone phone email phone account"),
        (
            json!({ "who": "anyone", "allocation": "draw", "closes_at": closing }),
            "email email ok email email account",
        ),
        (
            json!({ "who": "phone", "allocation": "draw", "closes_at": closing }),
            "phone phone phone ok phone account",
        ),
    ] {
        let drop = shop.publish(fields.clone()).await;
        let answers = join_all(people.iter().map(|one| drop.ask_ticket(one))).await;
        assert_eq!(
            Vec::from_iter(answers.into_iter().map(outcome)).join(" "),
            expected,
            "{fields}"
        );
        drop.ask_ticket(&app.visitor()).await.expect(401);
    }

    let sale = shop.sale(&[("A", 5, 1)], members).await;
    assert_eq!(outcome(sale.ticket(&people[1], 0).await), "members");
    sale.buy(&people[3], 0, 1).await.expect(201);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_member_is_known_by_the_exact_current_address_and_only_on_that_list() {
    let app = App::start().await;
    let (shop, other_node) = (app.shop().await, app.node(0).await);
    let kai = app.sign_in_by_code(&app.visitor(), "email:kai@x.example").await;
    let gold = ListUnderTest::new(&shop, &["email:kai+1@x.example"]).await;
    let empty = ListUnderTest::new(&shop, &[]).await;
    let (drop, other) = (shop.publish(gold.fields()).await, shop.publish(empty.fields()).await);
    assert!(drop.ask_ticket(&kai).await.expect(403).field("detail").contains("not on its list"));

    gold.add("email:kai@x.example").await;
    let (here, elsewhere) = tokio::join!(drop.ask_ticket(&kai), other.ask_ticket(&kai));
    assert_eq!([outcome(here), outcome(elsewhere)], ["ok", "members"]);
    let afar = kai.at(&other_node.url);
    drop.ticket(&afar).await;
    drop.ticket(&kai).await;
    gold.remove("email:kai@x.example").await;
    assert_eq!(outcome(drop.ask_ticket(&kai).await), "members");
    eventually("the other node knew", async || drop.ask_ticket(&afar).await.status == 403).await;

    // Release 1 kept an address verified after it had been replaced.
    app.sql("UPDATE accounts SET email = 'new@x.example' WHERE email = 'kai@x.example'").await;
    gold.add("email:kai@x.example").await;
    gold.add("email:new@x.example").await;
    assert_eq!(outcome(drop.ask_ticket(&kai).await), "members");
}
