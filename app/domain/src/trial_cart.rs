//! The small cart that a merchant tries an offer on while she fills in its form.

use std::collections::BTreeMap;

use crate::{
    cart::{self, LineInput, LineKind, MAX_QUANTITY},
    conditions::MAX_TAGS,
    id::TemplateId,
    money::{self, Currency},
    pricing::{Basket, Candidate, Price},
    refusal::{At, Reason, Refusal},
    rules::AppliesTo,
    spec::{MAX_SKU_CHARS, Value},
    template_form::listed,
    text,
};

/// The names of each row's fields: its product, its price and its quantity.
pub const ROWS: [[&str; 3]; 3] = [
    ["try_product_1", "try_price_1", "try_quantity_1"],
    ["try_product_2", "try_price_2", "try_quantity_2"],
    ["try_product_3", "try_price_3", "try_quantity_3"],
];
pub const SHIPPING: &str = "try_shipping";

/// The cart as it is typed.
pub struct TrialCart {
    /// Each row has the fields of [`ROWS`].
    pub rows: [[String; 3]; 3],
    pub shipping: String,
}

impl TrialCart {
    /// Picks the cart's fields out of those that a form posted.
    pub fn of(posted: &BTreeMap<String, String>) -> Self {
        let typed = |name: &str| posted.get(name).cloned().unwrap_or_default();
        Self { rows: ROWS.map(|names| names.map(typed)), shipping: typed(SHIPPING) }
    }

    pub fn is_blank(&self) -> bool {
        self.rows.iter().flatten().chain([&self.shipping]).all(|it| text::filled(it).is_none())
    }

    /// Prices the cart as a customer's first order, with this offer alone. The outer refusal is
    /// of something that was typed, and the inner one says why the offer does not fit.
    pub fn price(
        &self,
        value: &Value,
        currency: Currency,
    ) -> Result<Result<Price, Refusal>, Refusal> {
        let lines = cart::lines(&self.lines(value, currency)?);
        let lines = lines.map_err(|refusal| refusal.at(ROWS[0][1]))?;
        let offer =
            Candidate { code: None, template: TemplateId(0), name: "", value, budget_left: None };
        Ok(Basket::new(&lines, true, currency).price(&[offer], &[]))
    }

    fn lines(&self, value: &Value, currency: Currency) -> Result<Vec<LineInput>, Refusal> {
        let line = |field: &str, price: &str| -> Result<LineInput, Refusal> {
            let unit_price = currency.read(price).and_then(money::price).at(field)?;
            let id = field.to_owned();
            Ok(LineInput { id, sku: None, tags: None, quantity: 1, unit_price, kind: None })
        };
        let mut lines = Vec::new();
        for (row, [product_field, price_field, quantity_field]) in self.rows.iter().zip(ROWS) {
            if row.iter().all(|typed| text::filled(typed).is_none()) {
                continue;
            }
            let [product, price, quantity] = row;
            let words = words(product, value).at(product_field)?;
            let quantity = text::filled(quantity).map_or(Ok(1), text::whole_number);
            let quantity = quantity.and_then(|count| text::within(count, 1..=MAX_QUANTITY));
            lines.push(LineInput {
                sku: words.first().cloned(),
                tags: Some(words),
                quantity: quantity.at(quantity_field)?.into(),
                ..line(price_field, price)?
            });
        }
        text::at_least_one(&lines).at(ROWS[0][1])?;
        if value.rules.applies_to == AppliesTo::Shipping {
            let shipping = line(SHIPPING, &self.shipping)?;
            lines.push(LineInput { kind: Some(LineKind::Shipping), ..shipping });
        }
        Ok(lines)
    }
}

/// Reads a row's product as its SKU followed by its tags, each spelled as the offer spells it. The
/// SKU counts as a tag too. A row that names nothing is of something that the offer covers.
fn words(typed: &str, value: &Value) -> Result<Vec<String>, Reason> {
    let (conditions, gifts) = (&value.conditions, value.gift_skus());
    let covered = value.skus.iter().chain(&conditions.tags);
    let Some(words) = listed(typed) else { return Ok(covered.take(1).cloned().collect()) };
    let known = covered.chain(gifts).chain(&conditions.except_skus).chain(&conditions.except_tags);
    let spell = |word: &String| -> Result<String, Reason> {
        let lowercase = text::line(word, MAX_SKU_CHARS)?.to_lowercase();
        let has_name = |sku: &&String| {
            value.product_names.get(*sku).is_some_and(|name| name.to_lowercase() == lowercase)
        };
        let found = (known.clone().find(|it| *it == word))
            .or_else(|| known.clone().find(|it| it.to_lowercase() == lowercase))
            .or_else(|| known.clone().find(has_name));
        Ok(found.unwrap_or(word).clone())
    };
    text::at_most(&words, MAX_TAGS)?.iter().map(spell).collect()
}
