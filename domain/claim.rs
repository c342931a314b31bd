//! What a claim on a template's stock deserves.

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

/// What one holder has had of one template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Coupons that count against the limit.
    pub held: u32,
    /// Revoked coupons keep their ordinals, so this can be above `held`.
    pub last_ordinal: u32,
}

/// Whether the holder may have one more. Someone at their limit is told so even when the stock is
/// gone, since a restock would not help them.
pub fn allows(stock: Stock, standing: Standing, per_person: u32) -> Result<(), Code> {
    if standing.held >= per_person {
        Err(Code::LimitReached)
    } else if stock.remaining() == 0 {
        Err(Code::SoldOut)
    } else {
        Ok(())
    }
}

/// Takes one unit for the holder and returns its ordinal, or changes nothing.
pub fn take(stock: &mut Stock, standing: &mut Standing, per_person: u32) -> Result<u32, Code> {
    allows(*stock, *standing, per_person)?;
    stock.issued += 1;
    standing.held += 1;
    standing.last_ordinal += 1;
    Ok(standing.last_ordinal)
}
