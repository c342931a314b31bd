//! The fields of a coupon's form that say how it is given out, and within what limits. A field
//! that the goal is about is asked for first, and the others are folded away.

use dibs_domain::template_form::TemplateForm;
use leptos::prelude::*;

use super::essentials::Editor;
use crate::kit::form;

const AUDIENCES: [&str; 4] = ["drop", "private", "code", "automatic"];

impl Editor<'_> {
    pub fn giving_first(&self) -> AnyView {
        let Self { form, typed, fixed, goal, .. } = *self;
        let label = match goal {
            _ if fixed.stock => "field-fixed-stock",
            "send" => "editor-stock-send",
            "code" => "editor-stock-code",
            "draw" => "editor-stock-draw",
            _ => "editor-stock-drop",
        };
        let code = form.field("public_code", "field-public_code", &typed.public_code);
        let stock = form.field("stock", label, &typed.stock).keypad("numeric").fixed(fixed.stock);
        view! {
            {self.asks_audience_first().then(|| self.audience())}
            <div class="for-code">{code.fixed(fixed.audience).input()}</div>
            <div class="not-automatic not-own">{stock.input()}</div>
            {(goal == "automatic").then(|| self.budget())}
            {(goal == "own").then(|| self.own_codes())}
        }
        .into_any()
    }

    pub fn giving_fold(&self) -> AnyView {
        let Self { form, typed, fixed, goal, .. } = *self;
        let (has_closing, has_budget, has_own_codes) =
            (goal != "draw", goal != "automatic", goal != "own");
        let fields = view! {
            {self.limits()}
            {has_budget.then(|| self.budget())}
            {has_closing.then(|| self.closing())}
            <div class="for-grab">{form.bot_check(typed.guards().proof_of_work)}</div>
            {fixed.audience.then(|| view! { <p class="notice info">{form.language.say("editor-published")}</p> })}
            {(!self.asks_audience_first()).then(|| self.audience())}
            <div class="for-grab">
                {form.allocation(&typed.allocation, fixed.audience)}
                {form.error_at("allocation")}
            </div>
            {has_own_codes.then(|| self.own_codes())}
        };
        let mut errors = vec!["per_person", "allocation"];
        errors.extend(typed.is_automatic().then_some("stock"));
        errors.extend(has_closing.then_some("closes_at"));
        errors.extend(has_budget.then_some("budget"));
        errors.extend(["own_codes", "own_code_link"].into_iter().filter(|_| has_own_codes));
        form.fold("editor-fold-audience", &errors, fields)
    }

    /// True if what she chose under New offer did not say who gets the offer.
    fn asks_audience_first(&self) -> bool {
        self.preset.is_some() || self.goal == "own"
    }

    fn audience(&self) -> AnyView {
        let choices = if self.goal == "own" { &AUDIENCES[..2] } else { &AUDIENCES[..] };
        self.form.radios("audience", choices, &self.typed.audience, self.fixed.audience)
    }

    fn limits(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        let each = form.field("per_person", "field-per_person", &typed.per_person);
        let uses = form.field("automatic_stock", "deal-uses", &typed.automatic_stock);
        let uses_each =
            form.field("automatic_per_person", "deal-uses-each", &typed.automatic_per_person);
        view! {
            <div class="not-automatic">
                {each.keypad("numeric").input()}
                <p class="hint for-code">{form.language.say("deal-empty-for-no-limit")}</p>
            </div>
            <div class="pair for-automatic">
                {uses.error_field("stock").keypad("numeric").fixed(fixed.stock).input()}
                {uses_each.error_field("per_person").keypad("numeric").input()}
            </div>
        }
        .into_any()
    }

    fn budget(&self) -> AnyView {
        let field = self.form.field("budget", "field-budget", &self.typed.budget).money(self.shop);
        view! { <div class="for-shared">{field.input()}</div> }.into_any()
    }

    fn own_codes(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        if fixed.own_codes && !typed.has_own_codes() {
            return ().into_any();
        }
        let (name, label) = (TemplateForm::OWN_CODES, form.language.say("deal-own-codes"));
        let tick = form::checkbox(name, label, typed.has_own_codes(), fixed.own_codes);
        let link = form.field("own_code_link", "field-own_code_link", &typed.own_code_link);
        view! {
            <div class="stack not-shared">
                {form.group("field-own_codes", vec![tick])}
                {form.error_at("own_codes")}
                <div class="for-own">{link.keypad("url").input()}</div>
            </div>
        }
        .into_any()
    }
}
