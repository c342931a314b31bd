//! Staff roles, API key scopes, and the permissions that they grant.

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

/// A level of permission in a shop. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    Till,
    /// Allows what an online shop's checkout does for an order.
    Checkout,
    /// Allows managing all that the shop sells and gives, its branches and its cashiers.
    Manage,
    /// Allows managing API keys and webhooks.
    Integrate,
    /// Allows appointing and removing managers and other owners.
    Own,
}

impl Role {
    pub fn permission(self) -> Permission {
        match self {
            Self::Cashier => Permission::Till,
            Self::Manager => Permission::Manage,
            Self::Owner => Permission::Own,
        }
    }

    /// Returns the permission needed to invite or remove somebody in this role.
    pub fn appointed_by(self) -> Permission {
        if self == Self::Cashier { Permission::Manage } else { Permission::Own }
    }
}

impl Scope {
    pub fn permission(self) -> Permission {
        if self == Self::Full { Permission::Integrate } else { Permission::Checkout }
    }
}
