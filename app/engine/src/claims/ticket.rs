//! Tickets. Each is the account, the claimable, the claimable's random code, and a ticket id that
//! holds the expiry, all encrypted with AES-256-GCM.

use dibs_domain::{
    id::{AccountId, StockId},
    refusal::Code,
};
use dibs_infra::{Infra, Result, seal::Seal};
use jiff::{SignedDuration, Timestamp};

use crate::{identity::links, stock::TicketId};

const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

/// A decrypted ticket. It is stored only if it wins, and then only its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub account: AccountId,
    /// The expiry in Unix seconds, followed by 96 random bits. Starting with a time keeps the
    /// inserts into the tickets' unique index close together.
    pub id: TicketId,
}

impl Ticket {
    /// Makes a ticket that expires [`LIFETIME`] after `now`.
    pub fn new(account: AccountId, now: Timestamp) -> Self {
        let mut id: TicketId = rand::random();
        id[..4].copy_from_slice(&((now + LIFETIME).as_second() as u32).to_be_bytes());
        Self { account, id }
    }

    pub fn is_expired(&self, now: Timestamp) -> bool {
        let [a, b, c, d, ..] = self.id;
        now.as_second() >= i64::from(u32::from_be_bytes([a, b, c, d]))
    }

    /// Encrypts the ticket for the shopper. `code` is the claimable's random code.
    pub fn seal(&self, seal: &Seal, claimable: StockId, code: [u8; 16]) -> String {
        seal.seal(&[&binding(self.account, claimable, code)[..], &self.id].concat())
    }

    /// Decrypts a ticket. Returns `None` unless this site sealed it, for this claimable. The caller
    /// checks the account and the expiry.
    pub fn open(seal: &Seal, text: &str, claimable: StockId, code: [u8; 16]) -> Option<Self> {
        let opened = seal.open(text)?;
        let account = AccountId(u64::from_be_bytes(*opened.first_chunk()?));
        let id = opened.strip_prefix(&binding(account, claimable, code)[..])?.try_into().ok()?;
        Some(Self { account, id })
    }

    /// Refuses a ticket that is not `sender`'s. A guest's tickets pass to the account that it joins,
    /// so that a win whose answer was lost can be asked for again.
    pub async fn sent_by(self, infra: &Infra, sender: AccountId) -> Result<Self> {
        if self.account != sender {
            let own = async { links::with_guests(&mut *infra.db.conn().await?, sender).await };
            if !Box::pin(own).await?.contains(&self.account) {
                return Err(Code::BadTicket.into());
            }
        }
        Ok(Self { account: sender, ..self })
    }
}

/// Returns the bytes that tie a ticket to one account and one claimable.
fn binding(account: AccountId, claimable: StockId, code: [u8; 16]) -> Vec<u8> {
    [&account.0.to_be_bytes()[..], &claimable.0.to_be_bytes(), &code].concat()
}
