//! Tests of what is mailed: verification, password resets and coupons.

use serde_json::json;

use crate::support::{App, Client, Inbox, PASSWORD, Shop};

/// Registers with an address, and returns the link that verifies it.
async fn register(app: &App, inbox: &Inbox, username: &str, email: &str) -> (Client, String) {
    let body = json!({ "username": username, "password": PASSWORD, "email": email });
    let cookie = app.visitor().post("/accounts", body).await.expect(201).cookie();
    (app.visitor().with_cookie(&cookie), inbox.take(email).await.link("/verify/"))
}

#[tokio::test]
async fn verifying_an_address_fills_the_wallet_and_counts_towards_limits() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let drop = app.shop().await.publish(json!({ "per_person": 2 })).await;
    drop.send("a@x.example", &[]).await.outcome().await;
    let (squatter, squatters_link) = register(&app, &inbox, "squatter", "a@x.example").await;
    let (ana, link) = register(&app, &inbox, "ana", "a@x.example").await;
    ana.submit(&squatters_link, &[]).await.expect(403);
    ana.page(&link).await.expect(200);
    assert!(ana.get("/wallet").await.items().is_empty(), "opening a link changes nothing");
    app.visitor().sign_in("a@x.example", PASSWORD).await.expect(401);

    ana.submit(&link, &[]).await.expect(303);
    squatter.submit(&squatters_link, &[]).await.expect(409);
    assert_eq!(ana.get("/wallet").await.items()[0]["holder"], "email:a@x.example");
    app.visitor().sign_in(" A@X.example", PASSWORD).await.expect(200);
    drop.grab(&ana).await.expect(201);
    assert_eq!(drop.grab(&ana).await.gist(), "409 limit_reached");
    let again = drop.send("a@x.example", &[]).await;
    assert_eq!(
        (again.outcome().await, again.failures().await),
        ("done: 0 + 1 of 1".into(), vec!["1 limit_reached".into()])
    );

    drop.edit(json!({ "per_person": 9 })).await.expect(200);
    let twice = drop.send("email,username\na@x.example,\n,ana", &[]).await;
    assert_eq!(
        (twice.outcome().await, twice.failures().await),
        ("done: 1 + 1 of 2".into(), vec!["3 duplicate".into()])
    );
    assert_eq!(ana.get("/wallet").await.items().len(), 3);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_reset_link_works_once_and_ends_every_session() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (ana, link) = register(&app, &inbox, "ana", "a@x.example").await;
    ana.submit(&link, &[]).await.expect(303);
    let ask = async |email| app.visitor().submit("/forgot", &[("email", email)]).await;
    assert_eq!(
        ask("nobody@x.example").await.header("location"),
        ask("a@x.example").await.header("location")
    );
    let link = inbox.take("a@x.example").await.link("/reset/");
    assert_eq!(inbox.tries("nobody@x.example"), 0);

    app.node(61).await.visitor().page(&link).await.expect(404);
    app.visitor().submit(&link, &[("password", "short")]).await.expect(422);
    app.visitor().submit(&link, &[("password", "battery staple")]).await.expect(303);
    app.visitor().submit(&link, &[("password", "a third one")]).await.expect(404);
    assert!(!ana.is_signed_in().await);
    app.visitor().sign_in("ana", "battery staple").await.expect(200);
    for status in [303, 303, 303, 429] {
        ask("a@x.example").await.expect(status);
    }
}

#[tokio::test]
async fn coupon_mail_is_in_the_language_of_the_shop_and_honours_unsubscribing() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (owner, mut input) = (app.shopper().await, Shop::input());
    (input["language"], input["name"]) = (json!("zh-CN"), json!("Café \"Bcc\": <x@y.example>"));
    let path = format!("/shops/{}", owner.post("/shops", input).await.field("id"));
    let drop = Shop { owner, path }.publish(json!({ "per_person": 5 })).await;
    drop.send("quiet@x.example", &[]).await.outcome().await;
    drop.send("a@x.example\nb@x.example", &[("notify", "true")]).await;

    let mail = inbox.take("a@x.example").await;
    assert_eq!(mail.subject, "Café \"Bcc\": <x@y.example> 送你一张券：立减$3");
    assert!(mail.raw.contains("List-Unsubscribe-Post") && inbox.tries("x@y.example") == 0);
    let (ana, ben, link) = (app.shopper().await, app.shopper().await, mail.link("/c/"));
    ana.submit(&link, &[]).await.expect(303);
    ben.submit(&link, &[]).await.expect(409);
    assert_eq!(ana.get("/wallet").await.items().len(), 1);

    app.visitor().page(&inbox.take("b@x.example").await.link("/unsubscribe/")).await.expect(200);
    app.visitor()
        .submit(&mail.link("/unsubscribe/"), &[("List-Unsubscribe", "One-Click")])
        .await
        .expect(200);
    let second = drop.send("a@x.example\nb@x.example", &[("notify", "true")]).await;
    assert_eq!(second.outcome().await, "done: 2 + 0 of 2");
    app.finish_jobs().await;
    assert_eq!(
        ["a@x.example", "b@x.example", "quiet@x.example"].map(|to| inbox.tries(to)),
        [1, 2, 0]
    );
}
