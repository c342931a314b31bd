//! The rule that decides a claim, from a template's stock and its per-person limit.

use serde::{Deserialize, Serialize};

use crate::refusal::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stock {
    pub total: u32,
    pub issued: u32,
}

impl Stock {
    pub fn remaining(self) -> u32 {
        self.total.saturating_sub(self.issued)
    }
}

/// Counts the coupons of one template that one holder has received.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HolderCounts {
    /// The number of the holder's coupons that count against the per-person limit.
    pub held: u32,
    /// The highest ordinal among the holder's coupons, which are numbered for a unique key. Revoked
    /// coupons keep their ordinals, so this can be above `held`.
    pub last_ordinal: u32,
    /// True if the distribution being delivered has already given the holder a coupon.
    pub has_one_from_this_list: bool,
}

/// Checks that the holder may have one more coupon. Someone at their limit is told so even when the
/// stock is gone, since a restock would not help them.
pub fn allows(stock: Stock, counts: HolderCounts, per_person: u32) -> Result<(), Code> {
    if counts.held >= per_person {
        Err(Code::LimitReached)
    } else if stock.remaining() == 0 {
        Err(Code::SoldOut)
    } else {
        Ok(())
    }
}
