//! Tickets: AES-256-GCM over the account, the drop, the drop's code, a ticket id and an expiry.

use aes_gcm::{
    Aes256Gcm,
    aead::{Aead, KeyInit},
};
use anyhow::anyhow;
use base64::{Engine as _, prelude::BASE64_URL_SAFE_NO_PAD};
use dibs_domain::id::AccountId;
use jiff::{SignedDuration, Timestamp};

use crate::{
    Result, Secret,
    owners::{coupons::TicketId, templates::Published},
};

const LIFETIME: SignedDuration = SignedDuration::from_mins(10);
const NONCE_BYTES: usize = 12;
/// The nonce, 48 sealed bytes and the tag, in base64.
const SEALED_CHARS: usize = 102;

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
}

pub struct Sealer(Aes256Gcm);

impl Sealer {
    pub fn new(secret: &Secret) -> Self {
        Self(Aes256Gcm::new(&secret.key::<32>("tickets").into()))
    }

    pub fn seal(&self, ticket: &Ticket, drop: &Published) -> Result<String> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let clear = [&binding(ticket.account, drop)[..], &ticket.id].concat();
        let sealed = self.0.encrypt(&nonce.into(), &clear[..]).map_err(|_| anyhow!("sealing failed"))?;
        Ok(BASE64_URL_SAFE_NO_PAD.encode([&nonce[..], &sealed].concat()))
    }

    /// `None` unless it was sealed here, for this account and this drop.
    pub fn open(&self, text: &str, account: AccountId, drop: &Published) -> Option<Ticket> {
        let text = Some(text).filter(|text| text.len() == SEALED_CHARS)?;
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        let clear = self.0.decrypt(&(*nonce).into(), sealed).ok()?;
        let id = clear.strip_prefix(&binding(account, drop)[..])?.try_into().ok()?;
        Some(Ticket { account, id })
    }
}

fn binding(account: AccountId, drop: &Published) -> Vec<u8> {
    [&account.0.to_be_bytes()[..], &drop.template.id.0.to_be_bytes(), &drop.drop_code].concat()
}
