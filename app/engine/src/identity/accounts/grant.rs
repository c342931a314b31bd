//! The proof that someone has given the right password.

use dibs_domain::id::AccountId;
use serde::{Deserialize, Serialize};

use super::credentials::Credentials;

/// The right to open a session, good until the account's password changes. It is not enough for an
/// account that has a second factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub account: AccountId,
    pub(in crate::identity) password_version: u32,
}

impl From<&Credentials> for Grant {
    fn from(found: &Credentials) -> Self {
        Self { account: found.account, password_version: found.password_version }
    }
}
