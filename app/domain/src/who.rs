//! Who may take part in a drop or a sale.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::draw::Allocation;

/// The least that a shopper must prove.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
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
pub enum Who {
    /// Nothing. A stranger's first tap makes a guest account.
    Anyone,
    /// Any account but a guest's.
    #[default]
    Account,
    /// A verified email address.
    Email,
    /// A verified phone number.
    Phone,
    /// A verified address or number, or the shop's own customer id, that is on a member list.
    Members,
}

impl Who {
    /// True for a draw that asks for a verified email address whatever its merchant chose, since it
    /// has no other way to know its winners.
    pub fn implies_verified_only(self, allocation: Allocation) -> bool {
        allocation == Allocation::Draw && !matches!(self, Self::Phone | Self::Members)
    }
}
