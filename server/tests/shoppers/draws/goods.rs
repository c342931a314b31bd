//! Tests of draws whose prizes are flash-sale orders.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::DrawUnderTest;
use crate::support::{Answer, App, Client, Inbox, eventually};

/// Closes the sale by changing its row, since a published sale cannot be edited.
pub(super) async fn close(app: &App) {
    app.sql("UPDATE flash_sales SET closes_at = UTC_TIMESTAMP(3)").await;
    let is_frozen = async || {
        app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE run_at > UTC_TIMESTAMP() + INTERVAL 1 MINUTE").await;
        app.count("SELECT COUNT(*) FROM draws WHERE state = 'open'").await == 0
    };
    eventually("the caches let go of the old time", is_frozen).await;
}

pub(super) async fn order(claimable: &DrawUnderTest, winner: &Client) -> Answer {
    winner
        .get(&format!("/orders/{}", claimable.mine(winner).await.field("order_id")))
        .await
        .expect(200)
}

#[tokio::test]
async fn a_lapsed_order_goes_to_the_next_in_line_with_a_time_to_pay_of_its_own() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, shoppers) = (app.shop().await, app.shoppers(4).await);
    let (sale, checkout) =
        (shop.sale(&[("A", 1, 5)], json!({ "allocation": "draw" })).await, shop.checkout().await);
    let claimable = DrawUnderTest(format!("/offers/{}", sale.offers[0]));
    claimable.enter_all(&shoppers).await;
    assert_eq!(sale.buy(&shoppers[0], 0, 1).await.gist(), "409 conflict");
    close(&app).await;
    claimable.drawn(&app).await;
    let line = claimable.by_rank(&shoppers).await;
    claimable.expect(&line, "won waiting1 waiting2 waiting3").await;
    let (first, second_email) = (order(&claimable, &line[0]).await, app.email_of(&line[1]).await);
    assert_eq!(first.number("quantity"), 1);
    assert!(inbox.take(&second_email).await.body.contains("number 1 in line"));

    app.lapse(&first).await;
    assert_eq!(checkout.settle(&first, "pay late").await.gist(), "409 hold_expired");
    claimable.expect(&line, "lapsed won waiting1 waiting2").await;
    let second = order(&claimable, &line[1]).await;
    let time = |order: &Answer, name| order.field(name).parse::<Timestamp>().unwrap();
    assert!(time(&second, "created_at") > time(&first, "created_at"));
    // Its ten minutes start when its mail has left, which is between its making and now.
    let start = time(&second, "expires_at") - SignedDuration::from_mins(10);
    let slack = SignedDuration::from_secs(1);
    assert!(time(&second, "created_at") - slack <= start && start <= Timestamp::now() + slack);
    assert_eq!(
        inbox.take(&second_email).await.link("/orders/"),
        format!("/orders/{}", second.field("id"))
    );

    checkout.settle(&second, "cancel").await.expect(200);
    claimable.expect(&line, "lapsed lapsed won waiting1").await;
    checkout.settle(&order(&claimable, &line[2]).await, "pay 1").await.expect(200);
    eventually("the sale ended", async || {
        shop.owner.get(&sale.path).await.field("state") == "ended"
    })
    .await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_limit_across_offers_passes_a_winner_over_and_what_nobody_won_goes_back() {
    let app = App::start().await.with_workers();
    let (shop, shoppers) = (app.shop().await, app.shoppers(2).await);
    let fields = json!({ "allocation": "draw", "per_person": 1 });
    let sale = shop.sale(&[("A", 1, 1), ("B", 3, 1), ("C", 2, 1)], fields).await;
    let [a, b, c] = [0, 1, 2].map(|place| DrawUnderTest(format!("/offers/{}", sale.offers[place])));
    a.enter_all(&shoppers[..1]).await;
    b.enter_all(&shoppers).await;
    close(&app).await;
    assert_eq!(c.drawn(&app).await.number("winners"), 0);
    b.expect(&shoppers, "lapsed won").await;
    let checkout = shop.checkout().await;
    checkout.settle(&order(&a, &shoppers[0]).await, "pay 1").await.expect(200);
    checkout.settle(&order(&b, &shoppers[1]).await, "pay 2").await.expect(200);
    eventually("the rest went back", async || shop.available("C").await == 12).await;
    assert_eq!((shop.available("A").await, shop.available("B").await), (10, 12));
    app.assert_books_balance().await;
}
