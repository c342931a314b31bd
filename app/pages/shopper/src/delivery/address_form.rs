//! The address form, whose fields follow the country. Its `autocomplete` names let a browser fill it.

use dibs_domain::shipping::{AddressForm, Format, KEPT_DAYS_AFTER_SHIPPING, Part, countries};
use dibs_engine::goods::orders::OrderDetails;
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::form::{Form, hidden, options};

pub fn view(form: Form, placed: &OrderDetails, typed: &AddressForm) -> AnyView {
    let (language, rules) = (form.language, Format::of(&typed.country));
    let fields = Vec::from_iter(rules.parts().into_iter().map(|it| part(form, &rules, typed, it)));
    let days = [("days", KEPT_DAYS_AFTER_SHIPPING.into())];
    view! {
        <form class="stack" method="post" action=format!("/orders/{}/address", placed.order.id) novalidate>
            // Enter presses a form's first button, which must not be the one for the country.
            <button class="unseen" tabindex="-1" aria-hidden="true"></button>
            {form.alert()}
            {country(language, placed.sale().delivery.countries(), &typed.country)}
            {fields}
            <button class="button primary big">{language.say("address-save")}</button>
            <p class="hint">{language.fill("address-kept", &days)}</p>
        </form>
    }
    .into_any()
}

/// Renders the choice of country, with a button that fetches another country's fields.
fn country(language: Language, served: &[String], chosen: &str) -> AnyView {
    let name = |code: &String| countries::name_of(code, language.0).to_owned();
    if let [only] = served {
        let text = language.fill("address-only-country", &[("country", name(only).into())]);
        return view! { <p class="hint">{text}</p>{hidden(&[("country", only.as_str())])} }
            .into_any();
    }
    let mut choices = Vec::from_iter(served.iter().map(|code| (code.clone(), name(code))));
    choices.sort_by_cached_key(|(_, text)| countries::sort_key(text));
    view! {
        <div class="field address-country">
            <label for="country">{language.say("address-country")}</label>
            <select id="country" name="country" autocomplete="shipping country">{options(choices, chosen)}</select>
            <button class="button" name="command" value="country">{language.say("address-change-country")}</button>
        </div>
    }
    .into_any()
}

fn part(form: Form, rules: &Format, typed: &AddressForm, which: Part) -> AnyView {
    let field = match which {
        Part::Name => form.field("name", "address-name", &typed.name).autocomplete("shipping name"),
        Part::Lines => return street(form, rules, typed),
        Part::City => form
            .field("city", rules.city_label, &typed.city)
            .autocomplete("shipping address-level2"),
        Part::Region => form
            .field("region", rules.region_label, &typed.region)
            .autocomplete("shipping address-level1"),
        Part::PostalCode => form
            .field("postal_code", rules.postal_label, &typed.postal_code)
            .autocomplete("shipping postal-code")
            .keypad(if rules.is_postal_numeric { "numeric" } else { "text" }),
        Part::Phone => {
            let label = if rules.needs_phone { "address-phone" } else { "address-phone-optional" };
            form.field("phone", label, &typed.phone).kind("tel").autocomplete("shipping tel")
        }
    };
    field.input()
}

fn street(form: Form, rules: &Format, typed: &AddressForm) -> AnyView {
    let is_missing = form.problem.is_some_and(|it| it.field.as_deref() == Some("lines"));
    let first = form
        .field("line1", rules.line_labels[0], &typed.line1)
        .error_field(if is_missing { "lines" } else { "lines[0]" })
        .autocomplete("shipping address-line1");
    let second = form
        .field("line2", rules.line_labels[1], &typed.line2)
        .error_field("lines[1]")
        .autocomplete("shipping address-line2");
    vec![first.input(), second.input()].into_any()
}
