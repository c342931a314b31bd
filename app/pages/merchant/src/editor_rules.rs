//! The section of a template's form that says when, where and with what it may be spent.

use leptos::prelude::*;

use super::editor_fields::Editor;
use crate::kit::form;

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

impl Editor<'_> {
    pub fn rules(&self) -> AnyView {
        let Self { form, typed, shop, is_issued, .. } = *self;
        let language = form.language;
        let tick = |name: &str, label| {
            form::checkbox(name, label, typed.ticked.contains_key(name), is_issued)
        };
        let days = DAYS.map(|day| tick(&format!("day_{day}"), language.say(&format!("day-{day}"))));
        let branches: Vec<AnyView> = shop
            .branches
            .iter()
            .map(|branch| (format!("branch_{}", branch.id), branch))
            .filter(|(name, branch)| !branch.is_closed || typed.ticked.contains_key(name))
            .map(|(name, branch)| tick(&name, branch.name.clone()))
            .collect();
        let switches = ["stackable", "holder_only", "restore_on_refund"]
            .map(|name| tick(name, language.say(&format!("field-{name}"))));
        let time = |name, label, typed, error_field| {
            form.field(name, label, typed)
                .error_field(error_field)
                .kind("time")
                .fixed(is_issued)
                .input()
        };
        view! {
            <section class="card stack">
                <h2>{language.say("section-rules")}</h2>
                {form.group("field-weekdays", days.into())}
                <div class="pair">
                    {time("hours_from", "field-hours-from", &typed.hours_from, "hours.from")}
                    {time("hours_until", "field-hours-until", &typed.hours_until, "hours.until")}
                </div>
                {(!branches.is_empty()).then(|| form.group("field-branches", branches))}
                {form.radios("applies_to", &["goods", "shipping"], &typed.applies_to, is_issued)}
                {form.group("field-switches", switches.into())}
            </section>
        }
        .into_any()
    }
}
