//! One tap makes a guest and wins, and a guest can keep the win.

use serde_json::json;

use super::browser::Browser;
use crate::support::{App, Inbox, in_minutes};

const GUESTS: &str = "SELECT COUNT(*) FROM accounts WHERE kind = 'guest'";
const COUPONS: &str = "SELECT COUNT(*) FROM coupons";

#[tokio::test]
async fn only_a_guest_whose_cookie_came_back_wins_and_a_double_tap_wins_once() {
    let app = App::start().await;
    let (shop, stranger) = (app.shop().await, app.visitor());
    let drop = shop.publish(json!({ "who": "anyone", "per_person": 3 })).await;
    let path = format!("/drops/{}", drop.id);
    let (first, second) = (stranger.page(&path).await, stranger.page(&path).await);
    assert_eq!((&first.text, first.header("set-cookie")), (&second.text, ""));
    assert!(first.header("cache-control").starts_with("public"));
    assert!(first.header("vary").contains("Cookie") && !first.text.contains("name=\"ticket\""));
    assert_eq!(app.count(GUESTS).await, 0);

    // This browser refuses cookies, or its first answer was lost.
    let tap = stranger.submit(&path, &[]).await.expect(307);
    let repeat = stranger.submit(tap.header("location"), &[]).await.expect(303);
    assert!(stranger.page(repeat.header("location")).await.text.contains("Allow cookies"));
    assert_eq!((app.count(GUESTS).await, app.count(COUPONS).await), (1, 0));

    // The second tap leaves after the cookies have come, and races the first one's repeat.
    let (mut ana, tap) = (Browser::of(app.visitor()), stranger.submit(&path, &[]).await);
    ana.keep_cookies(&tap);
    let mut again = ana.clone();
    tokio::join!(ana.post(tap.header("location"), &[]), again.post(&path, &[]));
    assert!(ana.has_won() && again.has_won() && ana.address == path);
    assert_eq!((app.count(GUESTS).await, app.count(COUPONS).await), (2, 1));
    assert_eq!(ana.open(&path).await.header("cache-control"), "private, no-store");

    let given = stranger.submit("/fn/ticket", &[("drop", &drop.id)]).await;
    let (ticket, bo) = (given.field("Ok"), stranger.with_cookie(&given.cookie()));
    let claim = [("drop", &*drop.id), ("ticket", &*ticket)];
    assert_eq!(stranger.submit("/fn/grab", &claim).await.json["Err"]["code"], "unauthenticated");
    let code = bo.submit("/fn/grab", &claim).await.json["Ok"]["path"].take();
    assert!(bo.page("/wallet").await.text.contains(code.as_str().unwrap()));
    assert_eq!(bo.submit("/fn/ticket", &[("drop", &drop.id)]).await.header("set-cookie"), "");

    let sale = shop.sale(&[("A", 5, 2)], json!({ "who": "anyone" })).await;
    let mut buyer = Browser::of(app.visitor());
    buyer.post(&format!("/offers/{}", sale.offers[0]), &[("quantity", "2")]).await.expect(200);
    buyer.assert_says("2 × Shoe A");
    buyer.assert_says("only in this browser");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn no_guest_is_made_unless_the_drop_is_open_to_anyone() {
    let app = App::start().await;
    let (shop, stranger) = (app.shop().await, app.visitor());
    for (fields, code, status) in [
        (json!({ "who": "anyone", "opens_at": in_minutes(60) }), "not_open", 409),
        (json!({ "who": "anyone", "verified_only": true }), "unauthenticated", 401),
        (json!({ "who": "account" }), "unauthenticated", 401),
    ] {
        let id = shop.publish(fields).await.id;
        for call in ["/fn/ticket", "/fn/challenge"] {
            assert_eq!(stranger.submit(call, &[("drop", &id)]).await.json["Err"]["code"], code);
        }
        stranger.submit(&format!("/drops/{id}"), &[]).await.expect(status);
    }
    let guarded = shop.publish(json!({ "who": "anyone", "proof_of_work": true })).await;
    let solved = [("drop", &*guarded.id), ("challenge", "another’s"), ("number", "1")];
    assert_eq!(stranger.submit("/fn/ticket", &solved).await.json["Err"]["code"], "unauthenticated");
    assert_eq!(app.count(GUESTS).await, 0);

    let puzzle = stranger.submit("/fn/challenge", &[("drop", &guarded.id)]).await;
    assert!(puzzle.json["Ok"]["salt"].is_string() && puzzle.cookie().starts_with("dibs_session="));
}

#[tokio::test]
async fn a_guest_keeps_a_win_from_the_drop_the_coupon_or_the_wallet() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let drop = app.shop().await.publish(json!({ "who": "anyone" })).await;
    let path = format!("/drops/{}", drop.id);
    for round in 0..3 {
        let mut guest = Browser::of(app.visitor());
        guest.post(&path, &[]).await.expect(200);
        let code = guest.at("/").get("/wallet").await.items()[0]["code"].take();
        let place = [path.clone(), format!("/c/{}", code.as_str().unwrap()), "/wallet".into()];
        let (place, address) = (&place[round], format!("guest{round}@x.example"));
        guest.open(place).await;
        guest.assert_says("only in this browser");
        guest.step("send", ("to", "guest@")).await.expect(422);
        guest.prove(&inbox, &address).await;
        assert_eq!(guest.address, format!("{place}?done=kept"));
        guest.assert_says("Saved to your account");
        assert!(guest.value("to").is_none());

        let kept = guest.at("/");
        assert_eq!(app.email_of(&kept).await, address);
        assert_eq!(kept.get("/wallet").await.items()[0]["code"], code);
        let late = kept.submit(place, &[("step", "send"), ("to", "other@x.example")]).await;
        assert_eq!(late.expect(303).header("location"), place.as_str());
    }
}

#[tokio::test]
async fn a_site_that_can_deliver_no_code_offers_none() {
    let app = App::start_with(|options| options.sms.url = None).await;
    let (shop, mut visitor) = (app.shop().await, Browser::of(app.visitor()));
    visitor.open(&format!("/drops/{}", shop.publish(json!({ "who": "email" })).await.id)).await;
    visitor.assert_says("Sign in to grab");
    assert!(visitor.value("to").is_none());

    let open = shop.publish(json!({ "who": "anyone" })).await;
    visitor.post(&format!("/drops/{}", open.id), &[]).await.expect(200);
    visitor.assert_says("Keep it in an account");
    assert!(visitor.has_won() && visitor.value("to").is_none());
}
