//! The sections of a template's form that say what it is worth, how many there are, and for how long.

use dibs_domain::{shop::Shop, template_form::TemplateForm};
use leptos::prelude::*;

use crate::kit::form::{self, Field, Form};

pub struct Editor<'a> {
    pub form: Form<'a>,
    pub typed: &'a TemplateForm,
    pub shop: &'a Shop,
    pub is_draft: bool,
    /// True if the coupon's value can no longer change, because somebody holds one or `is_promised`
    /// is set.
    pub is_issued: bool,
    /// True if the template is a draw that has opened, which fixes its prizes.
    pub is_promised: bool,
}

impl<'a> Editor<'a> {
    pub fn value(&self) -> AnyView {
        let Self { form, typed, is_issued, .. } = *self;
        let language = form.language;
        let percent =
            form.field("percent", "field-percent", &typed.percent).error_field("discount.percent");
        view! {
            <section class="card stack">
                <h2>{language.say("section-value")}</h2>
                {is_issued.then(|| view! { <p class="notice info">{language.say(if self.is_promised { "reason-fixed_once_entered" } else { "reason-fixed_once_issued" })}</p> })}
                {form.field("name", "field-name", &typed.name).input()}
                {form.radios("kind", &["amount", "percent", "free_item"], &typed.kind, is_issued)}
                <div class="for-amount">
                    {self.money("amount", "field-amount", &typed.amount).error_field("discount.amount").input()}
                </div>
                <div class="for-percent pair">
                    {percent.keypad("decimal").unit("%").fixed(is_issued).input()}
                    {self.money("cap", "field-cap", &typed.cap).error_field("discount.cap").input()}
                </div>
                {self.money("min_spend", "field-min_spend", &typed.min_spend).input()}
                {form.field("skus", "field-skus", &typed.skus).fixed(is_issued).area()}
                {form.field("terms", "field-terms", &typed.terms).fixed(is_issued).area()}
            </section>
        }
        .into_any()
    }

    pub fn supply(&self) -> AnyView {
        let Self { form, typed, .. } = *self;
        let stock_label = if self.is_draft { "field-stock" } else { "field-fixed-stock" };
        view! {
            <section class="card stack">
                <h2>{form.language.say("section-supply")}</h2>
                {form.radios("audience", &["drop", "private", "code"], &typed.audience, !self.is_draft)}
                <div class="for-code">{form.field("public_code", "field-public_code", &typed.public_code).fixed(!self.is_draft).input()}</div>
                <div class="for-grab">{form.allocation(&typed.allocation, !self.is_draft)}</div>
                <div class="pair">
                    {form.field("stock", stock_label, &typed.stock).keypad("numeric").fixed(!self.is_draft).input()}
                    {form.field("per_person", "field-per_person", &typed.per_person).keypad("numeric").input()}
                </div>
                <div class="pair for-drop">
                    {form.field("opens_at", "field-opens_at", &typed.opens_at).kind("datetime-local").input()}
                    {form.field("closes_at", "field-closes_at", &typed.closes_at).kind("datetime-local").input()}
                </div>
                <p class="hint">{form.language.zone_note(self.shop)}</p>
                <div class="for-drop">{form.guards(|name| typed.ticked.contains_key(name))}</div>
            </section>
        }
        .into_any()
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
        view! {
            <section class="card stack">
                <h2>{language.say("section-validity")}</h2>
                <p class="hint">{language.say("section-validity-lead")}</p>
                {lasts.keypad("numeric").unit(unit).input()}
                <div class="pair">
                    {form.field("valid_from", "field-valid_from", &typed.valid_from).kind("datetime-local").input()}
                    {form.field("valid_until", "field-valid_until", &typed.valid_until).kind(until_kind).input()}
                </div>
                {form.field("expiry_notice_days", "field-expiry_notice_days", &typed.expiry_notice_days).keypad("numeric").unit(language.say("notice-unit")).input()}
            </section>
        }
        .into_any()
    }

    fn money(&self, name: &'static str, label: &'static str, typed: &str) -> Field<'a> {
        let field = self.form.field(name, label, typed).keypad("decimal");
        field.unit(self.shop.currency.code()).fixed(self.is_issued)
    }
}
