//! Tests of an account's other names, and of limits that outlive them.

use reqwest::Method;
use serde_json::json;

use super::{id_of, prove, quote, wallet};
use crate::support::{Answer, App, Client, PASSWORD, lines};

const PHONE: &str = "phone:+14155552671";

/// Deletes an account that a code made, after lending it the password of the account `lender`.
async fn delete(app: &App, who: &Client) {
    let id = id_of(who).await;
    app.sql(&format!(
        "UPDATE accounts own JOIN accounts lender ON lender.username = 'lender' \
         SET own.password_hash = lender.password_hash WHERE own.id = {id}"
    ))
    .await;
    app.redis::<()>(&["DEL", &format!("~account:{id}")]).await;
    let request = who.api(Method::DELETE, "/account").json(&json!({ "password": PASSWORD }));
    Answer::to(request).await.expect(204);
}

#[tokio::test]
async fn a_verified_number_and_a_customer_id_are_holders_as_an_address_is() {
    let (app, shop, checkout) = App::with_checkout().await;
    let app = app.with_workers();
    let foreign = app.shop().await.publish(json!({})).await;
    foreign.give("customer:7").await.expect(201);
    let sale = shop.sale(&[("A", 5, 1)], json!({})).await;
    for (holder, typed) in [(PHONE, "415-555-2671"), ("customer:7", "7")] {
        let own = json!({ "holder_only": true });
        let (before, after) = (shop.publish(own.clone()).await, shop.publish(own.clone()).await);
        let (grabbed, early) = (shop.publish(own).await, before.give(holder).await.field("code"));
        let person = match holder {
            PHONE => prove(&app, &app.visitor(), holder).await,
            _ => shop.customer("7").await,
        };
        let late = after.give(holder).await.expect(201).field("code");
        assert_eq!(wallet(&person).await, [late.as_str(), early.as_str()], "{holder}");
        assert_eq!(before.grab(&person).await.gist(), "409 limit_reached");
        assert!(person.page(&format!("/drops/{}", before.id)).await.text.contains(&early));

        let (won, account) = (grabbed.grab(&person).await.expect(201), id_of(&person).await);
        let account = format!("account:{account}");
        assert_eq!(won.field("holder"), if holder == PHONE { account.as_str() } else { holder });
        assert_eq!(grabbed.give(holder).await.gist(), "409 limit_reached");
        quote(&checkout, holder, &won.field("code")).await.expect(200);
        quote(&checkout, &account, &early).await.expect(200);

        let code = won.field("code");
        let fields =
            [("step", "charge"), ("code", code.as_str()), ("bill", "10"), ("holder", typed)];
        let charged = shop.owner.submit(&format!("{}/till", shop.path), &fields).await;
        assert!(charged.text.contains("$7.00"), "{holder}: {}", charged.text);
        let order = sale.buy(&person, 0, 1).await.expect(201).field("id");
        let found = shop.owner.get(&format!("{}/orders?q={typed}", shop.path)).await.items();
        assert_eq!(Vec::from_iter(found.iter().map(|it| it["id"].clone())), [json!(order)]);
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn deleting_an_account_and_verifying_again_wins_nothing_more() {
    let (app, shop, checkout) = App::with_checkout().await;
    let app = app.with_workers();
    app.visitor().register("lender").await;
    let (drop, sale) = (shop.publish(json!({})).await, shop.sale(&[("A", 5, 1)], json!({})).await);
    shop.publish(json!({ "public_code": "HELLO" })).await;
    for (to, again) in [("email:kai@example.com", "email:kai+2@example.com"), (PHONE, PHONE)] {
        let before = prove(&app, &app.visitor(), to).await;
        let account = format!("account:{}", id_of(&before).await);
        drop.grab(&before).await.expect(201);
        sale.buy(&before, 0, 1).await.expect(201);
        let cart = json!({ "codes": ["HELLO"], "holder": account, "lines": lines(&[1000]) });
        checkout.buy(&account, cart).await;
        delete(&app, &before).await;

        let after = prove(&app, &app.visitor(), again).await;
        assert_eq!(drop.grab(&after).await.gist(), "409 limit_reached", "{to}");
        assert_eq!(sale.buy(&after, 0, 1).await.gist(), "409 limit_reached", "{to}");
        assert_eq!(quote(&checkout, again, "HELLO").await.gist(), "409 limit_reached", "{to}");
        assert!(wallet(&after).await.is_empty());
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn an_address_that_passes_to_another_account_leaves_behind_what_was_sent_to_it() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (app, old) = (app.with_workers(), "email:old@example.com");
    let (ana, own) = (app.shopper().await, json!({ "holder_only": true }));
    let (before, after) = (shop.publish(own.clone()).await, shop.publish(own).await);
    let id = id_of(&ana).await;
    // The first release kept an address verified after it was replaced.
    app.sql(&format!(
        "INSERT INTO verified_emails (email, account_id) VALUES ('old@example.com', {id})"
    ))
    .await;
    let early = before.give(old).await.expect(201).field("code");
    let heir = prove(&app, &app.visitor(), old).await;
    let late = after.give(old).await.expect(201).field("code");

    assert_eq!([wallet(&ana).await, wallet(&heir).await], [[early.as_str()], [late.as_str()]]);
    assert_eq!(before.grab(&ana).await.gist(), "409 limit_reached");
    after.grab(&ana).await.expect(201);
    let account = format!("account:{id}");
    quote(&checkout, &account, &early).await.expect(200);
    assert_eq!(quote(&checkout, &account, &late).await.field("code"), "wrong_holder");
    assert_eq!(ana.get("/account/export").await.json["former_contacts"], json!([old]));
    app.assert_books_balance().await;
}
