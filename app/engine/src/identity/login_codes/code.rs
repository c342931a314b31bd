//! A stored code, and what the installation's secret derives from it.

use dibs_domain::{contact::Contact, id::AccountId};
use dibs_infra::secret::Secret;
use jiff::{SignedDuration, Timestamp};

use super::id::{CodeId, DIGITS, Key};
use crate::identity::sessions::SessionId;

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(10);
/// How long a code counts towards the limits. Its last wrong try is a day old by then.
pub const COUNTED_FOR: SignedDuration = SignedDuration::from_mins(24 * 60 + 10);
pub const MAX_WRONG_TRIES: u32 = 5;

/// A row of `login_codes`.
#[derive(Clone)]
pub struct LoginCode {
    pub id: u64,
    pub to: Contact,
    pub seed: Key,
    pub origin: Origin,
    pub created_at: Timestamp,
    /// How many times the same digits were queued for sending.
    pub sends: u32,
    pub sent_at: Timestamp,
    pub wrong_tries: u32,
    pub used_at: Option<Timestamp>,
    /// The form's part of the id with which it was used.
    pub form: Option<Key>,
    /// The session that it opened.
    pub session: Option<SessionId>,
    /// That session's account, until the session ends.
    pub account: Option<AccountId>,
}

/// The keyed hashes by which the limits on sending count a code.
#[derive(Clone, Copy)]
pub struct Origin {
    pub mailbox: Key,
    /// This is `None` when limits by IP address are off.
    pub network: Option<Key>,
    /// This is `None` for a program's request.
    pub browser: Option<Key>,
}

impl LoginCode {
    pub fn new(id: u64, to: Contact, origin: Origin, now: Timestamp) -> Self {
        Self {
            id,
            to,
            seed: rand::random(),
            origin,
            created_at: now,
            sends: 0,
            sent_at: now,
            wrong_tries: 0,
            used_at: None,
            form: None,
            session: None,
            account: None,
        }
    }

    pub fn time_left(&self, now: Timestamp) -> SignedDuration {
        (self.created_at + LIFETIME).duration_since(now)
    }

    /// True unless it has expired, been used, or had all its wrong tries.
    pub fn is_live(&self, now: Timestamp) -> bool {
        self.used_at.is_none()
            && self.wrong_tries < MAX_WRONG_TRIES
            && self.time_left(now).is_positive()
    }

    /// Returns the id that its caller is given.
    pub fn public_id(&self, secret: &Secret) -> CodeId {
        let token = secret.key(&format!("login code token {}", hex::encode(self.seed)));
        CodeId { row: self.id, token, form: None }
    }
}

/// Derives a code's digits from its seed. So MySQL alone reveals no code, and the secret alone
/// foretells none.
pub fn digits(secret: &Secret, seed: &[u8]) -> String {
    let key = secret.key::<8>(&format!("login code digits {}", hex::encode(seed)));
    format!("{:01$}", u64::from_be_bytes(key) % 10_u64.pow(DIGITS as u32), DIGITS)
}

/// Rounds a wait up to whole minutes, and to one at least.
pub fn in_minutes(wait: SignedDuration) -> i64 {
    ((wait.as_secs() + 59) / 60).max(1)
}

/// Rounds a wait up to whole hours, and to one at least.
pub fn in_hours(wait: SignedDuration) -> i64 {
    (in_minutes(wait) + 59) / 60
}
