//! Chooses the automatic offers that pricing may pick from, and tells it what is left of each budget.

use std::borrow::Borrow;

use dibs_domain::{
    cart::{Cart, Line},
    code::CouponCode,
    pricing::Candidate,
    redemption::Redemption,
    refusal::{Code, Reason, Refusal},
    template::Template,
};

use super::{command::Attempt, working_set::WorkingSet};
use crate::coupons::issuing::IssueState;

impl<P: Borrow<IssueState>> WorkingSet<P> {
    /// Returns the automatic offers that the cart may have now, at its branch and for its holder. A
    /// till's cart has no real SKUs, so it gets none.
    pub fn offers_for(&self, cart: &Cart, own: Option<&Redemption>) -> Vec<Candidate<'_>> {
        let is_allowed =
            |offer: &&Template| !cart.is_at_till && self.allow_automatic(offer, cart, own).is_ok();
        let allowed = self.automatic.running().filter(is_allowed);
        allowed.map(|offer| self.candidate(None, offer, own)).collect()
    }

    /// Checks a running automatic offer's branches, stock and per-person limit.
    pub fn allow_automatic(
        &self,
        offer: &Template,
        cart: &Cart,
        own: Option<&Redemption>,
    ) -> Result<(), Refusal> {
        offer.spec.value.rules.allow_branch(cart.branch)?;
        match self.issuing.get(&offer.id) {
            Some(issuing) => self.allow_public(issuing.borrow(), cart, own),
            None if offer.spec.limit().is_some() && cart.holder.is_none() => {
                Err(Reason::NeedsHolder.at("holder"))
            }
            None => Ok(()),
        }
    }

    /// Describes a template to pricing. What the hold `own` has of its budget counts as left.
    pub fn candidate<'a>(
        &self,
        code: Option<&'a CouponCode>,
        template: &'a Template,
        own: Option<&Redemption>,
    ) -> Candidate<'a> {
        let (id, spec) = (template.id, &template.spec);
        let left = |budget: i64| {
            let held = own.and_then(|own| own.discounts().find(|(used, _)| used.template == id));
            budget - self.budgets.spent(id) + held.map_or(0, |(_, discount)| discount)
        };
        let budget_left = spec.budget.map(left);
        Candidate { code, template: id, name: &spec.name, value: &spec.value, budget_left }
    }

    /// Refuses a first attempt as `sold_out` if holds whose time is up may be keeping an automatic
    /// offer from the cart. The offer would be left out silently, and only a refusal has those holds
    /// expired and the request tried again.
    pub fn await_lapses(&self, cart: &Cart, attempt: Attempt) -> Result<(), Refusal> {
        if attempt == Attempt::Last || !self.automatic.has_due_holds || cart.is_at_till {
            return Ok(());
        }
        let subtotal: i64 = cart.lines.iter().map(Line::amount).sum();
        let is_scarce = |offer: &Template| match self.allow_automatic(offer, cart, None) {
            Err(refusal) => matches!(refusal.code, Code::SoldOut | Code::LimitReached),
            Ok(()) => self.candidate(None, offer, None).budget_left.is_some_and(|it| it < subtotal),
        };
        if self.automatic.running().any(is_scarce) { Err(Code::SoldOut.into()) } else { Ok(()) }
    }
}
