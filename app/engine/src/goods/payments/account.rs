//! A shop's account with its payment provider, and the seal on its secrets.

use dibs_domain::id::ShopId;
use dibs_infra::{payments::Credentials, seal::Seal, secret::Secret};
use jiff::Timestamp;

/// The key's name in forms and in the API.
pub const KEY_FIELD: &str = "stripe_secret_key";
const PURPOSE: &str = "payment credentials";

pub struct Account {
    pub shop: ShopId,
    /// The provider's id for it.
    pub id: String,
    pub is_test: bool,
    pub sealed: String,
    /// True if the key must be entered again.
    pub is_key_refused: bool,
    /// Its refunds and disputes have been read up to this time.
    pub caught_up_at: Timestamp,
}

impl Account {
    /// Returns its secrets, unless they were sealed under another secret.
    pub fn credentials(&self, secret: &Secret) -> Option<Credentials> {
        Seal::new(secret, PURPOSE).open_json(&self.sealed)
    }

    /// True if this is the account and the mode that are named. Test mode has records of its own.
    pub fn is(&self, id: &str, is_test: bool) -> bool {
        self.id == id && self.is_test == is_test
    }
}

pub fn seal(secret: &Secret, credentials: &Credentials) -> String {
    Seal::new(secret, PURPOSE).seal_json(credentials)
}
