//! A cart: the lines that a shopper is buying, and the coupon codes that they present.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    code::CouponCode,
    conditions::{self, MAX_SKU_CHARS},
    holder::Holder,
    id::{BranchId, TemplateId},
    money::MAX_AMOUNT,
    reference::Reference,
    refusal::{At, Reason, Refusal},
    text,
};

pub const MAX_CODES: usize = 20;
pub const MAX_LINES: usize = 1_000;
pub const MAX_QUANTITY: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    #[default]
    Goods,
    Shipping,
    /// Such as a tip or a gift card. No coupon touches it.
    Other,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LineInput {
    /// The caller's own, and different for each line.
    pub id: String,
    pub sku: Option<String>,
    /// Such as its collections. Case does not count.
    pub tags: Option<Vec<String>>,
    pub quantity: i64,
    pub unit_price: i64,
    pub kind: Option<LineKind>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub id: Reference,
    pub sku: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub quantity: u32,
    pub unit_price: i64,
    pub kind: LineKind,
}

#[derive(Clone, Debug, Default)]
pub struct Cart {
    /// The codes are sorted, with no duplicates, though two may be spellings of one public code.
    pub codes: Vec<CouponCode>,
    pub holder: Option<Holder>,
    pub branch: Option<BranchId>,
    pub lines: Vec<Line>,
    /// True if the shop says that this is the customer's first order.
    pub first_order: bool,
    /// The one automatic offer that a cashier picked. A till's cart gets no others.
    pub automatic: Option<TemplateId>,
    /// True at a till, where the cashier hands a free item over, so nothing comes off the bill for
    /// it. Its value, if it has one, is a line beside the bill.
    pub is_at_till: bool,
}

impl Line {
    pub fn amount(&self) -> i64 {
        self.unit_price * i64::from(self.quantity)
    }
}

/// Normalises and sorts a cart's codes. A code typed twice counts once, and blank ones are dropped.
pub fn codes(typed: &[String]) -> Result<Vec<CouponCode>, Refusal> {
    text::at_most(typed, MAX_CODES).at("codes")?;
    let read = typed.iter().map(|typed| CouponCode::offered(typed));
    let mut codes = read.collect::<Result<Vec<_>, _>>().at("codes")?;
    codes.retain(|code| !code.as_str().is_empty());
    codes.sort();
    codes.dedup();
    Ok(codes)
}

/// Validates a cart's lines. Their ids must differ, and their total must be within `MAX_AMOUNT`.
pub fn lines(sent: &[LineInput]) -> Result<Vec<Line>, Refusal> {
    text::at_most(text::at_least_one(sent).at("lines")?, MAX_LINES).at("lines")?;
    let (mut ids, mut room) = (HashSet::new(), MAX_AMOUNT);
    let line = |(index, sent): (usize, &LineInput)| {
        let field = |name: &str| format!("lines[{index}].{name}");
        let id = Reference::parse(&sent.id, &field("id"))?;
        if !ids.insert(id.clone()) {
            return Err(Reason::ListedTwice.at(&field("id")));
        }
        let quantity = text::within(sent.quantity, 1..=MAX_QUANTITY).at(&field("quantity"))?;
        if !(0..=MAX_AMOUNT).contains(&sent.unit_price) {
            return Err(Reason::OutOfRange { min: 0, max: MAX_AMOUNT }.at(&field("unit_price")));
        }
        let sku = text::paragraphs(sent.sku.as_deref().unwrap_or_default(), MAX_SKU_CHARS);
        let (sku, kind) = (sku.at(&field("sku"))?, sent.kind.unwrap_or_default());
        let tags = conditions::tags(sent.tags.as_deref()).at(&field("tags"))?;
        let line = Line { id, sku, tags, quantity, unit_price: sent.unit_price, kind };
        room -= line.amount();
        if room < 0 { Err(Reason::AmountOutOfRange.at("lines")) } else { Ok(line) }
    };
    sent.iter().enumerate().map(line).collect()
}
