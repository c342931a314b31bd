//! Tests of a winner's time to pay, and of the units that come free after the draw.

use dibs_domain::shop::time_zone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::shoe;
use crate::{
    draws::{
        DrawUnderTest,
        goods::{close, order},
    },
    support::{App, Inbox, eventually},
};

const TIME_TO_PAY: SignedDuration = SignedDuration::from_mins(10);

/// True if `text` names, on the shop's clock, the deadline of a time to pay that began after `since`.
fn names_a_deadline(text: &str, since: Timestamp) -> bool {
    let zone = time_zone("America/New_York").unwrap();
    let minutes = Timestamp::now().duration_since(since).as_mins() + 1;
    (0..=minutes).any(|minute| {
        let deadline = since + TIME_TO_PAY + SignedDuration::from_mins(minute);
        text.contains(&zone.to_datetime(deadline).strftime(", %H:%M").to_string())
    })
}

#[tokio::test]
async fn the_time_to_pay_starts_when_the_message_has_left_or_an_hour_after_the_draw() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, winner, since) = (app.shop().await, app.shopper().await, Timestamp::now());
    let (_, [draw, _]) = shoe(&shop, json!({})).await;
    draw.enter(&winner).await.expect(201);
    inbox.object(Some(("RCPT", "451 not now")));
    close(&app).await;
    draw.drawn(&app).await;
    let stored = "SELECT TIMESTAMPDIFF(MINUTE, created_at, lapses_at) FROM orders";
    assert_eq!(app.count(stored).await, 70);

    // Twice the time to pay goes by, and the mail server still takes nothing.
    let older = ["created_at", "expires_at", "lapses_at"];
    let older = older.map(|column| format!("{column} = {column} - INTERVAL 20 MINUTE"));
    app.sql(&format!("UPDATE orders SET {}", older.join(", "))).await;
    let waiting = order(&draw, &winner).await;
    assert_eq!(waiting.field("status"), "unpaid");
    let page = winner.page(&format!("/orders/{}", waiting.field("id"))).await.text;
    assert!(names_a_deadline(&page, since), "the page promises no more than is certain");
    assert!(page.contains("or it goes to the next in line."));
    let changed = format!("{}/orders?updated_since={since}", shop.path);
    assert!(shop.owner.get(&changed).await.items().is_empty());
    let panel = winner.page(&draw.0).await.text;
    assert!(panel.contains("Pay by") && names_a_deadline(&panel, since));
    assert!(panel.contains("qr.svg"), "this order is paid and collected at the till");
    assert!(!panel.contains("Pay now"));

    inbox.object(None);
    eventually("the mail had left", async || app.count(stored).await < 60).await;
    assert_eq!(shop.owner.get(&changed).await.items().len(), 1, "a poll finds the deadline");
    let mail = inbox.take(&app.email_of(&winner).await).await;
    assert!(names_a_deadline(&mail.subject, since), "{}", mail.subject);
    let told: Timestamp = waiting.field("expires_at").parse().unwrap();
    let due: Timestamp = order(&draw, &winner).await.field("expires_at").parse().unwrap();
    // The node's clock follows MySQL's to well within a second.
    let slack = SignedDuration::from_secs(1);
    assert!(told - slack <= due && due <= Timestamp::now() + TIME_TO_PAY + slack, "{told} {due}");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_winner_who_pays_online_has_a_button_for_it_until_they_have_paid() {
    let app = App::start().await.with_workers();
    let (shop, winner) = (app.shop().await, app.shopper().await);
    let (_, [draw, _]) = shoe(&shop, json!({ "checkout_url": "https://shop.example/pay" })).await;
    draw.enter(&winner).await.expect(201);
    close(&app).await;
    draw.drawn(&app).await;
    let won = order(&draw, &winner).await;
    assert!(winner.page(&draw.0).await.text.contains("Pay now"));
    let page = winner.page(&format!("/orders/{}", won.field("id"))).await.text;
    assert!(page.contains("or it goes to the next in line.") && !page.contains("back on sale"));

    shop.checkout().await.settle(&won, "pay 1").await.expect(200);
    assert!(!winner.page(&draw.0).await.text.contains("Pay now"));
}

