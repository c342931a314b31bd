//! The errands that shoppers and the shop run. They begin at a fixed pace, whether or not earlier
//! ones have ended, and each has a random stream of its own.

use std::{cell::Cell, rc::Rc, time::Duration};

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream::FuturesUnordered};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::{
    Run,
    client::Call,
    history::{Intent, Kind},
    stage::Claimable,
};
use crate::node::text;

/// Each may hold a connection.
const MAX_ERRANDS: usize = 4_000;
/// Within this, signing out takes effect on every node.
const SIGN_OUT: Duration = Duration::from_secs(5);
/// By then, a merchant's list must show a win, whatever has become of the replica.
const REPLICA_LAG: Duration = Duration::from_secs(4);

pub async fn run(run: &Run<'_>, is_over: &Cell<bool>) -> Result<()> {
    let (mut errands, mut seeds) = (FuturesUnordered::new(), StdRng::seed_from_u64(!run.plan.seed));
    let mut beat = interval(Duration::from_secs(1) / run.plan.pace() as u32);
    beat.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        tokio::select! {
            _ = beat.tick(), if !is_over.get() && errands.len() < MAX_ERRANDS => {
                errands.push(Box::pin(run.errand(StdRng::from_rng(&mut seeds))));
            }
            Some(ended) = errands.next() => ended?,
            else => return Ok(()),
        }
    }
}

