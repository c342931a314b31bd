//! Tests of a Stripe that is slow, down or limiting, that loses answers, or that breaks in a call.

use dibs_pretend_stripe::{
    Moment,
    Operation::{CreateRefund, CreateSession, ExpireSession, ReadSession},
};

use super::{mail, mail_files};
use crate::support::{App, CardSale, eventually};

const REFUNDED: &str = "refunded: refunded order_refunded; 0 kept";

#[tokio::test]
async fn a_stripe_that_is_slow_down_or_limiting_only_delays_payments_and_refunds() {
    let (app, stripe) = App::with_stripe().await;
    let (sale, other) =
        (CardSale::open(&app, &stripe, &[2]).await, CardSale::open(&app, &stripe, &[1]).await);

    // While one call hangs, its sale takes orders, and this shop and another take payments.
    let mut slow = sale.order(0).await;
    let mut hanging = stripe.pause(CreateSession, Moment::Before);
    let meanwhile = async {
        hanging.reached().await;
        let (payer, _) = tokio::join!(sale.payer(0), other.payer(0));
        drop(hanging);
        payer
    };
    let (page, payer) = tokio::join!(slow.buyer.payment_page(&slow.order), meanwhile);
    slow.page = page;

    stripe.set_faults(|faults| faults.is_down = true);
    sale.pay(&slow);
    for _ in 0..2 {
        sale.settle(&payer, "refund").await.expect(200);
    }
    let has_failed = |status| {
        [ReadSession, CreateRefund].iter().all(|call| stripe.count(Some(*call), status) > 0)
    };
    sale.hurry_until("both calls have failed", async || has_failed(503)).await;
    stripe.set_faults(|faults| (faults.is_down, faults.calls_per_second) = (false, Some(0)));
    sale.hurry_until("both calls were limited", async || has_failed(429)).await;
    assert_eq!(sale.outcome(&slow).await, "unpaid: ; 5000 kept");
    assert_eq!(sale.outcome(&payer).await, "refunded: refunding order_refunded; 5000 kept");
    assert_eq!(app.count("SELECT COUNT(*) FROM payments WHERE told = 'refund'").await, 0);

    stripe
        .set_faults(|faults| (faults.calls_per_second, faults.are_refunds_pending) = (None, true));
    sale.reach(&slow, "paid: paid; 5000 kept").await;
    sale.reach(&payer, "refunded: refunding order_refunded; 0 kept").await;
    assert!(mail(&sale, &payer, "refund").await.contains("is refunding your card payment"));
    assert!(stripe.update_refund(&payer.page, "succeeded"));
    sale.reach(&payer, REFUNDED).await;
    assert_eq!(stripe.session(&payer.page).unwrap().refunds().len(), 1);
    assert_eq!(stripe.ledger().len(), 3);

    // The buyer hears of a failure, and then of the second refund in a mail with an id of its own.
    assert!(stripe.update_refund(&payer.page, "failed"));
    assert!(mail(&sale, &payer, "failure").await.contains("Please contact"));
    sale.settle(&payer, "payments/retry-refund").await.expect(200);
    let is_told_again = async || mail_files(&sale, &payer, "refund").await.len() == 2;
    eventually("the buyer is told again", is_told_again).await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_lost_or_broken_answer_from_stripe_repeats_no_payment_and_no_refund() {
    let (app, stripe) = App::with_stripe().await;
    let sale = CardSale::open(&app, &stripe, &[3]).await;
    let calls = [CreateSession, ReadSession, CreateRefund, ExpireSession];

    stripe.set_faults(|faults| faults.lost_answers = calls.into());
    let (lost, cancelled) = (sale.payer(0).await, sale.winner(0).await);
    sale.settle(&lost, "refund").await.expect(200);
    sale.settle(&cancelled, "cancel").await.expect(200);
    sale.reach(&lost, REFUNDED).await;
    sale.wait_until_closed(&cancelled).await;
    sale.stop_polling().await;
    assert_eq!(stripe.ledger().len(), 2, "the same key got the same page");

    // Stripe repeats a 500 for as long as it is asked under the same key.
    let after = calls[..3].iter().map(|call| (*call, Moment::After));
    stripe.set_faults(|faults| faults.errors = after.collect());
    let broken = sale.payer(0).await;
    assert!(stripe.refund(&broken.page, 1200));
    sale.settle(&broken, "refund").await.expect(200);
    sale.reach(&broken, REFUNDED).await;

    stripe.set_faults(|faults| assert!(faults.lost_answers.is_empty() && faults.errors.is_empty()));
    for (winner, amounts) in [(&lost, vec![5000]), (&broken, vec![1200, 3800])] {
        let session = stripe.session(&winner.page).unwrap();
        assert_eq!(Vec::from_iter(session.refunds().iter().map(|it| it.amount)), amounts);
        assert_eq!(sale.payments(winner).await[0]["refunded"], 5000);
    }
    assert_eq!(sale.sale.sold(0).await, 0);
    app.assert_books_balance().await;
}
