//! Collects the changes that a batch of commands makes, and writes them.

use std::collections::{BTreeSet, HashSet};

use dibs_domain::{id::CouponId, redemption::Redemption, reference::Reference, refusal::Code};
use dibs_infra::{Result, db::Tx};
use serde_json::json;

use super::{
    guesses::Guesses,
    low_budget,
    refund_facts::RefundFacts,
    store::{self, UseCounts, uses},
    working_set::WorkingSet,
};
use crate::{
    coupons::{self, CheckoutLock, issuing::Issuing},
    notify::webhooks::{self, Topic, items::RefundItem},
    payloads,
};

/// A batch of one shop's commands in progress: what it has read, and what it must write.
pub struct Batch {
    pub lock: CheckoutLock,
    pub working_set: WorkingSet<Issuing>,
    pub refund_facts: RefundFacts,
    pub guesses: Guesses,
    /// Ids taken in advance, for new redemptions and new uses of public codes and automatic offers.
    pub ids: std::vec::IntoIter<u64>,
    /// The redemptions that must be written back.
    pub changed: HashSet<Reference>,
    pub changed_coupons: BTreeSet<CouponId>,
    /// The redemptions that this batch has confirmed.
    pub confirmed: Vec<Reference>,
    /// The webhook payload of each refund that this batch has made.
    pub refunded: Vec<RefundItem>,
    /// The changes to the dashboard's daily sums.
    pub counts: UseCounts,
}

impl Batch {
    /// Returns a copy of a redemption to change, which [`Self::update_redemption`] puts back.
    pub fn redemption(&self, reference: &Reference) -> Result<Redemption> {
        Ok(self.working_set.redemptions.get(reference).ok_or(Code::NotFound)?.clone())
    }

    /// Puts a new or changed redemption in the working set, marks it to be written, and adjusts the
    /// budgets and the daily sums.
    pub fn update_redemption(&mut self, mut redemption: Redemption) {
        redemption.updated_at = self.working_set.now;
        self.changed.insert(redemption.reference.clone());
        let WorkingSet { shop, coupons, redemptions, budgets, .. } = &mut self.working_set;
        self.counts.count(shop, &redemption, coupons, 1);
        budgets.count(&redemption, coupons, 1);
        if let Some(before) = redemptions.insert(redemption.reference.clone(), redemption) {
            self.counts.count(shop, &before, coupons, -1);
            budgets.count(&before, coupons, -1);
        }
    }

    /// Writes everything that the batch has changed. The caller then commits.
    pub async fn write(&mut self, tx: &mut Tx) -> Result<()> {
        // Queuing webhooks reads MySQL, so it comes first. The deferred writes can then all be sent
        // with the commit.
        if self.working_set.has_webhooks {
            self.announce(tx).await?;
        }
        let WorkingSet { shop, coupons, redemptions, issuing, mailbox_uses, budgets, now, .. } =
            &mut self.working_set;
        let confirmed: Vec<_> =
            self.confirmed.iter().map(|reference| &redemptions[reference]).collect();
        let mut low = Vec::new();
        for (id, issuing) in issuing.iter() {
            if let Some(budget) = issuing.template.spec.budget
                && budgets.needs_warning(*id, budget)
            {
                low.push((*id, budget));
            }
        }
        low_budget::tell_owners(tx, shop.id, low).await?;
        std::mem::take(budgets).write(tx, &self.lock);
        for issuing in std::mem::take(issuing).into_values() {
            issuing.write(tx)?;
        }
        let changed: Vec<_> = self.changed_coupons.iter().map(|id| &coupons[id]).collect();
        coupons::save_states(tx, &self.lock, &changed, *now);
        let saved: Vec<_> = self.changed.iter().map(|reference| &redemptions[reference]).collect();
        store::save(tx, &self.lock, &saved, *now);
        uses::insert(tx, &self.lock, &confirmed);
        mailbox_uses.write(tx, &self.lock);
        std::mem::take(&mut self.counts).write(tx, shop.id);
        Ok(())
    }

    async fn announce(&self, tx: &mut Tx) -> Result<()> {
        let WorkingSet { shop, redemptions, .. } = &self.working_set;
        let to_item = |reference: &_| json!(payloads::Redemption::of(&redemptions[reference]));
        webhooks::announce(tx, shop.id, Topic::RedemptionConfirmed, &self.confirmed, to_item)
            .await?;
        webhooks::announce(tx, shop.id, Topic::RedemptionRefunded, &self.refunded, |it| json!(it))
            .await
    }
}
