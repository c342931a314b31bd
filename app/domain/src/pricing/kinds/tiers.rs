//! Tiers, of which the highest that is reached counts as an amount or a percentage.

use crate::discount::Tier;

pub fn reached(tiers: &[Tier], spent: i64) -> Option<Tier> {
    tiers.iter().rfind(|tier| tier.min_spend <= spent).copied()
}
