//! The rows of a coupon's form for a discount in tiers.

use std::sync::LazyLock;

use dibs_domain::{discount::MAX_TIERS, locale::Locale, template_form::TierRow};
use leptos::prelude::*;

use super::essentials::Editor;
use crate::kit::form;

/// At least this many rows are in sight. The empty ones after them are folded away.
const ROWS_IN_SIGHT: usize = 3;

/// One row's names in the form, and in the engine's refusals.
struct Names {
    fields: [String; 3],
    errors: [String; 3],
}

static NAMES: LazyLock<Vec<Names>> = LazyLock::new(|| {
    let names = |index: usize| Names {
        fields: TierRow::names(index),
        errors: ["min_spend", "amount", "percent"]
            .map(|it| format!("discount.tiers[{index}].{it}")),
    };
    (0..MAX_TIERS).map(names).collect()
});

impl Editor<'_> {
    pub fn tiers(&self) -> AnyView {
        let (language, mut rows) = (self.form.language, self.typed.tier_rows(self.shop.currency));
        let mut in_sight = rows.len();
        if self.fixed.value.is_none() {
            in_sight = in_sight.max(ROWS_IN_SIGHT);
            rows.resize(MAX_TIERS, TierRow::default());
        }
        let stated = rows.into_iter().map(|row| row.stated_for(language.0));
        let mut shown = Vec::from_iter(stated.enumerate().map(|(at, row)| self.tier(at, &row)));
        let spare = shown.split_off(in_sight);
        let spare = (!spare.is_empty()).then(|| {
            let more = language.say("deal-more-tiers");
            view! { <details><summary>{more}</summary><div class="stack">{spare}</div></details> }
        });
        view! {
            <div class="stack for-tiers">
                {shown}
                {spare}
                <p class="hint">{language.say("deal-tiers-lead")}</p>
            </div>
        }
        .into_any()
    }

    fn tier(&self, index: usize, row: &TierRow) -> AnyView {
        let (language, is_fixed) = (self.form.language, self.fixed.value.is_some());
        let names: &'static Names = &NAMES[index];
        let ([spend, off, unit], [spend_error, amount_error, percent_error]) =
            (&names.fields, &names.errors);
        let chosen = if row.is_percent() { row.unit.as_str() } else { "amount" };
        let is_zhe = if row.is_percent() { chosen == "zhe" } else { language.0 == Locale::Chinese };
        let percent = if is_zhe { ("zhe", "折") } else { ("percent", "%") };
        let units = [("amount", language.currency_sign(self.shop)), percent].into_iter();
        let units = units.filter(|(unit, _)| !is_fixed || *unit == chosen);
        let units = units.map(|(unit, sign)| (unit.to_owned(), sign.to_owned())).collect();
        let options = form::options(units, chosen);
        let unit = view! { <select name=unit.clone() aria-label=language.say("deal-tier-unit")>{options}</select> };
        let off_error = if row.is_percent() { percent_error } else { amount_error };
        let off = self.form.field(off, "deal-tier-off", &row.off).error_field(off_error);
        let spend = self.money(spend, "deal-tier-spend", &row.spend).error_field(spend_error);
        let title = language.fill("deal-tier", &[("number", (index + 1).into())]);
        view! {
            <fieldset class="deal-row deal-tier">
                <legend class="unseen">{title}</legend>
                {spend.input()}
                {off.keypad("decimal").unit(unit).fixed(is_fixed).input()}
            </fieldset>
        }
        .into_any()
    }
}
