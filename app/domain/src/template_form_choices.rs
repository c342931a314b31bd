//! The parts of a template's form that depend on a choice or on the template's state: the unit of a
//! percentage, a weekly schedule, and the fields that can no longer change.

use strum::IntoEnumIterator;

use crate::{
    guards::Guards,
    guards_form,
    id::TemplateId,
    locale::Locale,
    refusal::{At, Reason, Refusal},
    rules::Weekday,
    series::SeriesInput,
    template_form::TemplateForm,
    text, zhe,
};

const GUARDS: [&str; 2] = ["verified_only", "proof_of_work"];

impl TemplateForm {
    pub fn is_in_zhe(&self) -> bool {
        self.percent_unit == "zhe"
    }

    /// Reads the percentage in the unit that was posted with it.
    pub(crate) fn basis_points(&self) -> Result<i64, Reason> {
        match self.is_in_zhe() {
            true => zhe::read(&self.percent).map(i64::from),
            false => text::decimal(&text::plain(&self.percent).replace('%', ""), 2),
        }
    }

    /// Restates the percentage as readers of `locale` do. One that is not valid stays as it was
    /// typed, in its own unit.
    pub fn state_percent_for(&mut self, locale: Locale) {
        let wants_zhe = locale == Locale::Chinese;
        if wants_zhe == self.is_in_zhe() {
            return;
        }
        match self.basis_points() {
            Ok(points @ 1..=10_000) if wants_zhe => self.percent = zhe::typed(points as u16),
            Ok(points @ 1..=10_000) => self.percent = (points as f64 / 100.0).to_string(),
            Err(Reason::Required) => {}
            _ => return,
        }
        self.percent_unit = if wants_zhe { "zhe" } else { "" }.into();
    }

    /// Returns the guards that were chosen, which are not checked yet.
    pub fn guards(&self) -> Guards {
        guards_form::read(&self.who, &self.member_list_id, &self.ticked)
    }

    /// True if the form asks for a recurring drop, which only first come, first served can do.
    pub fn is_weekly(&self) -> bool {
        self.opens_when == "weekly" && self.audience == "drop" && self.allocation != "draw"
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

    /// Takes from `stored` the fields that are fixed once somebody holds the coupon.
    pub fn restore_value(&mut self, stored: &Self) {
        for (typed, stored) in [
            (&mut self.kind, &stored.kind),
            (&mut self.amount, &stored.amount),
            (&mut self.percent, &stored.percent),
            (&mut self.percent_unit, &stored.percent_unit),
            (&mut self.cap, &stored.cap),
            (&mut self.min_spend, &stored.min_spend),
            (&mut self.skus, &stored.skus),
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
