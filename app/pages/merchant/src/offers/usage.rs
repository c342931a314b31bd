//! The cards on the page of a public code or an automatic offer: how it is used, and its budget.

use dibs_domain::{shop::Shop, spec::Audience, template::Template};
use dibs_islands::CopyButton;
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::links;

/// Renders how customers come by an offer of which nobody holds a coupon, if it is one.
pub fn how_to_use(language: Language, template: &Template) -> AnyView {
    let code = template.spec.public_code.as_ref().map(|code| code.as_str().to_owned());
    let (title, lead) = match template.spec.audience {
        Audience::Code => ("field-public_code", "public-code-lead"),
        Audience::Automatic => ("offers-kind-automatic", "automatic-lead"),
        Audience::Drop | Audience::Private => return ().into_any(),
    };
    let uses = format!("{}/redemptions?template={}", links::shop(template.shop), template.id);
    let shown = code.clone().map(|code| view! { <p class="offers-code">{code}</p> });
    let copy = code.map(|code| {
        view! { <CopyButton text=code label=language.say("copy") done=language.say("copied") /> }
    });
    view! {
        <section class="card stack">
            <h2>{language.say(title)}</h2>
            {shown}
            <p class="hint">{language.say(lead)}</p>
            <div class="actions">{copy}<a href=uses>{language.say("offers-uses")}</a></div>
        </section>
    }
    .into_any()
}

/// Says what is left of a `budget`, of which `spent` is gone.
pub fn budget_left(language: Language, shop: &Shop, budget: i64, spent: i64) -> String {
    let [left, total] = [(budget - spent).max(0), budget].map(|it| language.amount(it, shop));
    language.fill("offers-budget-left", &[("left", left.into()), ("total", total.into())])
}

pub fn budget_card(language: Language, shop: &Shop, budget: i64, spent: i64) -> AnyView {
    let (title, left) = (language.say("field-budget"), budget_left(language, shop, budget, spent));
    let (label, value) = (language.say("offers-budget-spent"), spent.to_string());
    view! {
        <section class="card stack">
            <h2>{title}</h2>
            <p><strong>{left}</strong></p>
            <progress max=budget.to_string() value=value aria-label=label></progress>
            <p class="hint">{language.say("offers-budget-lead")}</p>
        </section>
    }
    .into_any()
}
