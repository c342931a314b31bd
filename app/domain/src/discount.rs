//! Discounts: a fixed amount, a percentage or a free item.

use serde::{Deserialize, Serialize};

use crate::{
    money,
    refusal::{At, Reason, Refusal},
};

/// A discount as a caller states it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = Discount)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum DiscountInput {
    Amount {
        amount: i64,
    },
    Percent {
        percent: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        cap: Option<i64>,
    },
    // The braces make serde refuse unknown fields here too.
    FreeItem {},
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Discount {
    Amount(i64),
    /// A percentage off, in basis points (hundredths of a percent), up to an optional cap.
    Percent {
        basis_points: u16,
        cap: Option<i64>,
    },
    FreeItem,
}

impl DiscountInput {
    pub fn check(self) -> Result<Discount, Refusal> {
        Ok(match self {
            Self::Amount { amount } => {
                Discount::Amount(money::amount(amount).at("discount.amount")?)
            }
            Self::Percent { percent, cap } => Discount::Percent {
                basis_points: basis_points(percent).at("discount.percent")?,
                cap: cap.map(money::amount).transpose().at("discount.cap")?,
            },
            Self::FreeItem {} => Discount::FreeItem,
        })
    }
}

fn basis_points(percent: f64) -> Result<u16, Reason> {
    if !(0.01..=100.0).contains(&percent) {
        return Err(Reason::PercentOutOfRange);
    }
    let exact = percent * 100.0;
    if (exact - exact.round()).abs() > 1e-6 {
        return Err(Reason::TooPrecise { max: 2 });
    }
    Ok(exact.round() as u16)
}

impl From<Discount> for DiscountInput {
    fn from(discount: Discount) -> Self {
        match discount {
            Discount::Amount(amount) => Self::Amount { amount },
            Discount::Percent { basis_points, cap } => {
                Self::Percent { percent: f64::from(basis_points) / 100.0, cap }
            }
            Discount::FreeItem => Self::FreeItem {},
        }
    }
}
