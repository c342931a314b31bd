//! Tests of payments that meet an order which has lapsed, is cancelled, or is paid already.

use dibs_pretend_stripe::{Events, Moment, Operation};
use serde_json::json;

use super::mail;
use crate::support::{App, CardSale, eventually};

#[tokio::test]
async fn an_order_that_ends_closes_its_payment_page_unless_that_was_just_paid() {
    let (app, stripe) = App::with_stripe().await;
    stripe.set_faults(|faults| faults.events = Events::Dropped);
    let sale = CardSale::open(&app, &stripe, &[4]).await;
    let (lapsing, cancelled, at_till, just_in_time) =
        (sale.winner(0).await, sale.winner(0).await, sale.winner(0).await, sale.winner(0).await);

    let mut closing = stripe.pause(Operation::ExpireSession, Moment::Before);
    app.make_late(&just_in_time.order).await;
    closing.reached().await;
    sale.pay(&just_in_time);
    drop(closing);
    sale.reach(&just_in_time, "paid: paid; 5000 kept").await;

    app.make_late(&lapsing.order).await;
    let cancel = format!("/orders/{}/cancel", cancelled.order.field("id"));
    cancelled.buyer.post(&cancel, json!({})).await.expect(200);
    sale.settle(&at_till, "pay").await.expect(200);
    for (winner, status, refusal) in [
        (&lapsing, "expired", "hold_expired"),
        (&cancelled, "cancelled", "conflict"),
        (&at_till, "paid", "conflict"),
    ] {
        sale.wait_until_closed(winner).await;
        assert_eq!(sale.outcome(winner).await, format!("{status}: ; 0 kept"));
        assert_eq!(winner.buyer.ask_to_pay(&winner.order).await.field("code"), refusal);
    }
    eventually("two units are back", async || sale.sale.sold(0).await == 2).await;
    assert_eq!(stripe.ledger().len(), 4);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_late_card_payment_takes_a_free_unit_and_any_other_is_refunded_with_a_word() {
    let (app, stripe) = App::with_stripe().await;
    let sale = CardSale::open(&app, &stripe, &[1, 1, 3]).await;
    let card_first = sale.payer(2).await;
    assert_eq!(sale.settle(&card_first, "pay").await.gist(), "409 conflict");
    let (free, gone, twice, cancelled) =
        (sale.winner(0).await, sale.winner(1).await, sale.winner(2).await, sale.winner(2).await);

    // While its API is down, Stripe's pages can't be closed, and still take payments.
    stripe.set_faults(|faults| faults.is_down = true);
    for (offer, winner) in [&free, &gone].into_iter().enumerate() {
        let id = winner.order.field("id");
        let overdue = "expires_at = created_at, lapses_at = created_at - INTERVAL 1 MINUTE";
        app.sql(&format!("UPDATE orders SET {overdue} WHERE id = {id}")).await;
        eventually("the unit is back", async || sale.sale.sold(offer).await == 0).await;
    }
    let rival = sale.order(1).await;
    sale.settle(&twice, "pay").await.expect(200);
    sale.settle(&cancelled, "cancel").await.expect(200);
    for winner in [&free, &gone, &twice, &cancelled] {
        sale.pay(winner);
    }
    stripe.set_faults(|faults| faults.is_down = false);

    sale.reach(&free, "paid: paid; 5000 kept").await;
    assert!(mail(&sale, &free, "receipt").await.contains("has received your card payment"));
    for (winner, outcome, why) in [
        (&gone, "expired: refunded too_late; 0 kept", "no longer available"),
        (&twice, "paid: refunded paid_twice; 0 kept", "already paid in another way"),
        (&cancelled, "cancelled: refunded cancelled; 0 kept", "after the order was cancelled"),
    ] {
        sale.reach(winner, outcome).await;
        assert!(mail(&sale, winner, "refund").await.contains(why), "{why}");
    }
    assert_eq!(sale.outcome(&rival).await, "unpaid: ; 0 kept");
    for (offer, sold) in [1, 1, 2].into_iter().enumerate() {
        assert_eq!(sale.sale.sold(offer).await, sold);
    }
    // The till's money is the order's, so its refund asks nothing of Stripe.
    sale.settle(&twice, "refund").await.expect(200);
    sale.stop_polling().await;
    assert_eq!(sale.outcome(&twice).await, "refunded: refunded paid_twice; 0 kept");
    assert_eq!(stripe.session(&twice.page).unwrap().refunds().len(), 1);
    app.assert_books_balance().await;
}
