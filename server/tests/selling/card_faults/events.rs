//! Tests of events that repeat, come out of order, are forged, or never come.

use dibs_pretend_stripe::{Events, Message, signature};
use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};

use super::mail;
use crate::support::{Answer, App, CardSale, Winner, eventually};

#[tokio::test]
async fn stripe_events_that_repeat_and_come_in_reverse_count_once() {
    let (app, stripe) = App::with_stripe().await;
    stripe.set_faults(|faults| faults.events = Events::Held);
    let sale = CardSale::open(&app, &stripe, &[3]).await;
    let mut partly = sale.order(0).await;
    let press = || partly.buyer.payment_page(&partly.order);
    let (first, second) = tokio::join!(press(), press());
    assert_eq!(first, second, "a double tap makes one page");
    partly.page = first;
    let (disputed, refunded) = (sale.winner(0).await, sale.winner(0).await);
    sale.stop_polling().await;

    for winner in [&partly, &disputed, &refunded] {
        sale.pay(winner);
    }
    assert!(stripe.refund(&partly.page, 1000) && stripe.refund(&refunded.page, 5000));
    assert!(stripe.dispute(&disputed.page, "needs_response"));
    assert!(stripe.dispute(&disputed.page, "lost"));
    let events = stripe.take_events();
    assert_eq!(events.len(), 9);
    let outcomes = [
        (&partly, "paid: paid; 4000 kept"),
        (&disputed, "paid: paid lost; 5000 kept"),
        (&refunded, "refunded: refunded order_refunded; 0 kept"),
    ];
    // The second round comes when all is settled, and under other ids.
    for round in 0..2 {
        for mut message in events.iter().rev().cloned() {
            if round == 1 {
                message.event["id"] = format!("evt_{}", rand::random::<u64>()).into();
            }
            let statuses = tokio::join!(stripe.send(&message), stripe.send(&message));
            assert_eq!(statuses, (Some(200), Some(200)));
        }
        sale.stop_polling().await;
        for (winner, outcome) in outcomes {
            assert_eq!(sale.outcome(winner).await, outcome);
        }
    }
    assert_eq!(sale.payments(&partly).await[0]["refunded"], 1000);
    assert_eq!((stripe.ledger().len(), sale.sale.sold(0).await), (3, 2));
    assert_eq!(stripe.session(&refunded.page).unwrap().refunds().len(), 1);

    // Stripe refuses to refund what the bank has taken back, and Dibs does not say that it did.
    sale.settle(&disputed, "refund").await.expect(200);
    sale.reach(&disputed, "refunded: refund_failed order_refunded lost; 5000 kept").await;

    // An inquiry that has closed does not hide the dispute that follows it.
    stripe.set_faults(|faults| faults.events = Events::Sent);
    for (status, shown) in
        [("warning_needs_response", "open"), ("warning_closed", "won"), ("needs_response", "open")]
    {
        assert!(stripe.dispute(&partly.page, status));
        sale.reach(&partly, &format!("paid: paid {shown}; 4000 kept")).await;
    }

    // Nobody is asked to return money that a bank has taken back, until the shop has won it again.
    sale.settle(&partly, "refund").await.expect(200);
    sale.reach(&partly, "refunded: refund_failed order_refunded open; 4000 kept").await;
    sale.stop_polling().await;
    let (owner, owed) = (&sale.shop.owner, "got their money back");
    let path = |winner: &Winner| format!("{}/orders/{}", sale.shop.path, winner.order.field("id"));
    for (winner, warning) in [(&disputed, "return it again"), (&partly, "may get it twice")] {
        let page = owner.page(&path(winner)).await.text;
        assert!(page.contains(warning) && !page.contains(owed), "{page}");
        let own = winner.buyer.page(&format!("/orders/{}", winner.order.field("id"))).await.text;
        assert!(own.contains("through your bank"), "{own}");
    }
    assert!(!owner.page(&sale.shop.path).await.text.contains("A refund has failed"));
    assert_eq!(app.count("SELECT COUNT(*) FROM payments WHERE told = 'failure'").await, 0);
    assert!(stripe.dispute(&partly.page, "won"));
    assert!(mail(&sale, &partly, "failure").await.contains("Please contact"));
    assert!(owner.page(&path(&partly)).await.text.contains(owed));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn forged_events_other_shops_and_wrong_amounts_pay_for_no_order() {
    let (app, stripe) = App::with_stripe().await;
    stripe.set_faults(|faults| faults.events = Events::Held);
    let (sale, other) =
        (CardSale::open(&app, &stripe, &[5]).await, CardSale::open(&app, &stripe, &[5]).await);
    let (unpaid, paid, elsewhere) =
        (sale.winner(0).await, sale.winner(0).await, other.winner(0).await);
    sale.stop_polling().await;
    sale.pay(&paid);
    other.pay(&elsewhere);
    let [own, foreign]: [Message; 2] = stripe.take_events().try_into().unwrap();
    let altered = |message: &Message, fields: Value| {
        let mut message = message.clone();
        let object = message.event["data"]["object"].as_object_mut().unwrap();
        object.extend(fields.as_object().unwrap().clone());
        message
    };

    let (body, now) = (own.event.to_string(), Timestamp::now().as_second());
    for header in [
        String::new(),
        signature("whsec_guess", now, &body),
        signature(&foreign.secret, now, &body),
        signature(&own.secret, now - 400, &body),
        signature(&own.secret, now, "{}"),
    ] {
        let request = app.visitor().request(Method::POST, &own.url.replace(&app.url, ""));
        Answer::to(request.header("stripe-signature", header).body(body.clone())).await.expect(403);
    }
    sale.stop_polling().await;
    assert_eq!(sale.outcome(&paid).await, "unpaid: ; 5000 kept");

    // Each of these is well signed, and says something that Stripe's record does not.
    let (page, order) = (stripe.session(&unpaid.page).unwrap().id, unpaid.order.field("id"));
    let mut refund = altered(&own, json!({ "amount_refunded": 5000, "refunded": true }));
    refund.event["type"] = "charge.refunded".into();
    for message in [
        altered(&own, json!({ "id": page, "client_reference_id": order })),
        altered(&own, json!({ "amount_total": 1, "client_reference_id": order })),
        altered(&foreign, json!({ "client_reference_id": order })),
        altered(&foreign, json!({ "id": page, "client_reference_id": order })),
        Message { event: foreign.event.clone(), ..own.clone() },
    ] {
        assert_eq!(stripe.send(&message).await, Some(200));
    }
    sale.stop_polling().await;
    assert_eq!(stripe.send(&refund).await, Some(200));
    sale.stop_polling().await;
    assert_eq!(sale.outcome(&unpaid).await, "unpaid: ; 0 kept");
    assert_eq!(sale.outcome(&paid).await, "paid: paid; 5000 kept");
    assert_eq!(other.outcome(&elsewhere).await, "paid: paid; 5000 kept");

    // Here Stripe's own record has another amount, and then another currency.
    let (mut winner, returned) = (unpaid, "refunded wrong_amount");
    stripe.alter(&winner.page, |session| session.amount = 4999);
    sale.pay(&winner);
    sale.reach(&winner, &format!("unpaid: {returned}; 0 kept")).await;
    winner.page = winner.buyer.payment_page(&winner.order).await;
    stripe.alter(&winner.page, |session| session.currency = "eur".into());
    sale.pay(&winner);
    sale.reach(&winner, &format!("unpaid: {returned}, {returned}; 0 kept")).await;
    winner.page = winner.buyer.payment_page(&winner.order).await;
    sale.pay(&winner);
    sale.reach(&winner, &format!("paid: {returned}, {returned}, paid; 5000 kept")).await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn payments_refunds_and_disputes_are_found_when_no_event_comes() {
    let (app, stripe) = App::with_stripe().await;
    stripe.set_faults(|faults| faults.events = Events::Dropped);
    let sale = CardSale::open(&app, &stripe, &[3]).await;
    let (returning, leaving) = (sale.winner(0).await, sale.winner(0).await);
    sale.stop_polling().await;
    let back = sale.pay(&returning);
    sale.pay(&leaving);
    returning.buyer.page(&back).await;
    returning.buyer.wait_for_status(&returning.order, "paid").await;
    sale.reach(&leaving, "paid: paid; 5000 kept").await;

    // A page that has run out at Stripe is replaced.
    let slow = sale.winner(0).await;
    stripe.alter(&slow.page, |session| session.expires_at = 0);
    let is_new = async || slow.buyer.payment_page(&slow.order).await != slow.page;
    sale.hurry_until("there is a new page", is_new).await;

    // Only its poll follows that page, and a dead job follows nothing.
    sale.stop_polling().await;
    app.assert_books_balance().await;
    sale.reschedule("NULL").await;
    assert!(app.mismatches().await[0].contains("is open, but no job follows it"));
    sale.reschedule("UTC_TIMESTAMP(3)").await;

    assert!(stripe.refund(&returning.page, 5000));
    assert!(stripe.dispute(&leaving.page, "needs_response"));
    app.sql("UPDATE payment_accounts SET asked_at = asked_at - INTERVAL 1 HOUR").await;
    let is_disputed = async || sale.outcome(&leaving).await == "paid: paid open; 5000 kept";
    eventually("the dispute shows", is_disputed).await;
    sale.reach(&returning, "refunded: refunded order_refunded; 0 kept").await;
    app.assert_books_balance().await;
}