#[tokio::test]
async fn a_winner_who_pays_by_card_has_one_way_to_pay() {
    let (app, _stripe) = App::with_stripe().await;
    let (shop, winner) = (app.stripe_shop().await, app.shopper().await);
    let (_, [draw, _]) = shoe(&shop, json!({})).await;
    draw.enter(&winner).await.expect(201);
    close(&app).await;
    draw.drawn(&app).await;
    assert_eq!(winner.page(&draw.0).await.text.matches(">Pay now<").count(), 1);
}

#[tokio::test]
async fn a_giveaways_winner_has_a_button_for_the_address_until_they_have_given_it() {
    let app = App::start().await.with_workers();
    let (shop, winner) = (app.shop().await, app.shopper().await);
    let product = json!({ "sku": "CAP", "name": "Cap", "price": 900, "stock": 1 });
    shop.owner.post(&format!("{}/products", shop.path), product).await.expect(201);
    let offers = json!([{ "sku": "CAP", "price": 0, "stock": 1, "per_person": 1 }]);
    let fields = json!({ "allocation": "draw", "delivery": "shipping", "offers": offers });
    let sale = shop.draft_sale(&[], fields).await;
    sale.step("publish").await.expect(200);
    let draw = DrawUnderTest(format!("/offers/{}", sale.offers[0]));
    draw.enter(&winner).await.expect(201);
    close(&app).await;
    draw.drawn(&app).await;
    let page = winner.page(&draw.0).await.text;
    assert!(page.contains(">Add your address<") && !page.contains("Pay now"));

    let own = format!("/orders/{}", order(&draw, &winner).await.field("id"));
    winner.put(&format!("{own}/address"), address()).await.expect(200);
    assert!(!winner.page(&draw.0).await.text.contains(">Add your address<"));
}

fn address() -> Value {
    json!({
        "name": "Ana Lee", "lines": ["1 Main St"], "city": "Albany", "region": "NY",
        "postal_code": "12207", "country": "US",
    })
}

#[tokio::test]
async fn a_unit_passes_on_when_its_order_is_cancelled_or_refunded_before_it_ships() {
    let app = App::start().await.with_workers();
    let (shop, shoppers) = (app.shop().await, app.shoppers(4).await);
    let (sale, [draw, _]) = shoe(&shop, json!({ "delivery": "shipping" })).await;
    let checkout = shop.checkout().await;
    draw.enter_all(&shoppers).await;
    close(&app).await;
    draw.drawn(&app).await;
    let line = draw.by_rank(&shoppers).await;
    checkout.settle(&order(&draw, &line[0]).await, "cancel").await.expect(200);
    draw.expect(&line, "lapsed won waiting1 waiting2").await;

    let second = order(&draw, &line[1]).await;
    for path in [draw.0.clone(), format!("{}/draw", draw.0)] {
        let page = line[1].page(&path).await.text;
        assert!(page.contains(&format!("/orders/{}", second.field("id"))), "{path}");
        assert!(!page.contains("qr.svg"), "no till hands over what is shipped");
    }
    checkout.settle(&second, "pay 1").await.expect(200);
    let due = "SELECT COUNT(*) FROM jobs WHERE queue = 'draws' AND run_at < UTC_TIMESTAMP() + INTERVAL 1 MINUTE";
    eventually("the draw had seen the payment", async || app.count(due).await == 0).await;
    checkout.settle(&second, "refund").await.expect(200);
    draw.expect(&line, "lapsed lapsed won waiting1").await;

    let third = order(&draw, &line[2]).await;
    line[2].put(&format!("/orders/{}/address", third.field("id")), address()).await.expect(200);
    checkout.settle(&third, "pay 2").await.expect(200);
    eventually("the draw had seen the payment", async || app.count(due).await == 0).await;
    checkout.settle(&third, "fulfil").await.expect(200);
    let has_ended = async || shop.owner.get(&sale).await.field("state") == "ended";
    eventually("the sale ended once all had shipped", has_ended).await;
    app.assert_books_balance().await;
}
