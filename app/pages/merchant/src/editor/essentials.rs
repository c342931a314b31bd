//! The part of a coupon's form that everyone fills in: its name, its worth, how many, and when.
//! The style sheet hides the `for-…` parts that the choices make needless.

use dibs_domain::{rules::Weekday, shop::Shop, template_form::TemplateForm};
use leptos::prelude::*;
use strum::IntoEnumIterator;

use super::fixed::Fixed;
use crate::kit::form::{self, Field, Form};

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub form: Form<'a>,
    pub typed: &'a TemplateForm,
    pub shop: &'a Shop,
    pub fixed: Fixed,
    pub goal: &'static str,
    pub is_new: bool,
}

impl<'a> Editor<'a> {
    pub fn essentials(&self) -> AnyView {
        let Self { form, typed, fixed, goal, .. } = *self;
        let stock_label = match goal {
            _ if fixed.stock => "field-fixed-stock",
            "send" => "editor-stock-send",
            "code" => "editor-stock-code",
            "draw" => "editor-stock-draw",
            _ => "editor-stock-drop",
        };
        view! {
            <section class="card stack">
                {form.field("name", "field-name", &typed.name).input()}
                <div class="for-code">{form.field("public_code", "field-public_code", &typed.public_code).fixed(fixed.audience).input()}</div>
                {self.discount()}
                {form.field("stock", stock_label, &typed.stock).keypad("numeric").fixed(fixed.stock).input()}
                <div class="stack for-drop">
                    {self.opening()}
                    {(goal == "draw").then(|| self.closing())}
                </div>
            </section>
        }
        .into_any()
    }

    fn discount(&self) -> AnyView {
        let Self { form, typed, .. } = *self;
        let is_fixed = self.fixed.value.is_some();
        let (label, unit) =
            if typed.is_in_zhe() { ("editor-zhe", "折") } else { ("field-percent", "%") };
        let percent = form.field("percent", label, &typed.percent).error_field("discount.percent");
        view! {
            {self.why_fixed()}
            {form.radios("kind", &["amount", "percent", "free_item"], &typed.kind, is_fixed)}
            {form.error_at("discount")}
            <div class="for-amount">
                {self.money("amount", "field-amount", &typed.amount).error_field("discount.amount").input()}
            </div>
            <div class="for-percent pair">
                {form::hidden(&[("percent_unit", typed.percent_unit.as_str())])}
                {percent.keypad("decimal").unit(unit).fixed(is_fixed).input()}
                {self.money("cap", "field-cap", &typed.cap).error_field("discount.cap").input()}
            </div>
            <div class="for-free">
                {self.money("item_value", "field-item_value", &typed.item_value).fixed(false).input()}
            </div>
        }
        .into_any()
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
}
