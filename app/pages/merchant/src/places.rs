//! The choices of country, currency, time zone and language, named in the reader's language.

use dibs_domain::{place, shop, slug};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::form::Form;

/// Pairs of a value and the name shown for it.
type Choices = Vec<(String, String)>;

pub fn country(form: Form, chosen: &str) -> AnyView {
    let choice = |it: &place::Country| (it.code.to_owned(), it.name.of(form.language.0).to_owned());
    let choices = sorted(place::countries().iter().map(choice).collect());
    form.field("country", "field-country", chosen).select(choices)
}

pub fn currency(form: Form, chosen: &str) -> AnyView {
    let choice = |(code, name): (&str, place::Name)| {
        (code.to_owned(), format!("{} ({code})", name.of(form.language.0)))
    };
    let choices = sorted(place::currencies().map(choice).collect());
    form.field("currency", "field-currency", chosen).select(choices)
}

/// Renders the choice of zone, with the country's own zones first. `label` is a message key, and
/// `current` a shop whose zone must be among the choices.
pub fn zone(
    form: Form,
    label: &'static str,
    (country, chosen): (&str, &str),
    current: Option<&shop::Shop>,
) -> AnyView {
    let current_place = current.and_then(|shop| place::zone(shop.zone_name()));
    let choice = |zone: &place::Zone| {
        // A shop that has an older id for this zone keeps it, so that saving changes nothing.
        let same = current.filter(|_| current_place.is_some_and(|it| it.id == zone.id));
        let id = same.map_or(zone.id, |shop| shop.zone_name());
        (id.to_owned(), form.language.zone_of_place(zone))
    };
    let of_country = |is_own: bool| -> Choices {
        let zones = place::zones().iter();
        zones.filter(|zone| (zone.country == country) == is_own).map(choice).collect()
    };
    let placeless = current.filter(|_| current_place.is_none());
    let mut choices = Choices::from_iter(
        placeless.map(|shop| (shop.zone_name().to_owned(), form.language.zone(shop))),
    );
    choices.extend(of_country(true));
    choices.extend(sorted(of_country(false)));
    form.field("time_zone", label, chosen).select(choices)
}

pub fn languages(language: Language) -> Choices {
    [language, language.other()].map(|one| (one.tag().to_owned(), one.say("language-name"))).into()
}

/// Returns the rows that the staff's wasm reads, with `;` between them: a country's code, its
/// currency, and its zones with the main one first. A zone is its ids, with `,` between them.
pub fn as_rows() -> String {
    let row = |country: &place::Country| {
        let home = country.main_zone().map(|zone| zone.country);
        let zones = place::zones().iter().filter(|zone| Some(zone.country) == home);
        let mut words = vec![country.code.to_owned(), country.currency.to_owned()];
        words.extend(zones.map(|zone| Vec::from_iter(zone.ids()).join(",")));
        words.join(" ")
    };
    Vec::from_iter(place::countries().iter().map(row)).join(";")
}

/// Sorts names as they are spelled in Latin letters, which for Chinese is by pinyin.
fn sorted(mut choices: Choices) -> Choices {
    choices.sort_by_cached_key(|(_, name)| slug::suggest(name));
    choices
}
