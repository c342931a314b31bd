//! Tickets: AES-256-GCM over the account, the drop, the drop's code, a ticket id and an expiry.

use dibs_domain::id::AccountId;
use jiff::{SignedDuration, Timestamp};

use crate::{
    mechanisms::seal::Seal,
    owners::{coupons::TicketId, templates::Published},
};

const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Copy, Debug)]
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

    pub fn seal(&self, seal: &Seal, drop: &Published) -> String {
        seal.close(&[&binding(self.account, drop)[..], &self.id].concat())
    }

    /// `None` unless it was sealed here, for this account and this drop.
    pub fn open(seal: &Seal, text: &str, account: AccountId, drop: &Published) -> Option<Self> {
        let id = seal.open(text)?.strip_prefix(&binding(account, drop)[..])?.try_into().ok()?;
        Some(Self { account, id })
    }
}

fn binding(account: AccountId, drop: &Published) -> Vec<u8> {
    [&account.0.to_be_bytes()[..], &drop.template.id.0.to_be_bytes(), &drop.drop_code].concat()
}
