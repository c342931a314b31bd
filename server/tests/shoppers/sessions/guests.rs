//! Tests of guests: making them, what a shop sees of them, and the sweep.

use dibs_engine::identity::guests;
use serde_json::json;

use crate::support::{App, Shop};

pub const GUESTS: &str = "SELECT COUNT(*) FROM accounts WHERE kind = 'guest'";

#[tokio::test]
async fn a_guest_wins_on_any_node_and_the_shop_sees_only_a_guest() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let made = visitor.post("/guests", json!({})).await.expect(201);
    assert!(["HttpOnly", "SameSite=Lax"].iter().all(|it| made.header("set-cookie").contains(it)));
    let (id, guest) = (made.field("id"), visitor.with_cookie(&made.cookie()));
    let again = guest.post("/guests", json!({})).await.expect(200);
    assert_eq!((again.field("id"), again.header("set-cookie")), (id.clone(), ""));
    assert_eq!(app.count(GUESTS).await, 1);

    // The first node reads the session from MySQL, and the second from Redis.
    let drop = shop.publish(json!({ "who": "anyone", "per_person": 2 })).await;
    for node in [app.node(0).await, app.node(0).await] {
        let guest = guest.at(&node.url);
        drop.grab(&guest).await.expect(201);
        assert_eq!(guest.post("/shops", Shop::input()).await.gist(), "403 forbidden");
    }
    let sale = shop.sale(&[("A", 5, 1)], json!({ "who": "anyone" })).await;
    let order = sale.buy(&guest, 0, 1).await.expect(201).field("id");
    assert_eq!(guest.get("/wallet").await.items().len(), 2);
    assert_eq!(guest.get("/account/export").await.json["orders"][0]["id"], order);

    for page in [
        "customers".to_owned(),
        format!("customer?holder=account:{id}"),
        format!("orders/{order}"),
        format!("till/orders/{order}"),
    ] {
        let text = shop.owner.page(&format!("{}/{page}", shop.path)).await.expect(200).text;
        assert!(text.contains("Guest") && !text.contains("(guest"), "{page}");
    }

    // A refusal leads to a sign-in form, and not round in a circle.
    let refused = guest.page("/shops/new").await.expect(403);
    assert!(refused.text.contains("/sign-in?next=%2Fshops%2Fnew"));
    guest.page("/sign-in?next=%2Fshops%2Fnew").await.expect(200);
    assert!(guest.page("/me").await.expect(200).text.contains("Sign out for good"));
    guest.submit("/sign-out", &[]).await.expect(303);
    guest.get("/wallet").await.expect(401);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_sweep_deletes_only_idle_guests_with_nothing_and_looks_at_each_once() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "who": "anyone" })).await;
    let sale = shop.sale(&[("A", 5, 1)], json!({ "who": "anyone" })).await;
    let past = app.node(-2 * 24 * 60).await;
    let old = async || past.guest().await.at(&app.url);
    let (idle, returning, winner, buyer) = (old().await, old().await, old().await, old().await);
    drop.grab(&winner).await.expect(201);
    sale.buy(&buyer, 0, 1).await.expect(201);
    app.sql("UPDATE provisional_guests SET seen_at = UTC_TIMESTAMP(3) - INTERVAL 2 DAY").await;
    // This one is between its ticket and its claim when the sweep comes.
    let (ticket, new) = (drop.ticket(&returning).await, app.guest().await);

    assert_eq!(guests::sweep(&app.engine.identity).await.unwrap(), 1);
    idle.get("/wallet").await.expect(401);
    drop.claim(&returning, &ticket).await.expect(201);
    for guest in [returning, winner, buyer, new] {
        guest.get("/wallet").await.expect(200);
    }
    assert_eq!(app.count(GUESTS).await, 4);
    assert_eq!(app.count("SELECT COUNT(*) FROM sessions WHERE kind = 'guest'").await, 4);
    assert_eq!(app.count("SELECT COUNT(*) FROM provisional_guests").await, 2);
    app.assert_books_balance().await;
}
