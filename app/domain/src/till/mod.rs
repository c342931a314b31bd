//! The amounts that a cashier must enter for an offer, and the cart that is built from them.

mod items;
mod stand_ins;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use self::items::{BOUGHT_ROWS, DISCOUNTED_ROWS, ItemRow, is_item_row};
use self::stand_ins::StandIn;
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
    /// The discount depends on units, so the till needs each item's price and quantity. If the
    /// coupon is limited to some products, it also needs the whole bill if that is more.
    Items,
}

/// The amounts as the cashier typed them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Amounts {
    pub bill: String,
    pub eligible: String,
    /// It is not empty if the cashier ticked that this is the customer's first order.
    pub first_order: String,
    /// The fields of the [`ItemRow`]s, by their names.
    #[serde(flatten)]
    pub items: BTreeMap<String, String>,
}

impl RequiredAmounts {
    pub fn of(value: &Value) -> Result<Self, Refusal> {
        match (&value.discount, value.min_spend) {
            _ if value.rules.applies_to == AppliesTo::Shipping => {
                Err(Code::NotApplicable.because(Reason::ShippingOnly))
            }
            (Discount::BuyGet(_) | Discount::Price { .. }, _) => Ok(Self::Items),
            _ if value.conditions.min_quantity > Some(1) => Ok(Self::Items),
            (Discount::FreeItem, None) => Ok(Self::Nothing),
            _ if value.is_limited() => Ok(Self::Eligible),
            _ => Ok(Self::Bill),
        }
    }
}

impl Amounts {
    pub fn is_first_order(&self) -> bool {
        !self.first_order.is_empty()
    }

    /// Builds the cart's lines. A free item is never part of the bill: if it has a value it gets a
    /// line of its own, of a kind that counts towards no minimum spend.
    pub fn lines(&self, spec: &Spec, currency: Currency) -> Result<Vec<Line>, Refusal> {
        let value = &spec.value;
        let read = |typed, field| currency.read(typed).and_then(money::amount).at(field);
        let whole_bill = || text::filled(&self.bill).map(|bill| read(bill, "bill")).transpose();
        let eligible = |amount| vec![StandIn::covered(value).line(ELIGIBLE_LINE, 1, amount)];
        let (mut lines, bill) = match RequiredAmounts::of(value)? {
            RequiredAmounts::Nothing => {
                let read = |bill| currency.read(bill).and_then(money::price).at("bill");
                (eligible(0), text::filled(&self.bill).map(read).transpose()?)
            }
            RequiredAmounts::Bill => (eligible(read(&self.bill, "bill")?), None),
            RequiredAmounts::Eligible => {
                (eligible(read(&self.eligible, "eligible")?), whole_bill()?)
            }
            RequiredAmounts::Items => {
                (self.item_lines(value, currency)?, whole_bill()?.filter(|_| value.is_limited()))
            }
        };
        let listed: i64 = lines.iter().map(|line| line.unit_price * line.quantity).sum();
        match bill.unwrap_or(listed) - listed {
            ..0 => return Err(Reason::BillBelowItems.at("bill")),
            0 => {}
            rest => lines.push(StandIn::uncovered(value).line(REST_LINE, 1, rest)),
        }
        if let Some(worth) = spec.item_value.filter(|_| value.discount == Discount::FreeItem) {
            let item = StandIn::default().line(ITEM_LINE, 1, worth);
            lines.push(LineInput { kind: Some(LineKind::Other), ..item });
        }
        cart::lines(&lines)
    }
}

/// Takes the whole of a free item's line off a till's price, as the discount of its one offer.
pub fn give_free_item(price: &mut Price) {
    let item = price.lines.iter_mut().find(|priced| priced.line.id.as_str() == ITEM_LINE);
    let of_code = price.codes.first_mut().map(|coupon| &mut coupon.discount);
    let discount = of_code.or(price.automatic.first_mut().map(|offer| &mut offer.discount));
    if let (Some(item), Some(discount)) = (item, discount) {
        item.discount = item.line.amount();
        *discount += item.discount;
    }
}
