//! The arithmetic of each kind of discount. Each `apply` takes its discount off a balance, and
//! returns the amount.

pub mod amount;
pub mod buy_get;
pub mod every;
pub mod free_item;
pub mod percent;
pub mod tiers;
pub mod unit_price;

use crate::discount::Tier;

/// How far a cart goes with a discount that depends on it, which explains the amount to a cashier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    /// The number of whole spends, for `every`.
    Times(i64),
    Tier(Tier),
    /// The number of units that `buy_get` or `price` makes cheaper.
    Units(i64),
}
