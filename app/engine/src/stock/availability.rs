//! What a batch of claims needs to know before it can be decided.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::Result;

use crate::identity::people::People;

/// A batch's stock, allowances and used tickets, as MySQL showed them at one moment.
pub struct Availability {
    /// The units left in stock.
    pub remaining: u32,
    /// How many more units each of the batch's accounts may have. A guest who has joined an account
    /// has that account's.
    pub allowances: HashMap<AccountId, u32>,
    /// The batch's tickets that have already won, each with its prize's id.
    pub used_tickets: HashMap<TicketId, u64>,
    /// Says which of the accounts count against each other.
    pub people: Arc<People>,
}

impl Availability {
    /// Returns how many more units an account may have, which is none if it was not asked about.
    pub fn allowance(&self, account: AccountId) -> u32 {
        self.allowances.get(&self.people.account(account)).copied().unwrap_or(0)
    }

    /// Checks that the account may have `quantity` more units. Someone at their limit is told so
    /// even when the stock is gone, since a restock would not help them.
    pub fn check(&self, account: AccountId, quantity: u32) -> Result<(), Code> {
        match self.allowances.get(&self.people.account(account)) {
            Some(allowance) if quantity > *allowance => Err(Code::LimitReached),
            _ if quantity > self.remaining => Err(Code::SoldOut),
            _ => Ok(()),
        }
    }

    /// Records a win: it takes the units from the stock and from the allowances of the account and
    /// its siblings, and marks the ticket as used. The claim must have passed [`Self::check`].
    pub fn take(&mut self, account: AccountId, quantity: u32, ticket: TicketId, prize: u64) {
        self.remaining -= quantity;
        for limited in self.people.accounts_limited_by(account) {
            self.allowances.entry(limited).and_modify(|left| *left = left.saturating_sub(quantity));
        }
        self.used_tickets.insert(ticket, prize);
    }
}

/// A ticket's id, which is stored with the prize that it wins.
pub type TicketId = [u8; 16];
