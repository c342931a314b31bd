//! The amounts that a cashier must enter for a coupon, and the cart that is built from them.

use serde::Deserialize;

use crate::{
    cart::{self, Line, LineInput},
    discount::Discount,
    money::{self, Currency},
    refusal::{At, Code, Reason, Refusal},
    rules::AppliesTo,
    spec::Value,
    text,
};

/// Says which amounts the till must ask the cashier for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequiredAmounts {
    /// The coupon is a free item with no minimum spend, so no amount is needed.
    Nothing,
    Bill,
    /// The till needs the price of the products that the coupon is limited to, and the whole bill
    /// if that is more.
    Eligible,
}

/// The amounts as the cashier typed them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Amounts {
    pub bill: String,
    pub eligible: String,
}

impl RequiredAmounts {
    pub fn of(value: &Value) -> Result<Self, Refusal> {
        match (value.discount, value.min_spend) {
            _ if value.rules.applies_to == AppliesTo::Shipping => {
                Err(Code::NotApplicable.because(Reason::ShippingOnly))
            }
            (Discount::FreeItem, None) => Ok(Self::Nothing),
            _ if value.skus.is_empty() => Ok(Self::Bill),
            _ => Ok(Self::Eligible),
        }
    }
}

impl Amounts {
    pub fn lines(&self, value: &Value, currency: Currency) -> Result<Vec<Line>, Refusal> {
        let read = |typed, field| currency.read(typed).and_then(money::amount).at(field);
        let (eligible, bill) = match RequiredAmounts::of(value)? {
            RequiredAmounts::Nothing => (0, None),
            RequiredAmounts::Bill => (read(&self.bill, "bill")?, None),
            RequiredAmounts::Eligible => (
                read(&self.eligible, "eligible")?,
                text::filled(&self.bill).map(|bill| read(bill, "bill")).transpose()?,
            ),
        };
        let line = |id: &str, sku: Option<&String>, unit_price| LineInput {
            id: id.to_owned(),
            sku: sku.cloned(),
            quantity: 1,
            unit_price,
            kind: None,
        };
        let mut lines = vec![line("eligible", value.skus.first(), eligible)];
        match bill.unwrap_or(eligible) - eligible {
            ..0 => return Err(Reason::BillBelowItems.at("bill")),
            0 => {}
            rest => lines.push(line("rest", None, rest)),
        }
        cart::lines(&lines)
    }
}
