//! The kinds of discount, as a caller states them and after validation.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    cart::MAX_QUANTITY,
    conditions, money,
    refusal::{At, Reason, Refusal},
    text,
};

pub const MAX_TIERS: usize = 20;
/// The most units on either side of a `buy_get` set.
pub const MAX_SET_UNITS: u32 = 1_000;

/// A discount as a caller states it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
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
    /// Takes `amount` off for each whole `spend`, up to `cap`.
    Every {
        spend: i64,
        amount: i64,
        #[serde(skip_serializing_if = "Option::is_none")]
        cap: Option<i64>,
    },
    /// Gives the highest tier that the cart reaches.
    Tiers {
        tiers: Vec<TierInput>,
    },
    /// In each whole set of `buy` + `get` units, takes `percent` off the `get` cheapest.
    BuyGet {
        buy: i64,
        get: i64,
        percent: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_sets: Option<i64>,
        /// Only these are discounted. The template's `skus` and `tags` then name what is bought.
        #[serde(skip_serializing_if = "Option::is_none")]
        get_skus: Option<Vec<String>>,
    },
    /// Makes units cost at most `unit_price`, the dearest first.
    Price {
        unit_price: i64,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_units: Option<i64>,
    },
}

/// A tier has an `amount` or a `percent`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Tier)]
#[serde(deny_unknown_fields)]
pub struct TierInput {
    pub min_spend: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percent: Option<f64>,
}

/// A valid discount. It is stored as JSON, so its names must stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Discount {
    Amount(i64),
    /// A percentage off, in basis points (hundredths of a percent), up to an optional cap.
    Percent {
        basis_points: u16,
        cap: Option<i64>,
    },
    FreeItem,
    Every {
        spend: i64,
        amount: i64,
        cap: Option<i64>,
    },
    /// There is at least one tier, and the lowest comes first.
    Tiers(Vec<Tier>),
    BuyGet(BuyGet),
    Price {
        unit_price: i64,
        max_units: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tier {
    pub min_spend: i64,
    pub off: Off,
}

/// What a tier takes off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Off {
    Amount(i64),
    /// In basis points.
    Percent(u16),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuyGet {
    pub buy: u32,
    pub get: u32,
    pub basis_points: u16,
    pub max_sets: Option<u32>,
    /// The products that are discounted. An empty list means those that are bought.
    pub get_skus: Vec<String>,
}

impl DiscountInput {
    pub fn check(&self) -> Result<Discount, Refusal> {
        let capped = |cap: Option<i64>| cap.map(money::amount).transpose().at("discount.cap");
        let most =
            |units: Option<i64>| units.map(|n| text::within(n, 1..=MAX_QUANTITY)).transpose();
        Ok(match *self {
            Self::Amount { amount } => {
                Discount::Amount(money::amount(amount).at("discount.amount")?)
            }
            Self::Percent { percent, cap } => Discount::Percent {
                basis_points: basis_points(percent).at("discount.percent")?,
                cap: capped(cap)?,
            },
            Self::FreeItem {} => Discount::FreeItem,
            Self::Every { spend, amount, cap } => Discount::Every {
                spend: money::amount(spend).at("discount.spend")?,
                amount: money::amount(amount).at("discount.amount")?,
                cap: capped(cap)?,
            },
            Self::Tiers { ref tiers } => Discount::Tiers(check_tiers(tiers)?),
            Self::BuyGet { buy, get, percent, max_sets, ref get_skus } => {
                Discount::BuyGet(BuyGet {
                    buy: text::within(buy, 1..=MAX_SET_UNITS).at("discount.buy")?,
                    get: text::within(get, 1..=MAX_SET_UNITS).at("discount.get")?,
                    basis_points: basis_points(percent).at("discount.percent")?,
                    max_sets: most(max_sets).at("discount.max_sets")?,
                    get_skus: conditions::skus(get_skus.as_deref()).at("discount.get_skus")?,
                })
            }
            Self::Price { unit_price, max_units } => Discount::Price {
                unit_price: money::price(unit_price).at("discount.unit_price")?,
                max_units: most(max_units).at("discount.max_units")?,
            },
        })
    }
}

/// Validates tiers, which may come in any order, and sorts them.
fn check_tiers(sent: &[TierInput]) -> Result<Vec<Tier>, Refusal> {
    text::at_least_one(sent).and_then(|all| text::at_most(all, MAX_TIERS)).at("discount.tiers")?;
    let mut tiers: Vec<Tier> = Vec::new();
    for (index, tier) in sent.iter().enumerate() {
        let field = |name: &str| format!("discount.tiers[{index}].{name}");
        let min_spend = money::price(tier.min_spend).at(&field("min_spend"))?;
        if tiers.iter().any(|earlier| earlier.min_spend == min_spend) {
            return Err(Reason::ListedTwice.at(&field("min_spend")));
        }
        let off = match (tier.amount, tier.percent) {
            (Some(amount), None) => Off::Amount(money::amount(amount).at(&field("amount"))?),
            (None, Some(percent)) => Off::Percent(basis_points(percent).at(&field("percent"))?),
            _ => return Err(Reason::AmountOrPercent.at(&field("amount"))),
        };
        tiers.push(Tier { min_spend, off });
    }
    tiers.sort_by_key(|tier| tier.min_spend);
    Ok(tiers)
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

impl From<&Discount> for DiscountInput {
    fn from(discount: &Discount) -> Self {
        let percent = |basis_points: u16| f64::from(basis_points) / 100.0;
        let tier = |&Tier { min_spend, off }: &Tier| match off {
            Off::Amount(amount) => TierInput { min_spend, amount: Some(amount), percent: None },
            Off::Percent(off) => TierInput { min_spend, amount: None, percent: Some(percent(off)) },
        };
        match *discount {
            Discount::Amount(amount) => Self::Amount { amount },
            Discount::Percent { basis_points, cap } => {
                Self::Percent { percent: percent(basis_points), cap }
            }
            Discount::FreeItem => Self::FreeItem {},
            Discount::Every { spend, amount, cap } => Self::Every { spend, amount, cap },
            Discount::Tiers(ref tiers) => Self::Tiers { tiers: tiers.iter().map(tier).collect() },
            Discount::BuyGet(ref deal) => Self::BuyGet {
                buy: deal.buy.into(),
                get: deal.get.into(),
                percent: percent(deal.basis_points),
                max_sets: deal.max_sets.map(i64::from),
                get_skus: Some(deal.get_skus.clone()).filter(|skus| !skus.is_empty()),
            },
            Discount::Price { unit_price, max_units } => {
                Self::Price { unit_price, max_units: max_units.map(i64::from) }
            }
        }
    }
}
