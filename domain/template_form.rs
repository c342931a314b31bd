//! A template as a merchant types it: decimal money, local times and a list of SKUs in one box.

use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    discount::DiscountInput,
    local_time, money,
    refusal::{At, Reason, Refusal},
    shop::Shop,
    spec::{Spec, TemplateInput},
    text,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct TemplateForm {
    pub name: String,
    /// `amount`, `percent` or `free_item`.
    pub kind: String,
    pub amount: String,
    pub percent: String,
    pub cap: String,
    pub min_spend: String,
    pub skus: String,
    pub terms: String,
    pub stock: String,
    pub per_person: String,
    pub opens_at: String,
    pub closes_at: String,
    pub valid_from: String,
    /// A count of `valid_unit`, which is `days` or `hours`.
    pub valid_for: String,
    pub valid_unit: String,
    pub valid_until: String,
}

impl TemplateForm {
    /// What a new template starts from.
    pub fn blank() -> Self {
        Self {
            kind: "amount".into(),
            stock: "100".into(),
            per_person: "1".into(),
            valid_unit: "days".into(),
            ..Self::default()
        }
    }

    pub fn of(spec: &Spec, stock: u32, shop: &Shop) -> Self {
        let money = |amount: Option<i64>| amount.map(|n| shop.currency.typed(n)).unwrap_or_default();
        let time = |time: Option<Timestamp>| {
            time.map(|time| local_time::typed(time, &shop.time_zone)).unwrap_or_default()
        };
        let (kind, amount, percent, cap) = match spec.value.discount.into() {
            DiscountInput::Amount { amount } => ("amount", Some(amount), None, None),
            DiscountInput::Percent { percent, cap } => ("percent", None, Some(percent), cap),
            DiscountInput::FreeItem {} => ("free_item", None, None, None),
        };
        let (valid_for, valid_unit) = match spec.validity.hours {
            Some(hours) if hours % 24 != 0 => (Some(hours), "hours"),
            hours => (hours.map(|hours| hours / 24), "days"),
        };
        let last_day = spec.validity.until.and_then(|end| local_time::last_day(end, &shop.time_zone));
        Self {
            name: spec.name.clone(),
            kind: kind.into(),
            amount: money(amount),
            percent: percent.map(|percent| percent.to_string()).unwrap_or_default(),
            cap: money(cap),
            min_spend: money(spec.value.min_spend),
            skus: spec.value.skus.join("\n"),
            terms: spec.value.terms.clone(),
            stock: stock.to_string(),
            per_person: spec.per_person.to_string(),
            opens_at: time(spec.opens_at),
            closes_at: time(spec.closes_at),
            valid_from: time(spec.validity.from),
            valid_for: valid_for.map(|count| count.to_string()).unwrap_or_default(),
            valid_unit: valid_unit.into(),
            valid_until: last_day.map_or_else(|| time(spec.validity.until), |day| day.to_string()),
        }
    }

    /// Reads the numbers. [`TemplateInput::check`] does the rest, as it does for the JSON API.
    pub fn input(&self, shop: &Shop) -> Result<TemplateInput, Refusal> {
        let money = |typed| text::filled(typed).map(|typed| shop.currency.read(typed)).transpose();
        let time = |typed| text::filled(typed).map(str::to_owned);
        let discount = match self.kind.as_str() {
            "amount" => DiscountInput::Amount {
                amount: shop.currency.read(&self.amount).at("discount.amount")?,
            },
            "percent" => {
                let typed = text::plain(&self.percent).replace('%', "");
                let percent = money::decimal(&typed, 2).at("discount.percent")? as f64 / 100.0;
                DiscountInput::Percent { percent, cap: money(&self.cap).at("discount.cap")? }
            }
            "free_item" => DiscountInput::FreeItem {},
            _ => return Err(Reason::Required.at("discount")),
        };
        let skus = self.skus.split(['\n', '\t', ',', ';', '，', '；', '、']).filter_map(text::filled);
        let unit_hours = if self.valid_unit == "hours" { 1 } else { 24 };
        let valid_for = text::filled(&self.valid_for).map(text::whole_number).transpose();
        let most = crate::spec::MAX_VALID_HOURS / unit_hours;
        let valid_for = valid_for.and_then(|n| n.map(|n| text::within(n, 1..=most)).transpose());
        Ok(TemplateInput {
            name: self.name.clone(),
            discount,
            min_spend: money(&self.min_spend).at("min_spend")?,
            skus: Some(skus.map(str::to_owned).collect()),
            terms: Some(self.terms.clone()),
            stock: text::whole_number(&self.stock).at("stock")?,
            per_person: text::whole_number(&self.per_person).at("per_person")?,
            audience: None,
            opens_at: time(&self.opens_at),
            closes_at: time(&self.closes_at),
            valid_from: time(&self.valid_from),
            valid_hours: valid_for.at("valid_hours")?.map(|count| (count * unit_hours).into()),
            valid_until: time(&self.valid_until),
        })
    }
}
