//! Completes a working set with what its public codes and automatic offers have left: stock,
//! allowances and budgets.

use std::{borrow::Borrow, collections::BTreeMap, sync::Arc};

use dibs_domain::{
    coupon::Channel, holder::Holder, id::TemplateId, shop::Shop, template::Template,
};
use dibs_infra::{
    Result,
    db::{Conn, Tx},
};

use super::{
    command::Lookup,
    context::CheckoutContext,
    store::{Budgets, MailboxUses},
    working_set::WorkingSet,
};
use crate::coupons::{
    self, CheckoutLock,
    issuing::{AutomaticUses, IssueState, Issuing},
};

impl WorkingSet<IssueState> {
    /// Reads the working set from one snapshot, taking no lock.
    pub async fn read(
        cx: &CheckoutContext,
        shop: Arc<Shop>,
        lookups: &[Lookup<'_>],
    ) -> Result<Self> {
        let mut snapshot = cx.infra.db.snapshot().await?;
        let mut set = Self::load(cx, &mut snapshot, shop, lookups).await?;
        let holders = set.public_holders(lookups);
        for state in IssueState::read_public(&mut snapshot, set.shop.id, &holders).await? {
            set.issuing.insert(state.template.id, state);
        }
        for state in set.read_counts(&mut snapshot, lookups, false).await? {
            set.issuing.insert(state.template.id, state);
        }
        // Dropping the snapshot ends it in the background, so nobody waits for that round trip.
        Ok(set)
    }
}

impl WorkingSet<Issuing> {
    /// Reads the working set under the shop's checkout lock, and locks the stock of its public
    /// codes and automatic offers.
    pub async fn lock(
        cx: &CheckoutContext,
        tx: &mut Tx,
        shop: Arc<Shop>,
        lookups: &[Lookup<'_>],
    ) -> Result<(CheckoutLock, Self)> {
        let lock = coupons::lock_checkout(tx, shop.id);
        let mut set = Self::load(cx, tx, shop, lookups).await?;
        let holders = set.public_holders(lookups);
        for issuing in Issuing::lock_public(tx, set.shop.id, &holders).await? {
            set.issuing.insert(issuing.template.id, issuing);
        }
        let states = set.read_counts(tx, lookups, true).await?;
        for issuing in Issuing::lock_automatic(tx, &lock, states) {
            set.issuing.insert(issuing.template.id, issuing);
        }
        Ok((lock, set))
    }
}

impl<P: Borrow<IssueState>> WorkingSet<P> {
    /// Reads the uses by mailbox and the budgets, once the public codes are in `issuing`. Returns the
    /// state of each automatic offer if the caller `is_issuing`, and else of those that may refuse.
    async fn read_counts(
        &mut self,
        conn: &mut Conn,
        lookups: &[Lookup<'_>],
        is_issuing: bool,
    ) -> Result<Vec<IssueState>> {
        let (offers, holders) = self.offers_and_holders(lookups);
        if offers.is_empty() && self.issuing.is_empty() {
            return Ok(Vec::new());
        }
        let limited = self.ids_where(&offers, |it| it.spec.limit().is_some());
        let budgeted = self.ids_where(&offers, |it| it.spec.budget.is_some());
        let uses = AutomaticUses::read(conn, &self.shop, &offers, &holders, is_issuing).await?;
        // A new use is recorded by mailbox even where there is no limit, since one may be set later.
        let mailbox_uses = match is_issuing || !limited.is_empty() {
            true => MailboxUses::read(conn, &limited, &holders).await?,
            false => MailboxUses::default(),
        };
        let (by_mailbox, mut states) = (mailbox_uses.templates(), Vec::new());
        for offer in offers {
            if is_issuing || by_mailbox.contains(&offer.id) || !uses.is_open_to_all(offer.id) {
                states.push(uses.state(offer, &self.shop, self.now)?);
            }
        }
        self.mailbox_uses = mailbox_uses;
        self.budgets = Budgets::read(conn, &budgeted).await?;
        Ok(states)
    }

    /// Lists the automatic offers that the batch may take or free, and the holders whose counts are
    /// needed.
    fn offers_and_holders(&self, lookups: &[Lookup]) -> (Vec<&Template>, Vec<Holder>) {
        let mut offers: BTreeMap<_, _> = self.automatic.running().map(|it| (it.id, it)).collect();
        let mut holders = Vec::from_iter(lookups.iter().filter_map(|it| it.cart?.holder.clone()));
        for coupon in self.freeable_uses(lookups, Channel::Automatic) {
            offers.insert(coupon.template, &self.templates[&coupon.template]);
            holders.extend(coupon.holder.clone());
        }
        (offers.into_values().collect(), holders)
    }

    /// Returns the ids of those of the `offers` and of the public codes that pass a test.
    fn ids_where(&self, offers: &[&Template], test: fn(&Template) -> bool) -> Vec<TemplateId> {
        let public =
            self.issuing.values().map(|it| &<P as Borrow<IssueState>>::borrow(it).template);
        let mut ids = Vec::from_iter(public.filter(|it| test(it)).map(|it| it.id));
        ids.extend(offers.iter().filter(|it| test(it)).map(|it| it.id));
        ids
    }
}
