//! The fields of a template's form that state its discount. Several kinds share `amount`, `percent`
//! and `cap`.

use super::{TemplateForm, lists::listed, optional_count, percent, typed_count};
use crate::{
    discount::DiscountInput,
    locale::Locale,
    money::Currency,
    refusal::{At, Reason, Refusal},
    text,
};

/// The choices of `reward` that need no percentage typed, each with the percent that comes off.
const REWARDS: [(&str, f64); 2] = [("free", 100.0), ("half", 50.0)];

impl TemplateForm {
    /// Fills in the fields that state `discount`.
    pub fn show_discount(&mut self, discount: DiscountInput, currency: Currency) {
        let money = |amount: Option<i64>| amount.map(|n| currency.typed(n)).unwrap_or_default();
        let kind = match discount {
            DiscountInput::Amount { amount } => {
                self.amount = currency.typed(amount);
                "amount"
            }
            DiscountInput::Percent { percent, cap } => {
                (self.percent, self.cap) = (percent.to_string(), money(cap));
                "percent"
            }
            DiscountInput::FreeItem {} => "free_item",
            DiscountInput::Every { spend, amount, cap } => {
                (self.every_spend, self.amount) = (currency.typed(spend), currency.typed(amount));
                self.cap = money(cap);
                "every"
            }
            DiscountInput::Tiers { tiers } => {
                self.show_tiers(&tiers, currency);
                "tiers"
            }
            DiscountInput::BuyGet { buy, get, percent, max_sets, get_skus } => {
                (self.buy, self.get) = (buy.to_string(), get.to_string());
                match REWARDS.into_iter().find(|(_, off)| *off == percent) {
                    Some((reward, _)) => self.reward = reward.into(),
                    None => (self.reward, self.percent) = ("percent".into(), percent.to_string()),
                }
                self.max_sets = typed_count(max_sets);
                self.get_skus = get_skus.unwrap_or_default().join("\n");
                "buy_get"
            }
            DiscountInput::Price { unit_price, max_units } => {
                (self.unit_price, self.max_units) =
                    (currency.typed(unit_price), typed_count(max_units));
                "price"
            }
        };
        self.kind = kind.into();
    }

    pub(super) fn discount(&self, currency: Currency) -> Result<DiscountInput, Refusal> {
        let amount = || currency.read(&self.amount).at("discount.amount");
        let percent = || percent::read(&self.percent, &self.percent_unit).at("discount.percent");
        let cap =
            || text::filled(&self.cap).map(|cap| currency.read(cap)).transpose().at("discount.cap");
        Ok(match self.kind.as_str() {
            "amount" => DiscountInput::Amount { amount: amount()? },
            "percent" => DiscountInput::Percent { percent: percent()?, cap: cap()? },
            "free_item" => DiscountInput::FreeItem {},
            "every" => DiscountInput::Every {
                spend: currency.read(&self.every_spend).at("discount.spend")?,
                amount: amount()?,
                cap: cap()?,
            },
            "tiers" => DiscountInput::Tiers { tiers: self.tiers(currency)? },
            "buy_get" => DiscountInput::BuyGet {
                buy: text::whole_number(&self.buy).at("discount.buy")?,
                get: text::whole_number(&self.get).at("discount.get")?,
                percent: match REWARDS.into_iter().find(|(reward, _)| *reward == self.reward) {
                    Some((_, off)) => off,
                    None => percent()?,
                },
                max_sets: optional_count(&self.max_sets).at("discount.max_sets")?,
                get_skus: listed(&self.get_skus),
            },
            "price" => DiscountInput::Price {
                unit_price: currency.read(&self.unit_price).at("discount.unit_price")?,
                max_units: optional_count(&self.max_units).at("discount.max_units")?,
            },
            _ => return Err(Reason::Required.at("discount")),
        })
    }

    pub fn is_in_zhe(&self) -> bool {
        self.percent_unit == percent::ZHE
    }

    /// Restates the percentage as readers of `locale` do.
    pub fn state_percent_for(&mut self, locale: Locale) {
        let is_zhe = percent::restate(&mut self.percent, &self.percent_unit, locale);
        self.percent_unit = if is_zhe { percent::ZHE } else { "" }.into();
    }
}
