//! The parts of a template's form that depend on a choice or on the template's state: a weekly
//! schedule, and the fields that can no longer change.

use strum::IntoEnumIterator;

use super::TemplateForm;
use crate::{
    guards::Guards,
    guards_form,
    id::TemplateId,
    refusal::{At, Refusal},
    rules::Weekday,
    series::SeriesInput,
    text,
};

const GUARDS: [&str; 2] = ["verified_only", "proof_of_work"];

impl TemplateForm {
    /// Returns the guards that were chosen, which are not checked yet.
    pub fn guards(&self) -> Guards {
        guards_form::read(&self.who, &self.member_list_id, &self.ticked)
    }

    /// True if the form asks for a recurring drop, which only first come, first served can do.
    pub fn is_weekly(&self) -> bool {
        let may_repeat =
            self.audience == "drop" && self.allocation != "draw" && !self.has_own_codes();
        self.opens_when == "weekly" && may_repeat
    }

    /// Returns the name of the checkbox that repeats the drop on `day`.
    pub fn repeat_box(day: Weekday) -> String {
        format!("repeat_{}", <&str>::from(day))
    }

    /// Parses the weekly schedule, if one was chosen. Its template does not exist yet.
    pub fn schedule(&self) -> Result<Option<SeriesInput>, Refusal> {
        if !self.is_weekly() {
            return Ok(None);
        }
        let days = Weekday::iter().filter(|day| self.ticked.contains_key(&Self::repeat_box(*day)));
        Ok(Some(SeriesInput {
            template_id: TemplateId(0),
            cron: None,
            weekdays: Some(days.collect()),
            time: Some(self.repeat_time.clone()),
            stock: text::whole_number(&self.stock).at("stock")?,
            open_minutes: text::whole_number(&self.repeat_minutes).at("open_minutes")?,
        }))
    }

    /// Takes from `stored` the fields that publishing fixes.
    pub fn restore_audience(&mut self, stored: &Self) {
        self.audience.clone_from(&stored.audience);
        self.public_code.clone_from(&stored.public_code);
        self.allocation.clone_from(&stored.allocation);
    }

    /// Takes from `stored` whether the codes are the merchant's own.
    pub fn restore_own_codes(&mut self, stored: &Self) {
        self.ticked.remove(Self::OWN_CODES);
        self.ticked.extend(stored.has_own_codes().then(|| (Self::OWN_CODES.into(), "on".into())));
    }

    /// Takes from `stored` the fields that are fixed once somebody holds the coupon.
    pub fn restore_value(&mut self, stored: &Self) {
        for (typed, stored) in [
            (&mut self.kind, &stored.kind),
            (&mut self.amount, &stored.amount),
            (&mut self.percent, &stored.percent),
            (&mut self.percent_unit, &stored.percent_unit),
            (&mut self.cap, &stored.cap),
            (&mut self.every_spend, &stored.every_spend),
            (&mut self.buy, &stored.buy),
            (&mut self.get, &stored.get),
            (&mut self.reward, &stored.reward),
            (&mut self.max_sets, &stored.max_sets),
            (&mut self.get_skus, &stored.get_skus),
            (&mut self.unit_price, &stored.unit_price),
            (&mut self.max_units, &stored.max_units),
            (&mut self.min_spend, &stored.min_spend),
            (&mut self.min_spend_counts, &stored.min_spend_counts),
            (&mut self.min_quantity, &stored.min_quantity),
            (&mut self.skus, &stored.skus),
            (&mut self.tags, &stored.tags),
            (&mut self.except_skus, &stored.except_skus),
            (&mut self.except_tags, &stored.except_tags),
            (&mut self.terms, &stored.terms),
            (&mut self.applies_to, &stored.applies_to),
            (&mut self.hours_from, &stored.hours_from),
            (&mut self.hours_until, &stored.hours_until),
        ] {
            typed.clone_from(stored);
        }
        let is_guard = |name: &str| GUARDS.contains(&name);
        self.ticked.retain(|name, _| is_guard(name));
        self.ticked.extend(stored.ticked.clone().into_iter().filter(|(name, _)| !is_guard(name)));
    }
}
