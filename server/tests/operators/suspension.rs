//! Tests that a ticket which was given before its shop was suspended wins nothing after.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{App, in_minutes};

#[tokio::test]
async fn a_ticket_from_before_a_suspension_wins_nothing_and_a_winner_is_still_answered() {
    let app = App::start().await;
    let (shop, [ana, bo], crowd) = (app.shop().await, app.people().await, app.shoppers(60).await);
    let drop = shop.publish(json!({ "stock": 100 })).await;
    let draw = shop.publish(json!({ "allocation": "draw", "closes_at": in_minutes(60) })).await;
    let sale = shop.sale(&[("A", 1, 1)], json!({})).await;
    let (won, entry) = (drop.ticket(&ana).await, json!({ "ticket": draw.ticket(&bo).await }));
    let order = sale.ticket(&bo, 0).await.field("ticket");
    let tickets = join_all(crowd.iter().map(|one| drop.ticket(one))).await;
    drop.claim(&ana, &won).await.expect(201);

    // No cache hears of this change, as on a node other than the operator's.
    app.sql("UPDATE shops SET is_suspended = TRUE").await;
    let mut answers = vec![
        drop.give("customer:1").await,
        sale.order(&bo, 0, &order, 1).await,
        bo.post(&format!("/drops/{}/entries", draw.id), entry).await,
    ];
    answers.extend(join_all(crowd.iter().zip(&tickets).map(|(one, it)| drop.claim(one, it))).await);
    for answer in answers {
        assert!(answer.expect(403).field("message").contains("suspended"));
    }
    drop.claim(&ana, &won).await.expect(200);
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons").await, 1);

    app.sql("UPDATE shops SET is_suspended = FALSE").await;
    drop.claim(&crowd[0], &tickets[0]).await.expect(201);
    sale.order(&bo, 0, &order, 1).await.expect(201);
    app.assert_books_balance().await;
}
