//! The scenario of a winner who pays by card, while Stripe's stand-in misbehaves too.
//!
//! Its requests are not recorded, since they wait for Stripe and so have no time limit. What they
//! did is checked against Stripe's own record, in `ledger`.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use dibs_pretend_stripe::{Events, Operation as StripeCall};
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    Run,
    client::{Answer, Call},
    fixture::{CARD_SALES, Claimable},
    history::{Kind, Operation},
};
use crate::node::text;

const STOCK: u64 = 100_000;
const PER_PERSON: u64 = 100;
/// The times to pay in the two sales. Orders in the second lapse about when their buyers pay.
const SECONDS_TO_PAY: [u64; 2] = [86_400, 3];
/// Stripe is down for a second in one scenario of this many.
const OUTAGE_EVERY: usize = 20;
const MAX_REFUND_TRIES: usize = 240;

/// What becomes of a payment. The plots take turns, so that even the shortest run has the first two.
#[derive(Clone, Copy, PartialEq)]
enum Plot {
    Kept,
    RefundedByShop,
    PaidAtTillFirst,
    CancelledFirst,
    Lapsing,
    RefundedAtStripe,
}

const PLOTS: [Plot; 6] = [
    Plot::Kept,
    Plot::RefundedByShop,
    Plot::PaidAtTillFirst,
    Plot::CancelledFirst,
    Plot::Lapsing,
    Plot::RefundedAtStripe,
];

impl Run<'_> {
    /// Gives the shop a Stripe key, and publishes the sales that are paid by card.
    pub async fn open_card_sales(&self) -> Result<()> {
        let key = json!({ "stripe_secret_key": "sk_test_faults" });
        self.expect_success(self.shop_call("PUT", "/payments", &key), None, &mut self.rng())
            .await?;
        for seconds in SECONDS_TO_PAY {
            let sku = format!("card-{seconds}");
            let id = self.publish_offer((CARD_SALES, seconds), &sku, (STOCK, PER_PERSON)).await?;
            self.card_offers.borrow_mut().push(id);
        }
        Ok(())
    }

    /// Orders, presses Pay, and plays out the plot whose turn it is.
    pub async fn pay_by_card(&self, turn: usize, rng: &mut StdRng) -> Result<()> {
        let (plot, stripe) = (PLOTS[turn % PLOTS.len()], &self.cluster.stripe);
        let lose = [StripeCall::CreateSession, StripeCall::ReadSession, StripeCall::CreateRefund];
        stripe.set_faults(|faults| {
            faults.lost_answers.extend(lose.get(rng.random_range(0..12_usize)))
        });
        let Some((order, page)) = self.get_page(plot == Plot::Lapsing, rng).await? else {
            return Ok(());
        };
        let settle = |verb: &str, body: Value| {
            self.shop_call("POST", &format!("/orders/{order}/{verb}"), &body)
        };
        let first = match plot {
            Plot::PaidAtTillFirst => Some(settle("pay", json!({ "payment_ref": "cash" }))),
            Plot::CancelledFirst => Some(settle("cancel", json!({}))),
            _ => None,
        };
        if let Some(call) = first {
            let answer = self.send_unrecorded(call, rng).await?;
            ensure!(answer.body().is_some(), "an unpaid order answered {answer:?}");
        } else if plot == Plot::Lapsing {
            sleep(Duration::from_millis(rng.random_range(0..3_000))).await;
        }

        // The event is dropped, or held so that it can be sent twice, or sent as usual.
        let events = [Events::Dropped, Events::Held, Events::Sent][rng.random_range(0..3_usize)];
        stripe.set_faults(|faults| faults.events = events);
        let is_paid = stripe.pay(&page).is_some();
        stripe.set_faults(|faults| faults.events = Events::Sent);
        let may_be_closed =
            matches!(plot, Plot::PaidAtTillFirst | Plot::CancelledFirst | Plot::Lapsing);
        ensure!(is_paid || may_be_closed, "the page of order {order} was closed too soon");
        self.card_pages.borrow_mut().push((page.clone(), plot == Plot::Kept));
        if plot == Plot::RefundedAtStripe {
            let amount = stripe.session(&page).context("Stripe has no such page")?.amount;
            ensure!(stripe.refund(&page, amount), "the payment of order {order} was not kept");
        }
        for message in stripe.take_events() {
            tokio::join!(stripe.send(&message), stripe.send(&message));
        }
        if turn % OUTAGE_EVERY == OUTAGE_EVERY / 2 {
            stripe.set_faults(|faults| faults.is_down = true);
            sleep(Duration::from_secs(1)).await;
            stripe.set_faults(|faults| faults.is_down = false);
        }
        if plot == Plot::RefundedByShop {
            self.refund_once_paid(&settle("refund", json!({})), rng).await?;
        }
        Ok(())
    }

    /// Returns a new order's id and its payment page, unless the order lapsed first.
    async fn get_page(
        &self,
        may_lapse: bool,
        rng: &mut StdRng,
    ) -> Result<Option<(String, String)>> {
        let offer = Claimable {
            id: self.card_offers.borrow()[usize::from(may_lapse)].clone(),
            is_offer: true,
            stock: STOCK,
            per_person: PER_PERSON,
            has_cancellations: true,
        };
        let buyer = self.shoppers.choose(rng).context("no shoppers")?;
        let claim = self.draft_claim(&offer, buyer, 1, None, rng).await?;
        let placed = self.send_until_known(&claim, None, rng).await?;
        let order =
            text(&placed.body().with_context(|| format!("an order got {placed:?}"))?["id"])?;
        let press =
            Call::new("POST", &format!("/api/v1/orders/{order}/payment"), buyer, &json!({}));
        match self.send_unrecorded(press, rng).await? {
            Answer::Success(_, page) => Ok(Some((order, text(&page["url"])?))),
            Answer::Refused(code) if may_lapse && code == "hold_expired" => Ok(None),
            other => bail!("Pay answered {other:?} for order {order}"),
        }
    }

    /// Sends a refund until its order has been paid, and so can be refunded.
    async fn refund_once_paid(&self, refund: &Call, rng: &mut StdRng) -> Result<()> {
        for _ in 0..MAX_REFUND_TRIES {
            if self.send_unrecorded(refund.clone(), rng).await?.body().is_some() {
                return Ok(());
            }
            sleep(Duration::from_millis(500)).await;
        }
        bail!("{} was always refused, though the buyer had paid", refund.path)
    }

    async fn send_unrecorded(&self, call: Call, rng: &mut StdRng) -> Result<Answer> {
        self.send_until_known(&Operation::new(Kind::MustSucceed, call), None, rng).await
    }
}
