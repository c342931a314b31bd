//! A batch of coupons being issued under their template's lock.

use std::{borrow::Borrow, collections::HashSet, ops::Deref};

use dibs_domain::{
    claim::{self, HolderCounts, Stock},
    code::CouponCode,
    coupon::{Channel, Coupon, Status},
    holder::Holder,
    id::{AccountId, CouponId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Result,
    db::{Columns, Tx},
    unless_damaged,
};

use super::{holdings::Holdings, query::ExtraLookup, state::IssueState};
use crate::{
    coupons::store::{NewCoupon, Source, spending::CheckoutLock},
    identity::links,
    stock::{self, StockLock},
};

/// A locked template, and the coupons that have been issued from it in memory so far.
pub struct Issuing {
    state: IssueState,
    pub(super) lock: StockLock,
    /// The stock as it was read. If it is unchanged and nothing was issued, the row is not written.
    pub(super) stock_before: Stock,
    pub(super) issued: Vec<NewCoupon>,
}

impl Issuing {
    /// Locks the template's stock row, then reads the template and what `holders` have of it. The
    /// reads are later statements than the lock, so they see whatever its last holder committed.
    pub async fn lock(
        tx: &mut Tx,
        id: TemplateId,
        holders: &[Holder],
        extra: ExtraLookup<'_>,
    ) -> Result<Self> {
        let lock = stock::lock_deferred(tx, id);
        Ok(Self::new(lock, IssueState::read(tx, id, holders, extra).await?))
    }

    /// Locks a template as [`Self::lock`] does, but only finds which of the `accounts` are linked. It
    /// looks up no holders, so call [`Self::set_holdings`] or [`Self::assume_first_coupons`] before
    /// issuing to one.
    pub async fn lock_for_accounts(
        tx: &mut Tx,
        id: TemplateId,
        accounts: &[AccountId],
    ) -> Result<(Self, HashSet<AccountId>)> {
        let lock = stock::lock_deferred(tx, id);
        let rows = IssueState::select(&[id]).followed_by(links::select(accounts)).fetch(tx).await?;
        Ok((Self::new(lock, IssueState::find_in(&rows)?), links::found_in(&rows)?))
    }

    /// Does as [`Self::lock_for_accounts`] for those of the templates that nobody else has locked,
    /// and never waits.
    pub async fn lock_skip_locked(
        tx: &mut Tx,
        ids: &[TemplateId],
        accounts: &[AccountId],
    ) -> Result<(Vec<Self>, HashSet<AccountId>)> {
        let read = IssueState::select(ids).followed_by(links::select(accounts));
        let (mut locks, rows) = stock::lock_skip_locked(tx, ids, read).await?;
        let mut locked = Vec::new();
        for row in &rows {
            let id = row.number("id")?;
            if row.text("kind")? == "template"
                && let Some(lock) = locks.remove(&TemplateId(id))
                && let Some(state) = unless_damaged(id, IssueState::from_row(row))?
            {
                locked.push(Self::new(lock, state));
            }
        }
        Ok((locked, links::found_in(&rows)?))
    }

    /// Locks automatic offers whose `states` were read under the shop's checkout lock. They need not
    /// be read again, since nothing changes such an offer or its stock without that lock.
    pub fn lock_automatic(
        tx: &mut Tx,
        checkout: &CheckoutLock,
        states: Vec<IssueState>,
    ) -> Vec<Self> {
        checkout.held_by(tx);
        let ids = Vec::from_iter(states.iter().map(|state| state.template.id));
        let locks = stock::lock_all_deferred(tx, &ids);
        locks.into_iter().zip(states).map(|(lock, state)| Self::new(lock, state)).collect()
    }

    fn new(lock: StockLock, state: IssueState) -> Self {
        Self { stock_before: state.holdings.stock, state, lock, issued: Vec::new() }
    }

    /// Replaces the holdings. They must have been read under the lock, before anything was issued.
    pub fn set_holdings(&mut self, holdings: Holdings) {
        self.state.holdings = holdings;
    }

    /// Assumes that these accounts, which are not linked, have never had a coupon of this template,
    /// and returns true, if a wrong assumption would make the insert break a unique key. Otherwise
    /// it returns false: the key is no guard if a second coupon is allowed, or if an account may hold
    /// one under its address or number.
    pub fn assume_first_coupons(&mut self, holders: &[Holder]) -> bool {
        let is_safe = !self.is_addressed && self.holdings.per_person == 1;
        if is_safe {
            self.state.holdings = Holdings::new(self.holdings.stock, 1, holders);
        }
        is_safe
    }

    /// Issues one coupon in memory, if the stock and the per-person limit allow. `holder` is `None`
    /// for a coupon that belongs to nobody. Otherwise it must be one whose holdings were read or
    /// assumed, or this panics.
    pub fn issue(
        &mut self,
        id: CouponId,
        holder: Option<&Holder>,
        source: Source,
    ) -> Result<Coupon, Code> {
        // The limit counts by person. Ordinals count by the holder that is stored, since the unique
        // key is on that.
        let person = holder.map(|holder| self.person(holder).clone());
        let counts = person.as_ref().map(|person| *self.counts_mut(person)).unwrap_or_default();
        claim::allows(self.state.holdings.stock, counts, self.state.holdings.per_person)?;
        self.state.holdings.stock.issued += 1;
        let mut ordinal = 0;
        if let Some(holder) = holder {
            ordinal = self.counts_mut(holder).last_ordinal + 1;
            let one = HolderCounts { held: 1, last_ordinal: ordinal, has_one_from_this_list: true };
            self.state.holdings.count(holder, None, one, 1);
        }
        let is_public_use = Channel::from(source).is_public();
        let (valid_from, expires_at) = self.template.spec.validity.span(self.now, &self.zone);
        let coupon = Coupon {
            id,
            template: self.template.id,
            code: CouponCode::random(),
            holder: holder.cloned(),
            wallet: person.and_then(|person| person.account()).filter(|_| !is_public_use),
            state: Status::Unused,
            redemption: None,
            held_until: None,
            source: source.into(),
            issued_at: self.now,
            valid_from,
            expires_at,
        };
        self.issued.push(NewCoupon { coupon: coupon.clone(), ordinal, source });
        Ok(coupon)
    }

    /// Gives back the stock and the allowance that a coupon used, when the caller is revoking it.
    pub fn take_back(&mut self, coupon: &Coupon) {
        self.state.holdings.stock.issued -= 1;
        if let Some(person) = coupon.holder.as_ref().map(|holder| self.person(holder).clone()) {
            let counts = self.counts_mut(&person);
            counts.held = counts.held.saturating_sub(1);
        }
    }

    fn counts_mut(&mut self, holder: &Holder) -> &mut HolderCounts {
        self.state.holdings.holder_counts.get_mut(holder).expect("the holder's counts were read")
    }
}

impl Deref for Issuing {
    type Target = IssueState;

    fn deref(&self) -> &IssueState {
        &self.state
    }
}

impl Borrow<IssueState> for Issuing {
    fn borrow(&self) -> &IssueState {
        &self.state
    }
}
