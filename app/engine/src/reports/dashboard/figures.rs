//! The figures that every line of the dashboard has.

use dibs_infra::{Result, db::Columns};
use serde::Serialize;
use sqlx::mysql::MySqlRow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, utoipa::ToSchema)]
pub struct Figures {
    /// Without those that were revoked. Nobody is issued a public code.
    pub issued: i64,
    pub redeemed: i64,
    /// Of those, the uses of public codes and automatic offers.
    pub public_uses: i64,
    /// What the redeemed coupons took off, even from units that were later returned.
    pub discount: i64,
    /// The discount, less its share in partial refunds.
    pub net_discount: i64,
    /// What was paid for orders with a coupon, less refunds.
    pub sales: i64,
    /// Flash-sale orders that are paid and not refunded.
    pub orders: i64,
    /// What was paid for those.
    pub order_sales: i64,
}

impl Figures {
    /// Returns the coupons redeemed for each one issued in the period, or `None` if none was
    /// issued. Public codes and automatic offers are left out, and older coupons can take it past 1.
    pub fn rate(&self) -> Option<f64> {
        (self.issued > 0).then(|| (self.redeemed - self.public_uses) as f64 / self.issued as f64)
    }

    /// Returns what coupons and flash sales brought in together.
    pub fn all_sales(&self) -> i64 {
        self.sales.saturating_add(self.order_sales)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            issued: self.issued + other.issued,
            redeemed: self.redeemed + other.redeemed,
            public_uses: self.public_uses + other.public_uses,
            discount: self.discount.saturating_add(other.discount),
            net_discount: self.net_discount.saturating_add(other.net_discount),
            sales: self.sales.saturating_add(other.sales),
            orders: self.orders + other.orders,
            order_sales: self.order_sales.saturating_add(other.order_sales),
        }
    }

    /// Reads a row of sums. A sum that does not fit becomes `i64::MAX`.
    pub(super) fn of(row: &MySqlRow) -> Result<Self> {
        let sum = |column| row.number::<i128>(column).map(|sum| sum.try_into().unwrap_or(i64::MAX));
        Ok(Self {
            issued: sum("issued")?,
            redeemed: sum("redeemed")?,
            public_uses: sum("public_uses")?,
            discount: sum("discount")?,
            net_discount: sum("net_discount")?,
            sales: sum("sales")?,
            orders: sum("orders")?,
            order_sales: sum("order_sales")?,
        })
    }
}

/// Pairs each row's figures with the key that `key` reads from it.
pub fn keyed<K>(
    rows: &[MySqlRow],
    key: impl Fn(&MySqlRow) -> Result<K>,
) -> Result<Vec<(K, Figures)>> {
    rows.iter().map(|row| Ok((key(row)?, Figures::of(row)?))).collect()
}
