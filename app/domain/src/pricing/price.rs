//! A priced cart. Redemptions store it as JSON, so a field may be added, with a default, but never
//! renamed.

use serde::{Deserialize, Serialize};

use crate::{cart::Line, code::CouponCode, id::TemplateId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price {
    pub lines: Vec<PricedLine>,
    /// The codes are in the order in which they were applied.
    pub codes: Vec<PricedCode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub automatic: Vec<PricedOffer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PricedLine {
    #[serde(flatten)]
    pub line: Line,
    /// This line's share of the discounts of all the coupons and automatic offers.
    pub discount: i64,
    /// The number of units that have been refunded.
    pub returned: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PricedCode {
    pub code: CouponCode,
    /// The template's name at the time. It is empty in what the first release stored.
    #[serde(default)]
    pub name: String,
    pub discount: i64,
}

/// An automatic offer's part in a price.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PricedOffer {
    pub template: TemplateId,
    pub name: String,
    pub discount: i64,
}

impl PricedLine {
    pub fn paid(&self) -> i64 {
        self.line.amount() - self.discount
    }

    /// Returns the amount refunded so far. Rounding the running total, and not each refund, makes
    /// the last refund come out exact.
    pub fn refunded(&self) -> i64 {
        (i128::from(self.paid()) * i128::from(self.returned) / i128::from(self.line.quantity))
            as i64
    }
}

impl Price {
    pub fn subtotal(&self) -> i64 {
        self.lines.iter().map(|priced| priced.line.amount()).sum()
    }

    pub fn discount(&self) -> i64 {
        self.lines.iter().map(|priced| priced.discount).sum()
    }

    pub fn total(&self) -> i64 {
        self.subtotal() - self.discount()
    }

    pub fn refunded(&self) -> i64 {
        self.lines.iter().map(PricedLine::refunded).sum()
    }
}
