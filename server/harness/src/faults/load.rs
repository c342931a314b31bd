//! Generates the fault run's load from scenarios, such as a claim, a redemption or a sign-out.
//! Scenarios start at a fixed rate, whether or not earlier ones have ended, and each has its own
//! random number generator.

use std::{cell::Cell, rc::Rc, time::Duration};

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream::FuturesUnordered};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::{
    Run,
    client::Call,
    fixture::Claimable,
    history::{Kind, Operation},
};
use crate::node::text;

/// A hold outlasts the slowest run, since its confirmation may be replayed at the very end.
const HOLD_SECONDS: u32 = 24 * 60 * 60;
/// The scenarios in progress are capped because each may hold a connection.
const MAX_SCENARIOS: usize = 4_000;
/// One scenario in this many is that of the guests, which sends about ten times the usual requests.
const GUESTS_EVERY: usize = 50;
/// Card payments start at the same rate in every run, well within what Stripe allows.
const CARDS_PER_SECOND: usize = 2;
/// A sign-out must take effect on every node within this time.
const SIGN_OUT_DELAY: Duration = Duration::from_secs(5);
/// A win must show in the merchant's list within this time, whatever state the replica is in.
const REPLICA_LAG: Duration = Duration::from_secs(4);

pub async fn run(run: &Run<'_>, is_over: &Cell<bool>) -> Result<()> {
    let (mut scenarios, mut seeds) =
        (FuturesUnordered::new(), StdRng::seed_from_u64(!run.options.seed));
    let mut ticker = interval(Duration::from_secs(1) / run.options.scenarios_per_second() as u32);
    ticker.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut started = 0;
    loop {
        tokio::select! {
            _ = ticker.tick(), if !is_over.get() && scenarios.len() < MAX_SCENARIOS => {
                scenarios.push(Box::pin(run.run_scenario(started, StdRng::from_rng(&mut seeds))));
                started += 1;
            }
            Some(ended) = scenarios.next() => ended?,
            else => return Ok(()),
        }
    }
}