impl Run<'_> {
    async fn errand(&self, mut rng: StdRng) -> Result<()> {
        let (stage, rng) = (self.stage()?, &mut rng);
        let claimable = stage.claimables.choose(rng).context("no stalls")?;
        let shopper = self.shoppers.choose(rng).context("no shoppers")?;
        let intent = match rng.random_range(0..100) {
            0..50 => return self.shop_at(claimable, shopper, rng).await,
            50..65 => return self.redeem(rng).await,
            65..68 => return self.sign_out(rng).await,
            68..78 => {
                let sku = stage.products[rng.random_range(0..2)].0.clone();
                let reference = rng.random::<u64>().to_string();
                let lines = json!({ "lines": [{ "sku": sku, "quantity": 1 }] });
                let call = self.shop_call("PUT", &format!("/deductions/{reference}"), &lines);
                Some(self.history.add(Kind::Deduct { sku, reference }, call))
            }
            78..85 => {
                let cookie = if rng.random() { shopper } else { "" };
                Some(self.history.add(Kind::Page, Call::get(&claimable.page(), cookie)))
            }
            85..95 => self.history.pick(rng, 500, Intent::is_repeatable),
            _ => self.history.pick(rng, usize::MAX, Intent::is_repeatable),
        };
        if let Some(intent) = intent {
            self.ask(&intent, rng).await;
        }
        Ok(())
    }

    /// A claim or an order with its ticket, not yet sent.
    pub async fn grab(
        &self,
        claimable: &Claimable,
        cookie: &str,
        quantity: u64,
        node: Option<usize>,
        rng: &mut StdRng,
    ) -> Result<Rc<Intent>> {
        let path = format!("/api/v1{}", claimable.page());
        let ticket = Call::new("POST", &format!("{path}/tickets"), cookie, &json!({}));
        let ticket = self.must(ticket, node, rng).await?["ticket"].take();
        let (verb, body) = match claimable.is_offer {
            true => ("orders", json!({ "ticket": ticket, "quantity": quantity })),
            false => ("claims", json!({ "ticket": ticket })),
        };
        let kind =
            Kind::Grab { claimable: claimable.id.clone(), is_order: claimable.is_offer, quantity };
        Ok(self.history.add(kind, Call::new("POST", &format!("{path}/{verb}"), cookie, &body)))
    }

    async fn shop_at(&self, claimable: &Claimable, shopper: &str, rng: &mut StdRng) -> Result<()> {
        let quantity =
            if claimable.is_offer { rng.random_range(1..=claimable.per_person) } else { 1 };
        let grab = self.grab(claimable, shopper, quantity, None, rng).await?;
        let mut other = StdRng::from_rng(rng);
        let answer = match rng.random_bool(0.1) {
            true => tokio::join!(self.ask(&grab, rng), self.ask(&grab, &mut other)).0,
            false => self.ask(&grab, rng).await,
        };
        let Some(id) = answer.body().map(|won| text(&won["id"])).transpose()? else {
            return Ok(());
        };
        if !claimable.is_offer {
            let told_at = grab
                .attempts
                .borrow()
                .iter()
                .rfind(|it| it.answer == answer)
                .map_or(0, |it| it.node);
            let wallet = self.history.add(
                Kind::Wallet { coupon: id.clone() },
                Call::get("/api/v1/wallet?limit=200", shopper),
            );
            self.attempt(&wallet, told_at, rng).await;
            if rng.random_bool(0.3) {
                sleep(REPLICA_LAG).await;
                let list = format!(
                    "/templates/{}/coupons?limit=1&after={}",
                    claimable.id,
                    id.parse::<u64>()? + 1
                );
                let list = Call::get(&format!("{}{list}", self.shop), &self.merchant);
                self.ask(&self.history.add(Kind::Wallet { coupon: id }, list), rng).await;
            }
            return Ok(());
        }
        let (verb, kind, body) = match claimable.has_cancellations && rng.random() {
            true => ("cancel", Kind::Cancel { order: id.clone() }, json!({})),
            false => ("pay", Kind::Pay { order: id.clone() }, json!({ "payment_ref": id })),
        };
        let call = self.shop_call("POST", &format!("/orders/{id}/{verb}"), &body);
        self.ask(&self.history.add(kind, call), rng).await;
        Ok(())
    }

    /// Of a coupon that was won lately, so that several orders often want the same one.
    async fn redeem(&self, rng: &mut StdRng) -> Result<()> {
        let is_coupon = |it: &Intent| {
            matches!(it.kind, Kind::Grab { is_order: false, .. }) && it.success().is_some()
        };
        let Some(won) = self.history.pick(rng, 300, is_coupon).and_then(|it| it.success()) else {
            return Ok(());
        };
        let (code, reference) = (text(&won["code"])?, rng.random::<u64>().to_string());
        let cart = json!({ "codes": [code], "lines": [{ "id": "1", "sku": "tea", "quantity": 1, "unit_price": 900 }] });
        let path = format!("/redemptions/{reference}");
        let hold = self.history.add(Kind::Hold, self.shop_call("PUT", &path, &cart));
        if self.insist(&hold, None, rng).await?.body().is_some() {
            let is_final = hold.attempts.borrow().len() == 1;
            let (verb, kind) = match rng.random_bool(0.75) {
                true => ("confirm", Kind::Confirm { reference, code }),
                false => ("release", Kind::Release { reference, is_final }),
            };
            let call = self.shop_call("POST", &format!("{path}/{verb}"), &json!({}));
            self.ask(&self.history.add(kind, call), rng).await;
        }
        Ok(())
    }

    /// Both nodes and Redis have the session cached when it ends.
    async fn sign_out(&self, rng: &mut StdRng) -> Result<()> {
        let cookie = self.newcomer()?;
        let wallet = Call::get("/api/v1/wallet", &cookie);
        for node in 0..2 {
            self.must(wallet.clone(), Some(node), rng).await?;
        }
        sleep(Duration::from_millis(rng.random_range(0..3_000))).await;
        self.must(Call::new("DELETE", "/api/v1/session", &cookie, &Value::Null), None, rng).await?;
        sleep(SIGN_OUT).await;
        let (ended, mut other) = (self.history.add(Kind::Ended, wallet), StdRng::from_rng(rng));
        tokio::join!(self.attempt(&ended, 0, rng), self.attempt(&ended, 1, &mut other));
        Ok(())
    }
}
