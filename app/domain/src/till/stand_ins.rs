//! A cashier types prices, not products. So each of a till's lines gets a SKU or a tag from the offer
//! itself, which puts it in or out of that offer's scope.

use crate::{cart::LineInput, conditions::tag_key, discount::Discount, spec::Value};

/// The SKU and the tag that a line gets.
#[derive(Clone, Copy, Default)]
pub struct StandIn<'a> {
    sku: Option<&'a String>,
    tag: Option<&'a String>,
}

impl<'a> StandIn<'a> {
    /// Stands for what the offer covers. Where others are discounted, it is none of those if possible.
    pub fn covered(value: &'a Value) -> Self {
        let conditions = &value.conditions;
        let is_excepted = |tag| conditions.except_tags.iter().any(|it| tag_key(it) == tag_key(tag));
        let tag = conditions.tags.iter().find(|tag| !is_excepted(tag));
        let sku = pick(&value.skus, get_skus(value), value);
        Self { sku: sku.filter(|_| tag.is_none()), tag }
    }

    /// Stands for the products that a `buy_get` discounts, if it names any.
    pub fn discounted(value: &'a Value) -> Option<Self> {
        let sku = pick(get_skus(value), &value.skus, value)?;
        Some(Self { sku: Some(sku), tag: None })
    }

    /// Stands for the rest of the bill.
    pub fn uncovered(value: &'a Value) -> Self {
        let conditions = &value.conditions;
        let is_broad = value.skus.is_empty() && conditions.tags.is_empty();
        let excepted =
            Self { sku: conditions.except_skus.first(), tag: conditions.except_tags.first() };
        if is_broad { excepted } else { Self::default() }
    }

    pub fn line(self, id: &str, quantity: i64, unit_price: i64) -> LineInput {
        LineInput {
            id: id.to_owned(),
            sku: self.sku.cloned(),
            tags: self.tag.map(|tag| vec![tag.clone()]),
            quantity,
            unit_price,
            kind: None,
        }
    }
}

fn get_skus(value: &Value) -> &[String] {
    match &value.discount {
        Discount::BuyGet(deal) => &deal.get_skus,
        _ => &[],
    }
}

/// Returns the first of `skus` that the offer does not leave out, and that is not among `others` if
/// there is such a one.
fn pick<'a>(skus: &'a [String], others: &[String], value: &Value) -> Option<&'a String> {
    let mut allowed = skus.iter().filter(|sku| !value.conditions.except_skus.contains(sku));
    allowed.clone().find(|sku| !others.contains(sku)).or_else(|| allowed.next())
}
