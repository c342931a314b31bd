//! Describes a coupon's worth, conditions and validity in the reader's language.

use dibs_domain::{
    discount::Discount,
    locale::Locale,
    rules::{AppliesTo, Rules},
    shop::Shop,
    spec::{SKUS_NAMED, Spec, Validity, Value},
    zhe,
};
use jiff::Timestamp;

use crate::Language;

const YUAN: &str = "元";

impl Language {
    pub fn worth(self, discount: Discount, shop: &Shop) -> String {
        match discount {
            Discount::Amount(amount) => {
                self.fill("worth-amount", &[("amount", self.amount(amount, shop).into())])
            }
            Discount::Percent { basis_points: zhe::WHOLE, .. } => self.say("worth-all"),
            Discount::Percent { basis_points, .. } => {
                let figure = match self.0 {
                    Locale::English => (f64::from(basis_points) / 100.0).to_string(),
                    Locale::Chinese => zhe::figure(basis_points),
                };
                self.fill("worth-percent", &[("figure", figure.into())])
            }
            Discount::FreeItem => self.say("worth-free"),
        }
    }

    /// States a coupon's worth as its face does. Chinese puts the minimum spend into it: 满100减20.
    pub fn deal(self, value: &Value, shop: &Shop) -> String {
        let bare = |amount| self.amount(amount, shop).replace(YUAN, "");
        match (self.0, value.discount, value.min_spend) {
            (Locale::Chinese, Discount::Amount(amount), Some(minimum)) => self.fill(
                "worth-over-minimum",
                &[("minimum", bare(minimum).into()), ("amount", bare(amount).into())],
            ),
            _ => self.worth(value.discount, shop),
        }
    }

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

    /// Describes a coupon's conditions: the minimum spend, the cap, and to what, when and where it
    /// applies.
    pub fn conditions(self, value: &Value, shop: &Shop) -> Vec<String> {
        let money = |key, amount| self.fill(key, &[("amount", self.amount(amount, shop).into())]);
        let mut conditions = Vec::from_iter(value.min_spend.map(|n| money("condition-minimum", n)));
        if let Discount::Percent { cap: Some(cap), .. } = value.discount {
            conditions.push(money("condition-cap", cap));
        }
        let (named, rest) = value.skus.split_at(value.skus.len().min(SKUS_NAMED));
        if !named.is_empty() {
            let name = |sku: &String| value.product_names.get(sku).unwrap_or(sku).clone();
            let named = Vec::from_iter(named.iter().map(name));
            let values = [("skus", self.list(&named).into()), ("more", rest.len().into())];
            conditions.push(self.fill("condition-skus", &values));
        } else if value.discount != Discount::FreeItem && value.rules.applies_to == AppliesTo::Goods
        {
            conditions.push(self.say("condition-whole-shop"));
        }
        conditions.extend(self.rules(&value.rules, shop));
        conditions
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
    pub fn validity(self, validity: Validity, shop: &Shop) -> Vec<String> {
        let lasts = match validity.hours {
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
