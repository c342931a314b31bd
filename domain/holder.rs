//! Whom a coupon belongs to, and who does a thing.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::id::AccountId;

/// Per-person limits count by holder. A coupon that belongs to nobody has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Holder {
    Account(AccountId),
    Email(String),
    Phone(String),
    /// The shop's own id for a customer.
    Customer(String),
}

impl Holder {
    pub fn account(&self) -> Option<AccountId> {
        if let Self::Account(id) = self { Some(*id) } else { None }
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Account(id) => write!(formatter, "account:{id}"),
            Self::Email(address) => write!(formatter, "email:{address}"),
            Self::Phone(number) => write!(formatter, "phone:{number}"),
            Self::Customer(id) => write!(formatter, "customer:{id}"),
        }
    }
}

/// Reads back the stored form, which `Display` writes.
impl TryFrom<String> for Holder {
    type Error = &'static str;

    fn try_from(stored: String) -> Result<Self, Self::Error> {
        match stored.split_once(':') {
            Some(("account", id)) => id.parse().map(Self::Account).map_err(|_| "bad account id"),
            Some(("email", address)) => Ok(Self::Email(address.to_owned())),
            Some(("phone", number)) => Ok(Self::Phone(number.to_owned())),
            Some(("customer", id)) => Ok(Self::Customer(id.to_owned())),
            _ => Err("unknown kind of holder"),
        }
    }
}

impl From<Holder> for String {
    fn from(holder: Holder) -> Self {
        holder.to_string()
    }
}

/// On whose authority the engine acts. It is checked there and written to the activity log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Account(AccountId),
    /// Dibs itself, at the word of whoever runs the binary. It may do anything.
    System,
}

impl Actor {
    pub fn account(self) -> Option<AccountId> {
        if let Self::Account(id) = self { Some(id) } else { None }
    }
}
