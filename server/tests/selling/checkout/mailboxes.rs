//! Tests that one mailbox is one person to a public code's limit, and to nothing else.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, Client, lines};

fn by(holder: &str, code: &str) -> Value {
    json!({ "codes": [code], "holder": holder, "lines": lines(&[1000]) })
}

#[tokio::test]
async fn the_addresses_of_one_mailbox_share_a_public_codes_limit() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.publish(json!({ "public_code": "HELLO", "stock": 100 })).await;
    let [cy, dee] = app.people().await;
    let account =
        async |person: &Client| format!("account:{}", person.get("/account").await.field("id"));
    let tagged =
        async |person: &Client| format!("email:{}", app.email_of(person).await.replace('@', "+2@"));
    let (cy, dee) =
        ([account(&cy).await, tagged(&cy).await], [account(&dee).await, tagged(&dee).await]);
    for (first, second, answer) in [
        ("email:ana@example.com", "email:ana+2@example.com", "409 limit_reached"),
        ("email:ben+a@example.com", "email:Ben+b+c@example.com", "409 limit_reached"),
        ("email:a.na@gmail.com", "email:an.a+x@googlemail.com", "409 limit_reached"),
        ("email:ana@bücher.example", "email:ana@xn--bcher-kva.example", "409 limit_reached"),
        (&cy[0], &cy[1], "409 limit_reached"),
        (&dee[1], &dee[0], "409 limit_reached"),
        ("email:e.ve@example.com", "email:eve@example.com", "200"),
        ("email:fay@example.com", "email:fay@example.org", "200"),
    ] {
        checkout.buy(first, by(first, "HELLO")).await;
        assert_eq!(checkout.quote(by(second, "HELLO")).await.gist(), answer, "{second}");
    }
    app.assert_audit_names(&[("DELETE FROM mailbox_uses", "no mailbox")]).await;
}

#[tokio::test]
async fn a_mailbox_gets_its_limit_in_a_race_never_blocks_its_own_order_and_gets_a_use_back() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.publish(json!({ "public_code": "HELLO", "per_person": 2 })).await;
    let hold = async |order: usize, tag: usize| {
        let cart = by(&format!("email:ana+{tag}@example.com"), "HELLO");
        checkout.hold(&order.to_string(), cart).await.status
    };
    let answers = join_all((0..6).map(|n| hold(n, n))).await;
    let winners = Vec::from_iter((0..6).filter(|n| answers[*n] == 201));
    assert_eq!(winners.len(), 2, "{answers:?}");
    assert_eq!([hold(winners[0], 7).await, hold(8, 8).await], [200, 409]);
    checkout.end(&winners[0].to_string(), "release").await.expect(200);
    assert_eq!([hold(8, 8).await, hold(9, 9).await], [201, 409]);
    app.age_holds(86_400).await;
    assert_eq!(hold(9, 9).await, 201);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_tag_makes_another_person_for_an_issued_coupon() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let template = shop.publish(json!({ "holder_only": true })).await;
    let code = template.give("email:ana@example.com").await.expect(201).field("code");
    template.give("email:ana+2@example.com").await.expect(201);
    assert_eq!(
        checkout.quote(by("email:ana+2@example.com", &code)).await.field("code"),
        "wrong_holder"
    );
}