impl Run<'_> {
    /// Runs one scenario, chosen at random. Guests and card payments have fixed turns instead, so
    /// that even the shortest run has some.
    async fn run_scenario(&self, number: usize, mut rng: StdRng) -> Result<()> {
        if number.is_multiple_of(GUESTS_EVERY) {
            return self.play_guests(number, &mut rng).await;
        }
        let cards_every = self.options.scenarios_per_second() / CARDS_PER_SECOND;
        if number % cards_every == 1 {
            return Box::pin(self.pay_by_card(number / cards_every, &mut rng)).await;
        }
        let (fixture, rng) = (self.current_fixture()?, &mut rng);
        let claimable = fixture.claimables.choose(rng).context("no drops or offers")?;
        let shopper = self.shoppers.choose(rng).context("no shoppers")?;
        let operation = match rng.random_range(0..100) {
            0..50 => return self.claim_or_order(claimable, shopper, rng).await,
            50..65 => return self.redeem(rng).await,
            65..68 => return self.sign_out(rng).await,
            68..78 => {
                let sku = fixture.products[rng.random_range(0..2)].0.clone();
                let reference = rng.random::<u64>().to_string();
                let lines = json!({ "lines": [{ "sku": sku, "quantity": 1 }] });
                let call = self.shop_call("PUT", &format!("/deductions/{reference}"), &lines);
                Some(self.history.add(Kind::Deduct { sku, reference }, call))
            }
            78..85 => {
                let cookie = if rng.random() { shopper } else { "" };
                Some(self.history.add(Kind::Page, Call::get(&claimable.page(), cookie)))
            }
            // The last two arms replay an earlier operation: a recent one, or one of any age.
            85..95 => self.history.pick(rng, 500, Operation::is_repeatable),
            _ => self.history.pick(rng, usize::MAX, Operation::is_repeatable),
        };
        if let Some(operation) = operation {
            self.send_with_retries(&operation, rng).await;
        }
        Ok(())
    }

    /// Fetches a ticket, and returns a claim or an order that is recorded but not yet sent.
    pub async fn prepare_claim(
        &self,
        claimable: &Claimable,
        cookie: &str,
        quantity: u64,
        node: Option<usize>,
        rng: &mut StdRng,
    ) -> Result<Rc<Operation>> {
        Ok(self.history.record(self.draft_claim(claimable, cookie, quantity, node, rng).await?))
    }

    /// Fetches a ticket, and returns a claim or an order that is neither recorded nor sent.
    pub async fn draft_claim(
        &self,
        claimable: &Claimable,
        cookie: &str,
        quantity: u64,
        node: Option<usize>,
        rng: &mut StdRng,
    ) -> Result<Operation> {
        let path = format!("/api/v1{}", claimable.page());
        let ticket = Call::new("POST", &format!("{path}/tickets"), cookie, &json!({}));
        let ticket = self.expect_success(ticket, node, rng).await?["ticket"].take();
        let (verb, body) = match claimable.is_offer {
            true => ("orders", json!({ "ticket": ticket, "quantity": quantity })),
            false => ("claims", json!({ "ticket": ticket })),
        };
        let kind =
            Kind::Claim { claimable: claimable.id.clone(), is_order: claimable.is_offer, quantity };
        Ok(Operation::new(kind, Call::new("POST", &format!("{path}/{verb}"), cookie, &body)))
    }

    /// Claims from a drop or orders from an offer, sometimes sending the request twice at once. A
    /// coupon that is won is then looked for in the wallet, and an order is paid or cancelled.
    async fn claim_or_order(
        &self,
        claimable: &Claimable,
        shopper: &str,
        rng: &mut StdRng,
    ) -> Result<()> {
        let quantity =
            if claimable.is_offer { rng.random_range(1..=claimable.per_person) } else { 1 };
        let claim = self.prepare_claim(claimable, shopper, quantity, None, rng).await?;
        let mut other = StdRng::from_rng(rng);
        let answer = match rng.random_bool(0.1) {
            true => {
                tokio::join!(
                    self.send_with_retries(&claim, rng),
                    self.send_with_retries(&claim, &mut other)
                )
                .0
            }
            false => self.send_with_retries(&claim, rng).await,
        };
        let Some(id) = answer.body().map(|won| text(&won["id"])).transpose()? else {
            return Ok(());
        };
        if !claimable.is_offer {
            let answering_node = claim
                .attempts
                .borrow()
                .iter()
                .rfind(|attempt| attempt.answer == answer)
                .map_or(0, |attempt| attempt.node);
            let wallet = self.history.add(
                Kind::CouponList { coupon: id.clone() },
                Call::get("/api/v1/wallet?limit=200", shopper),
            );
            self.attempt(&wallet, answering_node, rng).await;
            if rng.random_bool(0.3) {
                sleep(REPLICA_LAG).await;
                let list = format!(
                    "/templates/{}/coupons?limit=1&after={}",
                    claimable.id,
                    id.parse::<u64>()? + 1
                );
                let list = Call::get(&format!("{}{list}", self.shop), &self.merchant);
                self.send_with_retries(
                    &self.history.add(Kind::CouponList { coupon: id }, list),
                    rng,
                )
                .await;
            }
            return Ok(());
        }
        let (verb, kind, body) = match claimable.has_cancellations && rng.random() {
            true => ("cancel", Kind::Cancel { order: id.clone() }, json!({})),
            false => ("pay", Kind::Pay { order: id.clone() }, json!({ "payment_ref": id })),
        };
        let call = self.shop_call("POST", &format!("/orders/{id}/{verb}"), &body);
        self.send_with_retries(&self.history.add(kind, call), rng).await;
        Ok(())
    }

    /// Holds a coupon, and then confirms or releases it. The coupon is one that was won recently,
    /// so that several orders often compete for it.
    async fn redeem(&self, rng: &mut StdRng) -> Result<()> {
        let is_coupon = |operation: &Operation| {
            matches!(operation.kind, Kind::Claim { is_order: false, .. })
                && operation.success().is_some()
        };
        let Some(won) =
            self.history.pick(rng, 300, is_coupon).and_then(|operation| operation.success())
        else {
            return Ok(());
        };
        let (code, reference) = (text(&won["code"])?, rng.random::<u64>().to_string());
        let lines = json!([{ "id": "1", "sku": "tea", "quantity": 1, "unit_price": 900 }]);
        let cart = json!({ "codes": [code], "lines": lines, "hold_seconds": HOLD_SECONDS });
        let path = format!("/redemptions/{reference}");
        let hold = self.history.add(Kind::Hold, self.shop_call("PUT", &path, &cart));
        if self.send_until_known(&hold, None, rng).await?.body().is_some() {
            let is_final = hold.attempts.borrow().len() == 1;
            let (verb, kind) = match rng.random_bool(0.75) {
                true => ("confirm", Kind::Confirm { reference, code }),
                false => ("release", Kind::Release { reference, is_final }),
            };
            let call = self.shop_call("POST", &format!("{path}/{verb}"), &json!({}));
            self.send_with_retries(&self.history.add(kind, call), rng).await;
        }
        Ok(())
    }

    /// Signs out of a session that both nodes and Redis have cached, and later tries it at both
    /// nodes.
    async fn sign_out(&self, rng: &mut StdRng) -> Result<()> {
        let cookie = self.take_unused_account()?;
        let wallet = Call::get("/api/v1/wallet", &cookie);
        for node in 0..2 {
            self.expect_success(wallet.clone(), Some(node), rng).await?;
        }
        sleep(Duration::from_millis(rng.random_range(0..3_000))).await;
        self.expect_success(
            Call::new("DELETE", "/api/v1/session", &cookie, &Value::Null),
            None,
            rng,
        )
        .await?;
        self.try_ended_session(&cookie, rng).await;
        Ok(())
    }

    /// Waits until every node must know that a session has ended, and then tries it at both.
    pub async fn try_ended_session(&self, cookie: &str, rng: &mut StdRng) {
        sleep(SIGN_OUT_DELAY).await;
        let wallet = Call::get("/api/v1/wallet", cookie);
        let (ended, mut other) =
            (self.history.add(Kind::EndedSession, wallet), StdRng::from_rng(rng));
        tokio::join!(self.attempt(&ended, 0, rng), self.attempt(&ended, 1, &mut other));
    }
}
