//! The form on the shop's page.

use dibs_domain::{colour::Colour, place, shop::Shop};
use dibs_engine::shops::look::Look;
use dibs_web::logo_path;
use leptos::prelude::*;

use super::posted::Posted;
use crate::{
    kit::{
        form::{Form, checkbox, hidden},
        links,
    },
    places,
};

/// Renders the form. The logo comes last, so that a file that is too large loses no other field.
pub fn view(form: Form, shop: &Shop, posted: &Posted) -> AnyView {
    let (language, look) = (form.language, posted.over(Look::of(shop)));
    let currency = place::currency_name(shop.currency, language.0);
    // A checkbox that is not ticked posts nothing, so a hidden field before it says "off".
    let listed = checkbox("is_listed", language.say("shop-listed"), look.is_listed, false);
    let listed = match shop.is_test {
        true => view! { <p class="hint">{language.say("test-shop-unlisted")}</p> }.into_any(),
        false => form.group("shop-front-page", vec![listed]),
    };
    let zone = (look.country.as_str(), look.time_zone.as_str());
    view! {
        <form class="stack shop-form" method="post" action=format!("{}/look", links::shop(shop.id)) enctype="multipart/form-data" novalidate>
            {form.alert()}
            {form.version(posted.version(), &Look::of(shop).version())}
            <section class="card stack">
                <h2>{language.say("shop-about")}</h2>
                {form.field("name", "field-shop-name", &look.name).input()}
                {form.field("slug", "shop-slug", &look.slug).keypad("url").prefix("/s/").input()}
                {hidden(&[("is_listed", "off")])}
                {listed}
            </section>
            <section class="card stack">
                <h2>{language.say("shop-place")}</h2>
                {places::country(form, &look.country)}
                {places::zone(form, "shop-zone-field", zone, Some(shop))}
                {form.field("language", "field-language", &look.language).select(places::languages(language))}
                <p class="hint">{language.fill("shop-currency-fixed", &[("currency", currency.into())])}</p>
            </section>
            <section class="card stack">
                <h2>{language.say("shop-brand")}</h2>
                {colour(form, &look)}
                {logo(form, shop, posted)}
            </section>
            <div class="shop-save">{form.submit("save")}</div>
        </form>
    }
    .into_any()
}

/// Renders the choice of having a colour, and the picker, which is hidden while there is none.
fn colour(form: Form, look: &Look) -> AnyView {
    let chosen = if look.colour.is_some() { "own" } else { "none" };
    let colour = look.colour.clone().unwrap_or_else(|| Colour::DIBS.to_string());
    view! {
        {form.radios("colouring", &["none", "own"], chosen, false)}
        <div class="shop-colour">{form.field("colour", "field-colour", &colour).kind("color").input()}</div>
    }
    .into_any()
}

fn logo(form: Form, shop: &Shop, posted: &Posted) -> AnyView {
    let language = form.language;
    let current = logo_path(shop).map(|path| {
        let remove = checkbox("remove_logo", language.say("remove-logo"), posted.removes_logo(), false);
        view! { <div class="choices shop-logo"><img class="mark" src=path alt=language.say("shop-logo-now") />{remove}</div> }
    });
    // No page can fill in a file input again.
    let again = posted
        .has_logo
        .then(|| view! { <p class="notice warning">{language.say("shop-logo-again")}</p> });
    view! {
        {current}
        {form.field("picture", "field-logo", "").picture()}
        {again}
    }
    .into_any()
}
