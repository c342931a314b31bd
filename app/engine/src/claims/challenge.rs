//! The proof of work that a drop or a sale may ask for before it gives a ticket.
//!
//! A challenge holds the ticket that it will earn. So sending a solution twice gives the same ticket
//! twice, which wins at most once.

use dibs_domain::{
    id::{AccountId, StockId},
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Result, seal::Seal};
use jiff::Timestamp;
use serde::Deserialize;
use utoipa::ToSchema;

use super::ticket::Ticket;
pub use crate::puzzle::Challenge;
use crate::{puzzle, stock::TicketId};

/// Both fields, where the drop or sale asks for proof of work.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    pub challenge: Option<String>,
    pub number: Option<u32>,
}

/// What a challenge encrypts: the account, the claimable, the ticket's id and the padded number.
type Sealed = (AccountId, StockId, TicketId, u32);

impl Challenge {
    /// Makes a challenge whose solution earns `ticket`.
    pub(super) fn new(seal: &Seal, claimable: StockId, ticket: Ticket) -> Self {
        Self::sealing::<Sealed>(seal, |padded| (ticket.account, claimable, ticket.id, padded))
    }
}

impl Solution {
    /// Checks the solution, and returns the ticket that it earns. `expected` is the account and the
    /// claimable that the challenge must have been made for.
    pub(super) fn ticket(
        &self,
        seal: &Seal,
        expected: (AccountId, StockId),
        now: Timestamp,
    ) -> Result<Ticket, Refusal> {
        let offered = self
            .challenge
            .as_deref()
            .zip(self.number)
            .ok_or(Code::Forbidden.because(Reason::ProofNeeded))?;
        let solved = puzzle::solved(seal, offered, |sealed: &Sealed| sealed.3)
            .filter(|(account, claimable, ..)| (*account, *claimable) == expected);
        let ticket = solved.map(|(account, _, id, _)| Ticket { account, id });
        ticket
            .filter(|ticket| !ticket.is_expired(now))
            .ok_or(Code::BadTicket.because(Reason::ProofWrong))
    }
}
