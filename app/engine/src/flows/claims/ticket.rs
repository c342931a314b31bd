//! Tickets: AES-256-GCM over the account, the claimable, its random code, a ticket id and an expiry.

use dibs_domain::id::{AccountId, StockId};
use jiff::{SignedDuration, Timestamp};

use crate::{mechanisms::seal::Seal, owners::coupons::TicketId};

const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub account: AccountId,
    /// The expiry in Unix seconds, then 96 random bits. Leading with a time keeps the inserts into
    /// the tickets' unique index close together.
    pub id: TicketId,
}

impl Ticket {
    pub fn new(account: AccountId, now: Timestamp) -> Self {
        let mut id: TicketId = rand::random();
        id[..4].copy_from_slice(&((now + LIFETIME).as_second() as u32).to_be_bytes());
        Self { account, id }
    }

    pub fn is_expired(&self, now: Timestamp) -> bool {
        let [a, b, c, d, ..] = self.id;
        now.as_second() >= i64::from(u32::from_be_bytes([a, b, c, d]))
    }

    pub fn seal(&self, seal: &Seal, claimable: StockId, code: [u8; 16]) -> String {
        seal.close(&[&binding(self.account, claimable, code)[..], &self.id].concat())
    }

    /// `None` unless it was sealed here, for this account and this claimable.
    pub fn open(
        seal: &Seal,
        text: &str,
        account: AccountId,
        claimable: StockId,
        code: [u8; 16],
    ) -> Option<Self> {
        let id = seal
            .open(text)?
            .strip_prefix(&binding(account, claimable, code)[..])?
            .try_into()
            .ok()?;
        Some(Self { account, id })
    }
}

fn binding(account: AccountId, claimable: StockId, code: [u8; 16]) -> Vec<u8> {
    [&account.0.to_be_bytes()[..], &claimable.0.to_be_bytes(), &code].concat()
}
