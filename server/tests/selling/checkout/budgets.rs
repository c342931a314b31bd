//! Tests of budgets: that none is overspent, what gives a share back, and the warning.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, Inbox, cart};

fn four_off() -> Value {
    json!({ "kind": "amount", "amount": 400 })
}

#[tokio::test]
async fn a_budget_is_never_overspent_and_gets_back_what_no_order_keeps() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (other_node, mut elsewhere) = (app.node(0).await, checkout.clone());
    elsewhere.client = checkout.client.at(&other_node.url);
    for (codes, refused) in [(&["BUDGET"][..], "409 sold_out"), (&[][..], "201")] {
        let audience = if codes.is_empty() { "automatic" } else { "code" };
        let offer = shop
            .publish(json!({ "audience": audience, "public_code": codes.first(), "per_person": null, "discount": four_off(), "budget": 1000 }))
            .await;
        let left = async || offer.stored().await["budget_left"].as_i64().unwrap();
        let names = Vec::from_iter((0..7).map(|n| format!("{audience}-{n}")));
        let racers = names[..5].iter().zip([&checkout, &elsewhere].into_iter().cycle());
        let held = join_all(racers.map(|(name, at)| at.hold(name, cart(codes, &[1000])))).await;
        let (won, lost): (Vec<_>, Vec<_>) = held.iter().partition(|it| it.json["discount"] == 400);
        assert_eq!((won.len(), left().await), (2, 200), "{audience}");
        assert!(lost.iter().all(|it| it.gist() == refused), "{audience}");
        assert_eq!(offer.edit(json!({ "budget": 799 })).await.gist(), "409 conflict budget");

        // An order never blocks itself, and one that the rest of the budget covers still gets it.
        let (kept, released) = (won[0].field("ref"), won[1].field("ref"));
        assert_eq!(checkout.hold(&kept, cart(codes, &[2000])).await.number("discount"), 400);
        assert_eq!(checkout.quote(cart(codes, &[200])).await.number("discount"), 200);
        checkout.end(&kept, "confirm").await.expect(200);
        checkout.end(&released, "release").await.expect(200);
        assert_eq!(checkout.hold(&names[5], cart(codes, &[1000])).await.number("discount"), 400);
        app.age_holds(900).await;
        let mut two = cart(codes, &[500]);
        two["lines"][0]["quantity"] = 2.into();
        assert_eq!(checkout.buy(&names[6], two).await.number("discount"), 400);
        checkout.refund(&names[6], "half", &[("a", 1)]).await.expect(201);
        assert_eq!(left().await, 200);
        checkout.refund(&names[6], "rest", &[("a", 1)]).await.expect(201);
        assert_eq!(left().await, 600);
        checkout.hold(&format!("{audience}-open"), cart(codes, &[1000])).await.expect(201);
        app.assert_books_balance().await;
    }
    app.assert_audit_names(&[
        ("UPDATE budgets SET spent = spent - 1", "of its budget is spent, but its orders got 800"),
        ("UPDATE templates SET budget = 1", "over its budget of 1"),
        ("DELETE FROM automatic_revisions", "that checkouts cannot see"),
    ])
    .await;
}

#[tokio::test]
async fn owners_are_told_once_for_each_budget_that_runs_low() {
    let (inbox, app) = Inbox::with_app(100.0).await;
    let shop = app.shop().await;
    let (checkout, owner) = (shop.checkout().await, app.email_of(&shop.owner).await);
    let offer = shop.automatic(json!({ "discount": four_off() })).await;
    let is_flagged = async || {
        shop.owner.page(&shop.path).await.expect(200).text.contains("budget is running low")
    };
    // A budget that comes later counts what was spent before it.
    checkout.buy("1", cart(&[], &[1000])).await;
    assert_eq!(offer.edit(json!({ "budget": 1000 })).await.number("budget_left"), 600);
    assert!(!is_flagged().await);

    checkout.buy("2", cart(&[], &[1000])).await;
    let mail = inbox.take(&owner).await;
    assert_eq!(mail.subject, "Budget running low: Lunch");
    assert!(mail.body.contains("$2 left of its $10 budget"), "{}", mail.body);
    assert!(is_flagged().await);
    assert_eq!(checkout.buy("3", cart(&[], &[150])).await.number("discount"), 150);

    offer.edit(json!({ "budget": 1400 })).await.expect(200);
    assert!(!is_flagged().await);
    checkout.buy("4", cart(&[], &[1000])).await;
    assert!(inbox.take(&owner).await.body.contains("$0.50 left of its $14 budget"));
    app.finish_jobs().await;
    assert_eq!(inbox.tries(&owner), 2);
}
