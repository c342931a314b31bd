//! What a batch of claims needs to know before it can be decided.

use std::collections::HashMap;

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::Result;

/// A batch's stock, allowances and used tickets, as MySQL showed them at one moment.
pub struct Availability {
    /// The units left in stock.
    pub remaining: u32,
    /// How many more units each of the batch's accounts may have.
    pub allowances: HashMap<AccountId, u32>,
    /// The batch's tickets that have already won, each with its prize's id.
    pub used_tickets: HashMap<TicketId, u64>,
}

impl Availability {
    /// Checks that the account may have `quantity` more units. Someone at their limit is told so
    /// even when the stock is gone, since a restock would not help them.
    pub fn check(&self, account: AccountId, quantity: u32) -> Result<(), Code> {
        match self.allowances.get(&account) {
            Some(allowance) if quantity > *allowance => Err(Code::LimitReached),
            _ if quantity > self.remaining => Err(Code::SoldOut),
            _ => Ok(()),
        }
    }

    /// Records a win: it takes the units from the stock and from the account's allowance, and marks
    /// the ticket as used. The claim must have passed [`Self::allow`].
    pub fn take(&mut self, account: AccountId, quantity: u32, ticket: TicketId, prize: u64) {
        self.remaining -= quantity;
        self.allowances.entry(account).and_modify(|left| *left -= quantity);
        self.used_tickets.insert(ticket, prize);
    }
}

/// A ticket's id, which is stored with the prize that it wins.
pub type TicketId = [u8; 16];
