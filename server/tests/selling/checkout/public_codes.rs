//! Tests of public codes: their stock, per-person limits and protection against guessing.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, eventually, in_minutes, lines};

fn by(holder: &str, code: &str) -> Value {
    json!({ "codes": [code], "holder": holder, "lines": lines(&[1000]) })
}

fn welcome(stock: u32) -> Value {
    json!({ "audience": "code", "public_code": "Welcome-10", "stock": stock })
}

#[tokio::test]
async fn five_checkouts_at_once_get_exactly_the_two_uses() {
    let (app, shop, checkout) = App::with_checkout().await;
    let template = shop.publish(welcome(2)).await;
    let hold = async |n: u32| {
        checkout.hold(&n.to_string(), by(&format!("customer:{n}"), "welcome10")).await.gist()
    };
    let mut answers = join_all((0..5).map(hold)).await;
    answers.sort();
    assert_eq!(answers, ["201", "201", "409 sold_out", "409 sold_out", "409 sold_out"]);
    assert_eq!(template.stored().await["remaining"], 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn one_person_is_one_person_however_they_are_spelled() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.publish(welcome(10)).await;
    let account = shop.owner.get("/account").await;
    for (first, again) in [
        ("email:Ana@Example.com".into(), "email:ana@example.com".into()),
        ("phone:(212) 736-5000".into(), "PHONE:+12127365000".into()),
        (
            format!("email:{}", account.field("email")),
            format!("username:{}", account.field("username")),
        ),
    ] {
        let (first, again): (String, String) = (first, again);
        checkout.buy(&first.replace(' ', ""), by(&first, "WELCOME10")).await;
        assert_eq!(
            checkout.hold("again", by(&again, "ｗｅｌｃｏｍｅ１０")).await.gist(),
            "409 limit_reached"
        );
    }
    assert_eq!(shop.owner.get("/wallet").await.items().len(), 0);
    for holder in
        ["", "ana@example.com", "email:ana", "phone:12", "username:nobody", "account:5", "pet:rex"]
    {
        assert_eq!(
            checkout.quote(by(holder, "WELCOME10")).await.gist(),
            "422 invalid holder",
            "{holder}"
        );
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_use_comes_back_on_release_lapse_and_refund_and_an_order_never_blocks_itself() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.publish(welcome(1)).await;
    let (ana, ben) = (|| by("customer:ana", "WELCOME10"), || by("customer:ben", "WELCOME10"));
    checkout.hold("1", ana()).await.expect(201);
    checkout
        .hold(
            "1",
            json!({ "codes": ["WELCOME10"], "holder": "customer:ana", "lines": lines(&[1, 2]) }),
        )
        .await
        .expect(200);
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons").await, 1);
    checkout.hold("1", ben()).await.expect(200);
    assert_eq!(checkout.quote(ana()).await.gist(), "409 sold_out");

    checkout.end("1", "release").await.expect(200);
    checkout.hold("2", ana()).await.expect(201);
    app.age_holds(900).await;
    checkout.buy("3", ana()).await;
    assert_eq!(checkout.end("2", "confirm").await.gist(), "409 hold_expired");
    assert_eq!(
        checkout.refund("3", "r", &[("a", 1)]).await.json["restored_codes"],
        json!(["WELCOME10"])
    );
    checkout.hold("4", ana()).await.expect(201);

    // The coupon row that records a use of a public code cannot itself be spent.
    app.age_holds(900).await;
    let select = sqlx::query_scalar("SELECT CAST(code AS CHAR) FROM coupons WHERE state = 'held'");
    let inner: String = select.fetch_one(&mut app.mysql().await).await.unwrap();
    assert_eq!(checkout.quote(by("customer:ana", &inner)).await.gist(), "404 unknown_code");
    shop.owner.page(&format!("/c/{inner}")).await.expect(404);

    let app = app.with_workers();
    eventually("a worker tidied", async || {
        app.count("SELECT COUNT(*) FROM stock WHERE issued = 0").await == 1
    })
    .await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_window_binds_a_public_code_and_its_word_is_free_again_once_it_ends() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let quote = async || checkout.quote(by("customer:1", "WELCOME10")).await.gist();
    let (template, rival) = (shop.draft(welcome(5)).await, shop.draft(welcome(5)).await);
    assert_eq!(quote().await, "404 unknown_code");
    template.edit(json!({ "opens_at": in_minutes(60) })).await.expect(200);
    template.step("publish").await.expect(200);
    assert_eq!(quote().await, "409 not_open");
    template.edit(json!({ "opens_at": null })).await.expect(200);
    checkout.hold("1", by("customer:2", "WELCOME10")).await.expect(201);

    assert_eq!(shop.create(welcome(5)).await.gist(), "409 conflict public_code");
    assert_eq!(rival.step("publish").await.gist(), "409 conflict public_code");
    assert_eq!(template.give("customer:1").await.gist(), "409 conflict template_id");
    shop.owner.get(&format!("/drops/{}", template.id)).await.expect(404);
    for (step, expected) in [("pause", "409 paused"), ("resume", "200"), ("end", "409 closed")] {
        template.step(step).await.expect(200);
        assert_eq!(quote().await, expected);
    }
    rival.step("publish").await.expect(200);
    assert_eq!(quote().await, "200");
    checkout.hold("1", by("customer:2", "WELCOME10")).await.expect(200);
    assert_eq!([&template.stored().await["issued"], &rival.stored().await["issued"]], [0, 1]);
}

#[tokio::test]
async fn a_guesser_loses_public_codes_and_blocks_nobody_else() {
    let (_app, shop, checkout) = App::with_checkout().await;
    shop.publish(welcome(10)).await;
    for _ in 0..30 {
        assert_eq!(
            checkout.quote(by("customer:typo", "WELCOM10")).await.gist(),
            "404 unknown_code"
        );
    }
    let guess =
        async |n: u32| checkout.quote(by("customer:guesser", &format!("GUESS{n}"))).await.status;
    let answers = join_all((0..60).map(guess)).await;
    assert_eq!(
        [404, 429].map(|status| answers.iter().filter(|got| **got == status).count()),
        [20, 40]
    );
    let right = checkout.hold("1", by("customer:guesser", "WELCOME10")).await;
    assert_eq!((right.gist(), right.header("retry-after")), ("429 rate_limited".into(), "900"));

    checkout.quote(by("customer:typo", "WELCOME10")).await.expect(200);
    checkout.quote(by("customer:guesser", &shop.coupon(json!({})).await)).await.expect(200);
    let mut disguised = Vec::new();
    for n in 0..21 {
        let mut cart = by(&format!("customer:{n}"), &format!("GUESS{n}"));
        cart["client"] = "192.0.2.7".into();
        disguised.push(checkout.quote(cart).await.status);
    }
    assert_eq!(disguised[19..], [404, 429]);
}
