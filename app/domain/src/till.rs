//! The amounts that a cashier must enter for a coupon, and the cart that is built from them.

use serde::Deserialize;

use crate::{
    cart::{self, Line, LineInput, LineKind},
    discount::Discount,
    money::{self, Currency},
    pricing::Price,
    refusal::{At, Code, Reason, Refusal},
    rules::AppliesTo,
    spec::{Spec, Value},
    text,
};

/// The ids of a till's lines: what the coupon covers, the rest of the bill, and a free item.
pub const ELIGIBLE_LINE: &str = "eligible";
const REST_LINE: &str = "rest";
pub const ITEM_LINE: &str = "item";

/// Says which amounts the till must ask the cashier for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequiredAmounts {
    /// The coupon is a free item with no minimum spend, so the bill is optional.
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
    /// Builds the cart's lines. A free item is never part of the bill: if it has a value it gets a
    /// line of its own, of a kind that counts towards no minimum spend.
    pub fn lines(&self, spec: &Spec, currency: Currency) -> Result<Vec<Line>, Refusal> {
        let value = &spec.value;
        let read = |typed, field| currency.read(typed).and_then(money::amount).at(field);
        let (eligible, bill) = match RequiredAmounts::of(value)? {
            RequiredAmounts::Nothing => {
                let read = |bill| currency.read(bill).and_then(money::price).at("bill");
                (0, text::filled(&self.bill).map(read).transpose()?)
            }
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
        let mut lines = vec![line(ELIGIBLE_LINE, value.skus.first(), eligible)];
        match bill.unwrap_or(eligible) - eligible {
            ..0 => return Err(Reason::BillBelowItems.at("bill")),
            0 => {}
            rest => lines.push(line(REST_LINE, None, rest)),
        }
        if let Some(worth) = spec.item_value.filter(|_| value.discount == Discount::FreeItem) {
            lines.push(LineInput { kind: Some(LineKind::Other), ..line(ITEM_LINE, None, worth) });
        }
        cart::lines(&lines)
    }
}

/// Takes the whole of a free item's line off a till's price, as the discount of its one coupon.
pub fn give_free_item(price: &mut Price) {
    let item = price.lines.iter_mut().find(|priced| priced.line.id.as_str() == ITEM_LINE);
    if let (Some(item), Some(coupon)) = (item, price.codes.first_mut()) {
        item.discount = item.line.amount();
        coupon.discount += item.discount;
    }
}
