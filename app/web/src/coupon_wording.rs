//! Describes a coupon's headline, conditions and validity in the reader's language.

use dibs_domain::{
    conditions::MinSpendCounts,
    discount::Discount,
    locale::Locale,
    rules::{AppliesTo, Rules},
    shop::Shop,
    spec::{SKUS_NAMED, Spec, Value},
};
use jiff::Timestamp;

use crate::Language;

pub(crate) const YUAN: &str = "元";

impl Language {
    /// Returns the merchant's own headline for a coupon, or else its worth.
    pub fn headline(self, spec: &Spec, shop: &Shop) -> String {
        spec.headline.clone().unwrap_or_else(|| self.deal(&spec.value, shop))
    }

    /// Formats an amount as a coupon shows it: `$20`, or `20元` for yuan in Chinese.
    pub fn amount(self, amount: i64, shop: &Shop) -> String {
        match self.currency_sign(shop) {
            YUAN => shop.currency.typed(amount) + YUAN,
            _ => shop.currency.show(amount),
        }
    }

    /// Returns the sign to put beside a field for an amount.
    pub fn currency_sign(self, shop: &Shop) -> &'static str {
        let is_yuan = self.0 == Locale::Chinese && shop.currency.code() == "CNY";
        if is_yuan { YUAN } else { shop.currency.symbol() }
    }

    /// Describes a coupon's conditions: its minimums, its caps, and to what, when and where it
    /// applies.
    pub fn conditions(self, value: &Value, shop: &Shop) -> Vec<String> {
        let mut lines = self.minimums(value, shop);
        lines.extend(self.discount_details(&value.discount, shop));
        lines.extend(self.scope(value));
        lines.extend(value.conditions.first_order_only.then(|| self.say("condition-first-order")));
        lines.extend(self.rules(&value.rules, shop));
        lines
    }

    fn minimums(self, value: &Value, shop: &Shop) -> Vec<String> {
        let has_threshold = value.min_spend.is_some()
            || matches!(value.discount, Discount::Every { .. } | Discount::Tiers(_));
        let counts = match value.conditions.min_spend_counts {
            MinSpendCounts::Cart if value.is_limited() => Some("condition-counts-cart"),
            MinSpendCounts::CartAfterDiscounts => Some("condition-counts-after"),
            MinSpendCounts::Cart | MinSpendCounts::Scope => None,
        };
        let least = value.conditions.min_quantity.filter(|count| *count > 1);
        let lines = [
            value.min_spend.map(|amount| self.with_amount("condition-minimum", amount, shop)),
            counts.filter(|_| has_threshold).map(|key| self.say(key)),
            least.map(|count| self.fill("condition-quantity", &[("count", count.into())])),
        ];
        lines.into_iter().flatten().collect()
    }

    /// Describes the products that a coupon covers, gives and leaves out.
    fn scope(self, value: &Value) -> Vec<String> {
        let named = |key: &str, skus: &[String], tags: &[String]| {
            let product = |sku: &String| value.product_names.get(sku).unwrap_or(sku).clone();
            let tag = |tag: &String| self.fill("condition-tag", &[("tag", tag.as_str().into())]);
            let all = skus.iter().map(product).chain(tags.iter().map(tag));
            let named = Vec::from_iter(all.take(SKUS_NAMED));
            let more = skus.len() + tags.len() - named.len();
            let values = [("skus", self.list(&named).into()), ("more", more.into())];
            (!named.is_empty()).then(|| self.fill(key, &values))
        };
        let (conditions, gifts) = (&value.conditions, value.gift_skus());
        let is_on_anything = !value.is_limited()
            && gifts.is_empty()
            && value.discount != Discount::FreeItem
            && value.rules.applies_to == AppliesTo::Goods;
        let covered = if gifts.is_empty() { "condition-skus" } else { "condition-bought" };
        let lines = [
            is_on_anything.then(|| self.say("condition-whole-shop")),
            named(covered, &value.skus, &conditions.tags),
            named("condition-gifts", gifts, &[]),
            named("condition-except", &conditions.except_skus, &conditions.except_tags),
        ];
        lines.into_iter().flatten().collect()
    }

    fn rules(self, rules: &Rules, shop: &Shop) -> Vec<String> {
        let only = |key, names: Vec<String>| {
            (!names.is_empty()).then(|| self.fill(key, &[("names", self.list(&names).into())]))
        };
        let days = rules.weekdays.iter().map(|day| self.say(&format!("day-{}", <&str>::from(day))));
        let hours = rules.typed_hours().map(|hours| format!("{}–{}", hours.from, hours.until));
        let branches = self.branches(&rules.branches, rules.branches.len(), shop);
        let lines = [
            (rules.applies_to == AppliesTo::Shipping).then(|| self.say("condition-shipping")),
            only("condition-days", days.collect()),
            only("condition-hours", Vec::from_iter(hours)),
            only("condition-branches", Vec::from_iter(branches)),
            rules.holder_only.then(|| self.say("condition-holder")),
            rules.stackable.then(|| self.say("condition-stackable")),
        ];
        lines.into_iter().flatten().collect()
    }

    /// Describes how long a coupon will last, before it is issued.
    pub fn validity_of(self, spec: &Spec, shop: &Shop) -> Vec<String> {
        let validity = spec.validity;
        let lasts = match validity.hours {
            // Nobody gets a public code or an automatic offer, so there is no moment to count from.
            _ if spec.audience.counts_uses() => None,
            Some(hours) if hours % 24 != 0 => Some(("valid-hours", hours)),
            hours => hours
                .map(|hours| hours / 24)
                .or(validity.lasts_days())
                .map(|days| ("valid-days", days)),
        };
        let lasts = lasts.map(|(key, count)| self.fill(key, &[("count", count.into())]));
        let from = validity.from.map(|time| self.valid_from(time, shop));
        let until = validity.until.map(|time| self.valid_until(time, shop));
        [from, lasts, until].into_iter().flatten().collect()
    }

    pub fn valid_from(self, time: Timestamp, shop: &Shop) -> String {
        self.fill("valid-from", &[("time", self.time(time, shop).into())])
    }

    pub fn valid_until(self, end: Timestamp, shop: &Shop) -> String {
        self.fill("valid-until", &[("time", self.end(end, shop).into())])
    }
}
