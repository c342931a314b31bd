//! The parts of a coupon's form that most people can leave alone. Each lists the refusals that
//! unfold it.

use leptos::prelude::*;

use super::essentials::Editor;
use crate::kit::{branches, form};

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

impl Editor<'_> {
    /// `is_photo_removed` is `None` if there is no photo to remove.
    pub fn look(&self, is_photo_removed: Option<bool>) -> AnyView {
        let Self { form, typed, .. } = *self;
        let remove = |is_ticked| {
            let label = form.language.say("editor-photo-remove");
            view! { <div class="choices">{form::checkbox("remove_photo", label, is_ticked, false)}</div> }
        };
        let fields = view! {
            {form.field("headline", "field-headline", &typed.headline).input()}
            {form.field("picture", "field-photo", "").picture()}
            {is_photo_removed.map(remove)}
        };
        form.fold("editor-fold-look", &["headline", "picture"], fields)
    }

    pub fn conditions(&self) -> AnyView {
        let Self { form, typed, shop, .. } = *self;
        let (language, is_fixed) = (form.language, self.fixed.value.is_some());
        let tick = |name: &str, label| {
            form::checkbox(name, label, typed.ticked.contains_key(name), is_fixed)
        };
        let days = DAYS.map(|day| tick(&format!("day_{day}"), language.say(&format!("day-{day}"))));
        let switches = ["stackable", "holder_only", "restore_on_refund"]
            .map(|name| tick(name, language.say(&format!("field-{name}"))));
        let time = |name, label, typed, error_field| {
            let field = form.field(name, label, typed).error_field(error_field);
            field.kind("time").fixed(is_fixed).input()
        };
        let fields = view! {
            {self.why_fixed()}
            {self.money("min_spend", "field-min_spend", &typed.min_spend).input()}
            {form.field("skus", "field-skus", &typed.skus).fixed(is_fixed).area()}
            {form.group("field-weekdays", days.into())}
            <div class="pair">
                {time("hours_from", "field-hours-from", &typed.hours_from, "hours.from")}
                {time("hours_until", "field-hours-until", &typed.hours_until, "hours.until")}
            </div>
            {branches::pick_many(form, shop, &typed.ticked, is_fixed)}
            {form.radios("applies_to", &["goods", "shipping"], &typed.applies_to, is_fixed)}
            {form.group("field-switches", switches.into())}
            {form.field("terms", "field-terms", &typed.terms).fixed(is_fixed).area()}
        };
        let errors = ["min_spend", "skus", "hours", "branches", "terms"];
        form.fold("editor-fold-conditions", &errors, fields)
    }

    pub fn validity(&self) -> AnyView {
        let Self { form, typed, .. } = *self;
        let language = form.language;
        let units =
            ["days", "hours"].map(|unit| (unit.to_owned(), language.say(&format!("unit-{unit}"))));
        let unit = view! {
            <select name="valid_unit" aria-label=language.say("unit")>{form::options(units.into(), &typed.valid_unit)}</select>
        };
        let lasts = form
            .field("valid_for", "field-valid_hours", &typed.valid_for)
            .error_field("valid_hours");
        // The API may have set an exact time, which a date field would lose.
        let until_kind = if typed.valid_until.contains('T') { "datetime-local" } else { "date" };
        let fields = view! {
            <p class="hint">{language.say("section-validity-lead")}</p>
            {lasts.keypad("numeric").unit(unit).input()}
            <div class="pair">
                {form.field("valid_from", "field-valid_from", &typed.valid_from).kind("datetime-local").input()}
                {form.field("valid_until", "field-valid_until", &typed.valid_until).kind(until_kind).input()}
            </div>
            {form.field("expiry_notice_days", "field-expiry_notice_days", &typed.expiry_notice_days).keypad("numeric").unit(language.say("notice-unit")).input()}
        };
        let errors = ["valid_hours", "valid_from", "valid_until", "expiry_notice_days"];
        form.fold("editor-fold-validity", &errors, fields)
    }

    pub fn audience(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        let has_closing = self.goal != "draw";
        let fields = view! {
            {form.field("per_person", "field-per_person", &typed.per_person).keypad("numeric").input()}
            {has_closing.then(|| self.closing())}
            <div class="for-grab">{form.bot_check(typed.guards().proof_of_work)}</div>
            {fixed.audience.then(|| view! { <p class="notice info">{form.language.say("editor-published")}</p> })}
            {form.radios("audience", &["drop", "private", "code"], &typed.audience, fixed.audience)}
            <div class="for-grab">
                {form.allocation(&typed.allocation, fixed.audience)}
                {form.error_at("allocation")}
            </div>
        };
        let mut errors = vec!["per_person", "allocation"];
        errors.extend(has_closing.then_some("closes_at"));
        form.fold("editor-fold-audience", &errors, fields)
    }
}
