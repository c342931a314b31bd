//! The part of a coupon's form that everyone fills in: its name, its worth, how many, and when.
//! The style sheet hides the `for-…` parts that the choices make needless.

use dibs_domain::{rules::Weekday, shop::Shop, template_form::TemplateForm};
use leptos::prelude::*;
use strum::IntoEnumIterator;

use super::{fixed::Fixed, presets::SECOND_CUP};
use crate::kit::form::{self, Field, Form};

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub form: Form<'a>,
    pub typed: &'a TemplateForm,
    pub shop: &'a Shop,
    pub fixed: Fixed,
    pub goal: &'static str,
    /// The deal that a new offer was started from, if any.
    pub preset: Option<&'static str>,
    pub is_new: bool,
}

impl<'a> Editor<'a> {
    pub fn essentials(&self) -> AnyView {
        let Self { form, typed, goal, .. } = *self;
        view! {
            <section class="card stack">
                {form.field("name", "field-name", &typed.name).input()}
                {self.asks_headline_first().then(|| self.headline())}
                {self.discount()}
                {self.is_about_items().then(|| self.products("deal-products"))}
                {self.giving_first()}
                <div class="stack for-drop">
                    {self.opening()}
                    {(goal == "draw").then(|| self.closing())}
                </div>
            </section>
        }
        .into_any()
    }

    /// True if a preset wrote the headline, which she must see in order to change it with the deal.
    pub fn asks_headline_first(&self) -> bool {
        self.preset == Some(SECOND_CUP)
    }

    pub fn headline(&self) -> AnyView {
        self.form.field("headline", "field-headline", &self.typed.headline).input()
    }

    fn opening(&self) -> AnyView {
        let Self { form, typed, .. } = *self;
        let has_choice = !typed.opens_when.is_empty();
        let label = if has_choice { "editor-opens" } else { "field-opens_at" };
        let choices: &[&'static str] =
            if self.is_new { &["now", "later", "weekly"] } else { &["now", "later"] };
        view! {
            {has_choice.then(|| form.radios("opens_when", choices, &typed.opens_when, false))}
            <div class="stack for-later">
                {form.field("opens_at", label, &typed.opens_at).kind("datetime-local").input()}
                <p class="hint">{form.language.zone_note(self.shop)}</p>
            </div>
            {(has_choice && self.is_new).then(|| self.weekly())}
        }
        .into_any()
    }

    fn weekly(&self) -> AnyView {
        let Self { form, typed, .. } = *self;
        let language = form.language;
        let day = |day: Weekday| {
            let (name, label) =
                (TemplateForm::repeat_box(day), format!("day-{}", <&str>::from(day)));
            form::checkbox(&name, language.say(&label), typed.ticked.contains_key(&name), false)
        };
        let days = form.group("field-series-days", Weekday::iter().map(day).collect());
        let time = form.field("repeat_time", "field-series-time", &typed.repeat_time);
        let length = form.field("repeat_minutes", "field-series-open", &typed.repeat_minutes);
        view! {
            <div class="stack for-weekly">
                {days}
                {form.error_at("weekdays")}
                <div class="pair">
                    {time.error_field("time").kind("time").input()}
                    {length.error_field("open_minutes").keypad("numeric").unit(language.say("unit-minutes")).input()}
                </div>
                <p class="hint">{language.say("editor-weekly-lead")}" "{language.zone_note(self.shop)}</p>
            </div>
        }
        .into_any()
    }

    /// Renders the closing time, which only a draw must have.
    pub fn closing(&self) -> AnyView {
        let label = if self.goal == "draw" { "editor-draw-closes" } else { "field-closes_at" };
        let field = self.form.field("closes_at", label, &self.typed.closes_at);
        view! { <div class="for-drop for-once">{field.kind("datetime-local").input()}</div> }
            .into_any()
    }

    pub fn why_fixed(&self) -> AnyView {
        let why = self.fixed.value.map(|key| self.form.language.say(key));
        why.map(|why| view! { <p class="notice info">{why}</p> }).into_any()
    }

    /// Starts a field for an amount, which is fixed with the coupon's value.
    pub fn money(&self, name: &'static str, label: &'static str, typed: &str) -> Field<'a> {
        self.form.field(name, label, typed).money(self.shop).fixed(self.fixed.value.is_some())
    }

    /// Starts a field for a number of items, which is fixed with the coupon's value.
    pub fn count(&self, name: &'static str, label: &'static str, typed: &str) -> Field<'a> {
        self.form.field(name, label, typed).keypad("numeric").fixed(self.fixed.value.is_some())
    }
}
