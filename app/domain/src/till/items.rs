//! The rows in which a cashier lists items, for a discount that depends on units.

use super::{Amounts, stand_ins::StandIn};
use crate::{
    cart::{LineInput, MAX_QUANTITY},
    money::{self, Currency},
    refusal::{At, Reason, Refusal},
    spec::Value,
    text,
};

/// The names of one row's fields. Items of one price share a row.
#[derive(Clone, Copy)]
pub struct ItemRow {
    pub price: &'static str,
    pub quantity: &'static str,
}

macro_rules! rows {
    ($($row:literal)*) => {
        &[$(ItemRow { price: concat!("price", $row), quantity: concat!("quantity", $row) }),*]
    };
}

/// The rows for the items that an offer covers.
pub const BOUGHT_ROWS: &[ItemRow] = rows!(1 2 3 4 5 6 7 8 9 10 11 12);
/// The rows for the items that a `buy_get` discounts, if those are other products.
pub const DISCOUNTED_ROWS: &[ItemRow] = rows!(13 14 15 16);

/// True if a till's line with this id came from an [`ItemRow`].
pub fn is_item_row(id: &str) -> bool {
    BOUGHT_ROWS.iter().chain(DISCOUNTED_ROWS).any(|row| row.price == id)
}

impl Amounts {
    /// Returns what was typed into a field of an [`ItemRow`].
    pub fn item(&self, field: &str) -> &str {
        self.items.get(field).map_or("", String::as_str)
    }

    /// True if the cashier typed anything into a row, which starts with no price and a quantity of one.
    pub fn is_filled(&self, row: &ItemRow) -> bool {
        !self.item(row.price).trim().is_empty()
            || !["", "1"].contains(&self.item(row.quantity).trim())
    }

    pub(super) fn item_lines(
        &self,
        value: &Value,
        currency: Currency,
    ) -> Result<Vec<LineInput>, Refusal> {
        let mut lines = self.rows(BOUGHT_ROWS, StandIn::covered(value), currency)?;
        if let Some(discounted) = StandIn::discounted(value) {
            lines.extend(self.rows(DISCOUNTED_ROWS, discounted, currency)?);
        }
        Ok(lines)
    }

    /// Reads the rows that were filled in, of which there must be one. A blank quantity means one.
    fn rows(
        &self,
        rows: &[ItemRow],
        stand_in: StandIn,
        currency: Currency,
    ) -> Result<Vec<LineInput>, Refusal> {
        let mut lines = Vec::new();
        for row in rows.iter().filter(|row| self.is_filled(row)) {
            let quantity = text::filled(self.item(row.quantity)).map_or(Ok(1), text::whole_number);
            if quantity == Ok(0) {
                continue;
            }
            let price = currency.read(self.item(row.price)).and_then(money::amount).at(row.price)?;
            let quantity =
                quantity.and_then(|n| text::within(n, 1..=MAX_QUANTITY)).at(row.quantity)?;
            money::amount(price * i64::from(quantity)).at(row.price)?;
            lines.push(stand_in.line(row.price, quantity.into(), price));
        }
        if lines.is_empty() { Err(Reason::Required.at(rows[0].price)) } else { Ok(lines) }
    }
}
