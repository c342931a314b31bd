//! A batch of coupons being issued under their template's lock.

use std::{borrow::Borrow, ops::Deref};

use dibs_domain::{
    claim::{self, HolderCounts, Stock},
    code::CouponCode,
    coupon::{Channel, Coupon, Status},
    holder::Holder,
    id::CouponId,
    refusal::Code,
};

use super::{holdings::Holdings, state::IssueState};
use crate::{
    coupons::{
        own_codes::store::issues::NextCodes,
        store::{NewCoupon, Source},
    },
    stock::StockLock,
};

/// A locked template, and the coupons that have been issued from it in memory so far.
pub struct Issuing {
    state: IssueState,
    pub(super) lock: StockLock,
    /// The stock as it was read. If it is unchanged and nothing was issued, the row is not written.
    pub(super) stock_before: Stock,
    pub(super) issued: Vec<NewCoupon>,
    /// The own codes that the next coupons get, if the template has any.
    pub(super) own_codes: NextCodes,
}

impl Issuing {
    pub(super) fn new(lock: StockLock, state: IssueState) -> Self {
        let (stock_before, own_codes) = (state.holdings.stock, NextCodes::new());
        Self { stock_before, state, lock, issued: Vec::new(), own_codes }
    }

    /// Replaces the holdings. They must have been read under the lock, before anything was issued.
    pub fn set_holdings(&mut self, holdings: Holdings) {
        self.state.holdings = holdings;
    }

    /// Assumes that these accounts, which are not linked, have never had a coupon of this template,
    /// and returns true, if a wrong assumption would make the insert break a unique key. It returns
    /// false if an account may hold one under its address or number, which that key would miss.
    pub fn assume_first_coupons(&mut self, holders: &[Holder]) -> bool {
        let Holdings { stock, per_person, is_addressed, .. } = self.holdings;
        if !is_addressed {
            self.state.holdings = Holdings::new(stock, per_person, holders);
        }
        !is_addressed
    }

    /// Issues one coupon in memory, if the stock and the per-person limit allow. `holder` is `None`
    /// for a coupon that belongs to nobody. Otherwise it must be one whose holdings were read or
    /// assumed, or this panics. So does issuing more own codes than the lock was taken for.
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
        let (own_number, own_code) = self.own_codes.pop_front().unzip();
        assert_eq!(
            own_code.is_some(),
            self.template.spec.own_codes.is_some(),
            "too few codes were read"
        );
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
            code: self.code_key.as_ref().map_or_else(CouponCode::random, |key| key.code_of(id)),
            own_code,
            holder: holder.cloned(),
            wallet: person.and_then(|person| person.account()).filter(|_| !is_public_use),
            state: Status::Unused,
            redemption: None,
            held_until: None,
            source: source.into(),
            issued_at: self.now,
            valid_from,
            expires_at,
            updated_at: None,
        };
        self.issued.push(NewCoupon { coupon: coupon.clone(), ordinal, source, own_number });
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
