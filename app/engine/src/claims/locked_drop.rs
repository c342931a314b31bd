//! Connects claims to coupon issuing: a drop under its stock row's lock is an [`Issuing`].

use dibs_domain::{
    coupon::Coupon,
    holder::Holder,
    id::{CouponId, TemplateId},
    refusal::Code,
    template::{Phase, Template},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::{claim::Claim, claimable::LockedClaimable};
use crate::{
    coupons::{
        Source,
        issuing::{ExtraLookup, Holdings, HoldingsQuery, Issuing},
    },
    stock::{Availability, TicketId},
};

impl LockedClaimable for Issuing {
    type Prize = Coupon;

    fn now(&self) -> Timestamp {
        self.now
    }

    fn phase(&self) -> Phase {
        self.template.phase(self.now)
    }

    fn closes_at(&self) -> Option<Timestamp> {
        self.template.spec.closes_at
    }

    fn is_shop_suspended(&self) -> bool {
        self.is_shop_suspended
    }

    fn can_award(&self) -> bool {
        self.template.can_be_sent(self.now)
    }

    fn grant(&mut self, id: u64, Claim { ticket, .. }: &Claim) -> Result<Coupon, Code> {
        let source = if self.template.spec.is_draw() { Source::Draw } else { Source::Drop };
        let holder = self.holdings.people.holder_for(ticket.account);
        self.issue(CouponId(id), Some(&holder), source(ticket.id))
    }

    async fn write(self, tx: &mut Tx) -> Result<()> {
        Issuing::write(self, tx)
    }
}

/// The holders and tickets that must be looked up to decide one drop's claims.
pub struct ClaimLookup {
    template: TemplateId,
    pub holders: Vec<Holder>,
    tickets: Vec<TicketId>,
}

impl ClaimLookup {
    pub fn of(template: TemplateId, claims: &[Claim]) -> Self {
        let (holders, tickets) = claims
            .iter()
            .map(|claim| (Holder::Account(claim.ticket.account), claim.ticket.id))
            .unzip();
        Self { template, holders, tickets }
    }

    /// Borrows the look-up as a query for [`Holdings::read`].
    pub fn query(&self) -> HoldingsQuery<'_> {
        HoldingsQuery::new(self.template, &self.holders, ExtraLookup::Tickets(&self.tickets))
    }
}

/// Converts a template's holdings into the form that claims are checked against. A draw gives one
/// mailbox one prize, whatever the limit, even if it holds several entries.
pub fn availability_of(holdings: &Holdings, template: &Template) -> Availability {
    let per_person = if template.spec.is_draw() { 1 } else { holdings.per_person };
    let holder_counts = holdings.holder_counts.iter();
    Availability {
        remaining: holdings.stock.remaining(),
        allowances: holder_counts
            .filter_map(|(holder, counts)| {
                Some((holder.account()?, per_person.saturating_sub(counts.held)))
            })
            .collect(),
        used_tickets: holdings
            .used_tickets
            .iter()
            .map(|(ticket, coupon)| (*ticket, coupon.0))
            .collect(),
        people: holdings.people.clone(),
    }
}
