//! A claim and its possible outcomes.

use super::ticket::Ticket;
use crate::stock::{Availability, TicketId};
use dibs_domain::{holder::Holder, refusal::Code};
use dibs_infra::Result;
use dibs_infra::db::Invalidation;

/// The answer to a claim that succeeded.
#[derive(Clone, Debug)]
pub struct Win<P> {
    /// The coupon, the order or the entry in a draw.
    pub prize: P,
    /// True if the ticket had already won this prize, and nothing new was made.
    pub is_repeat: bool,
}

/// One attempt to grab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub ticket: Ticket,
    /// The number of units asked for. It is always 1 for a drop.
    pub quantity: u32,
}

/// One attempt by a shop to grab for a customer.
pub struct ShopClaim {
    /// It stands for the shop's reference.
    pub ticket: TicketId,
    pub holder: Holder,
}

/// The decision on one claim.
pub enum Verdict<P> {
    Won(P),
    /// The ticket had already won the prize with this id.
    WonBefore(u64),
    Refused(Code),
    ShopSuspended,
}

/// The result of deciding some claims under the lock.
pub struct Decisions<P> {
    /// One verdict for each claim, in the claims' order.
    pub verdicts: Vec<Verdict<P>>,
    /// What is still available after these wins.
    pub availability: Availability,
    /// The commit's cache invalidation, which must be done before a winner is told.
    pub invalidation: Invalidation,
}

impl Claim {
    /// Checks the claim against the stock and its shopper's allowance.
    pub fn check(&self, availability: &Availability) -> Result<(), Code> {
        availability.check(self.ticket.account, self.quantity)
    }

    /// Updates `availability` after the claim has won the prize with this id.
    pub fn record_win(&self, availability: &mut Availability, prize: u64) {
        availability.take(self.ticket.account, self.quantity, self.ticket.id, prize);
    }
}
