//! The rows of a form for a discount in tiers.

use super::{TemplateForm, percent};
use crate::{
    discount::{MAX_TIERS, TierInput},
    locale::Locale,
    money::Currency,
    refusal::{At, Refusal},
    text,
};

/// One tier as it is typed.
#[derive(Clone, Debug, Default)]
pub struct TierRow {
    pub spend: String,
    pub off: String,
    /// What `off` is counted in: `percent`, `zhe`, or else money.
    pub unit: String,
}

impl TierRow {
    /// Returns the names of a row's fields: its spend, what comes off, and the unit of that.
    pub fn names(index: usize) -> [String; 3] {
        ["spend", "off", "unit"].map(|part| format!("tier_{index}_{part}"))
    }

    pub fn is_percent(&self) -> bool {
        matches!(self.unit.as_str(), "percent" | percent::ZHE)
    }

    /// Restates a percentage as readers of `locale` do.
    pub fn stated_for(mut self, locale: Locale) -> Self {
        if self.is_percent() {
            let is_zhe = percent::restate(&mut self.off, &self.unit, locale);
            self.unit = if is_zhe { percent::ZHE } else { "percent" }.into();
        }
        self
    }

    fn read(&self, index: usize, currency: Currency) -> Result<TierInput, Refusal> {
        let field = |name: &str| format!("discount.tiers[{index}].{name}");
        let min_spend = currency.read(&self.spend).at(&field("min_spend"))?;
        let (amount, percent) = match self.is_percent() {
            true => (None, Some(percent::read(&self.off, &self.unit).at(&field("percent"))?)),
            false => (Some(currency.read(&self.off).at(&field("amount"))?), None),
        };
        Ok(TierInput { min_spend, amount, percent })
    }
}

impl TemplateForm {
    /// Returns the rows that have anything in them, from the lowest spend up. A refusal names a
    /// tier by its place here, so the page shows the rows in this order too.
    pub fn tier_rows(&self, currency: Currency) -> Vec<TierRow> {
        let row = |index| {
            let typed = |name: String| self.ticked.get(&name).cloned().unwrap_or_default();
            let [spend, off, unit] = TierRow::names(index).map(typed);
            TierRow { spend, off, unit }
        };
        let is_used = |row: &TierRow| text::filled(&row.spend).or(text::filled(&row.off)).is_some();
        let mut rows = Vec::from_iter((0..MAX_TIERS).map(row).filter(is_used));
        rows.sort_by_key(|row| currency.read(&row.spend).unwrap_or(i64::MAX));
        rows
    }

    pub(super) fn show_tiers(&mut self, tiers: &[TierInput], currency: Currency) {
        for (index, tier) in tiers.iter().enumerate() {
            let (off, unit) = match tier.percent {
                Some(percent) => (percent.to_string(), "percent"),
                None => (currency.typed(tier.amount.unwrap_or_default()), "amount"),
            };
            let typed = [currency.typed(tier.min_spend), off, unit.to_owned()];
            self.ticked.extend(TierRow::names(index).into_iter().zip(typed));
        }
    }

    pub(super) fn tiers(&self, currency: Currency) -> Result<Vec<TierInput>, Refusal> {
        let rows = self.tier_rows(currency);
        text::at_least_one(&rows).at("discount.tiers[0].min_spend")?;
        rows.iter().enumerate().map(|(index, row)| row.read(index, currency)).collect()
    }
}
