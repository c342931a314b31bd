//! Proof of work: find the number whose SHA-256, after a salt, is the digest.
//!
//! A challenge is the ticket that it will earn, sealed together with that number. So nothing is
//! stored, and showing a solution twice gives the same ticket twice, which wins at most once.

use dibs_domain::{
    id::{AccountId, StockId},
    refusal::{Code, Reason, Refusal},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::ticket::Ticket;
use crate::{mechanisms::seal::Seal, owners::coupons::TicketId};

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

type Sealed = (AccountId, StockId, TicketId, u32);

impl Challenge {
    pub(super) fn new(seal: &Seal, claimable: StockId, ticket: Ticket) -> Self {
        let (salt, number) =
            (hex::encode(rand::random::<[u8; 16]>()), rand::random_range(0..LIMIT));
        // The padding keeps the number's length from showing in the challenge's.
        let sealed: Sealed = (ticket.account, claimable, ticket.id, LIMIT * 2 + number);
        Self {
            challenge: seal.close_json(&sealed),
            digest: hex::encode(Sha256::digest(format!("{salt}{number}"))),
            salt,
            limit: LIMIT,
        }
    }
}

impl Solution {
    pub(super) fn ticket(
        &self,
        seal: &Seal,
        asked: (AccountId, StockId),
        now: Timestamp,
    ) -> Result<Ticket, Refusal> {
        let (challenge, number) = self
            .challenge
            .as_ref()
            .zip(self.number)
            .ok_or(Code::Forbidden.because(Reason::ProofNeeded))?;
        let solved =
            seal.open_json(challenge).filter(|(account, claimable, _, padded): &Sealed| {
                (*account, *claimable) == asked && padded - LIMIT * 2 == number
            });
        let ticket = solved.map(|(account, _, id, _)| Ticket { account, id });
        ticket
            .filter(|ticket| !ticket.is_expired(now))
            .ok_or(Code::BadTicket.because(Reason::ProofWrong))
    }
}
