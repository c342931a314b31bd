//! Who may do what in a shop.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumIter,
    EnumString,
    IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Cashier,
    Manager,
    Owner,
}

/// What an API key may do.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    #[default]
    Full,
    Checkout,
}

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Power {
    Till,
    /// What an online shop does for an order.
    Checkout,
    /// Everything that the shop sells and gives, its branches and its cashiers.
    Manage,
    /// API keys and webhooks.
    Integrate,
    /// Managers and other owners.
    Own,
}

impl Role {
    pub fn power(self) -> Power {
        match self {
            Self::Cashier => Power::Till,
            Self::Manager => Power::Manage,
            Self::Owner => Power::Own,
        }
    }

    /// What it takes to invite or remove somebody in this role.
    pub fn appointed_by(self) -> Power {
        if self == Self::Cashier { Power::Manage } else { Power::Own }
    }
}

impl Scope {
    pub fn power(self) -> Power {
        if self == Self::Full { Power::Integrate } else { Power::Checkout }
    }
}
