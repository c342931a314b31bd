//! What a cashier must be asked for a coupon, and the cart that their answers make.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// A free item with no minimum spend.
    Nothing,
    Bill,
    /// The price of the products that it is limited to, and the bill if that is more.
    Eligible,
}

/// As the cashier typed them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Amounts {
    pub bill: String,
    pub eligible: String,
}

impl Needs {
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
        let (eligible, bill) = match Needs::of(value)? {
            Needs::Nothing => (0, None),
            Needs::Bill => (read(&self.bill, "bill")?, None),
            Needs::Eligible => (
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
