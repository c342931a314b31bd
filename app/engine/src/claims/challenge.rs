//! Proof of work: the shopper must find the number that, appended to a salt, has a given SHA-256.
//!
//! A challenge is the ticket that it will earn, encrypted together with that number. So nothing is
//! stored, and sending a solution twice gives the same ticket twice, which wins at most once.

use dibs_domain::{
    id::{AccountId, StockId},
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Result, seal::Seal};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::ticket::Ticket;
use crate::stock::TicketId;

/// The number is below this, so finding it takes half as many hashes on average.
const LIMIT: u32 = 500_000;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Challenge {
    /// To send back with the number.
    pub challenge: String,
    pub salt: String,
    /// The SHA-256, in hex, of the salt followed by the number in decimal.
    pub digest: String,
    /// The number is below this.
    pub limit: u32,
}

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
        let (salt, number) =
            (hex::encode(rand::random::<[u8; 16]>()), rand::random_range(0..LIMIT));
        // Adding `LIMIT * 2` gives every number seven digits, so the challenge's length reveals
        // nothing.
        let sealed: Sealed = (ticket.account, claimable, ticket.id, LIMIT * 2 + number);
        Self {
            challenge: seal.seal_json(&sealed),
            digest: hex::encode(Sha256::digest(format!("{salt}{number}"))),
            salt,
            limit: LIMIT,
        }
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
        let (challenge, number) = self
            .challenge
            .as_ref()
            .zip(self.number)
            .ok_or(Code::Forbidden.because(Reason::ProofNeeded))?;
        let solved =
            seal.open_json(challenge).filter(|(account, claimable, _, padded): &Sealed| {
                (*account, *claimable) == expected && padded - LIMIT * 2 == number
            });
        let ticket = solved.map(|(account, _, id, _)| Ticket { account, id });
        ticket
            .filter(|ticket| !ticket.is_expired(now))
            .ok_or(Code::BadTicket.because(Reason::ProofWrong))
    }
}
