//! A cart's lines, indexed so that finding an offer's scope takes no search through them.

use std::collections::HashMap;

use crate::{
    cart::{Line, LineKind},
    conditions,
    money::Currency,
    refusal::{Code, Reason, Refusal},
    spec::Value,
};

/// The lines to price. Lists of lines are their indexes, in order.
pub struct Basket<'a> {
    pub(super) lines: &'a [Line],
    pub(super) is_first_order: bool,
    pub(super) goods: Vec<usize>,
    pub(super) shipping: Vec<usize>,
    currency: Currency,
    by_sku: HashMap<&'a str, Vec<usize>>,
    by_tag: HashMap<String, Vec<usize>>,
}

impl<'a> Basket<'a> {
    pub fn new(lines: &'a [Line], is_first_order: bool, currency: Currency) -> Self {
        let of_kind = |kind| Vec::from_iter((0..lines.len()).filter(|it| lines[*it].kind == kind));
        let (goods, shipping) = (of_kind(LineKind::Goods), of_kind(LineKind::Shipping));
        let (mut by_sku, mut by_tag) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for &line in &goods {
            by_sku.entry(lines[line].sku.as_str()).or_default().push(line);
            for tag in &lines[line].tags {
                by_tag.entry(conditions::tag_key(tag)).or_default().push(line);
            }
        }
        Self { lines, is_first_order, goods, shipping, currency, by_sku, by_tag }
    }

    /// Returns the goods that have one of these SKUs or tags, or all of them if none is named, less
    /// those that `value` leaves out.
    pub(super) fn goods_named(
        &self,
        skus: &[String],
        tags: &[String],
        value: &Value,
    ) -> Vec<usize> {
        let is_broad = skus.is_empty() && tags.is_empty();
        let mut named = if is_broad { self.goods.clone() } else { self.find(skus, tags) };
        let excepted = self.find(&value.conditions.except_skus, &value.conditions.except_tags);
        named.retain(|line| excepted.binary_search(line).is_err());
        named
    }

    fn find(&self, skus: &[String], tags: &[String]) -> Vec<usize> {
        let by_sku = skus.iter().filter_map(|sku| self.by_sku.get(sku.as_str()));
        let by_tag = tags.iter().filter_map(|tag| self.by_tag.get(&conditions::tag_key(tag)));
        let mut found = by_sku.chain(by_tag).flatten().peekable();
        if found.peek().is_none() {
            return Vec::new();
        }
        let mut is_found = vec![false; self.lines.len()];
        found.for_each(|line| is_found[*line] = true);
        (0..self.lines.len()).filter(|line| is_found[*line]).collect()
    }

    /// Returns the undiscounted price of some lines.
    pub(super) fn amount_of(&self, lines: &[usize]) -> i64 {
        lines.iter().map(|line| self.lines[*line].amount()).sum()
    }

    pub(super) fn units_of(&self, lines: impl IntoIterator<Item = usize>) -> i64 {
        lines.into_iter().map(|line| i64::from(self.lines[line].quantity)).sum()
    }

    /// Refuses a cart that has `spent` less than `minimum`, and says by how much.
    pub(super) fn require_spend(&self, spent: i64, minimum: i64) -> Result<(), Refusal> {
        if spent >= minimum {
            return Ok(());
        }
        let reason = Reason::SpendMore { amount: self.currency.show(minimum - spent) };
        Err(Refusal { shortfall: Some(minimum - spent), ..Code::BelowMinimum.because(reason) })
    }
}
