//! On the form that opens a shop, guesses the country from the browser's time zone, and has the
//! currency and the zone follow the country. Without this, the server guesses from the languages.

use wasm_bindgen::prelude::*;
use web_sys::{
    Element, HtmlInputElement, HtmlSelectElement,
    js_sys::{Intl::DateTimeFormat, Reflect},
};

use crate::dom::{element, listen, window};

struct Country {
    code: String,
    currency: String,
    /// The main one is first. A zone is a list of its ids, of which the form offers the first.
    zones: Vec<Vec<String>>,
}

impl Country {
    /// Reads a row such as `IN INR Asia/Kolkata,Asia/Calcutta`.
    fn read(row: &str) -> Option<Self> {
        let mut words = row.split(' ');
        let (code, currency) = (words.next()?.to_owned(), words.next()?.to_owned());
        let zones = words.map(|ids| ids.split(',').map(str::to_owned).collect()).collect();
        Some(Self { code, currency, zones })
    }

    fn main_zone(&self) -> &str {
        self.zones.first().map_or("", |ids| ids[0].as_str())
    }

    /// Returns the form's id for the zone that has `id` among its own, if that is in this country.
    fn zone_known_as(&self, id: &str) -> Option<&str> {
        self.zones.iter().find(|ids| ids.iter().any(|it| it == id)).map(|ids| ids[0].as_str())
    }
}

struct Form {
    country: HtmlSelectElement,
    currency: HtmlSelectElement,
    zone: HtmlSelectElement,
    countries: Vec<Country>,
    browser_zone: String,
}

pub fn guess_and_follow() {
    let Some(page) = element::<Element>("open-shop") else { return };
    let (Some(form), Some(guessed)) =
        (Form::read(&page), field::<HtmlInputElement>(&page, "guessed"))
    else {
        return;
    };
    // After Back, the browser restores what the person had chosen, so nothing is guessed.
    if !is_back() {
        form.catch_up(&guessed.value(), page.has_attribute("data-fresh"));
    }
    // The server now takes the currency and the zone as they are posted.
    guessed.remove();
    listen(&form.country.clone(), "change", move |_| {
        form.follow_with_currency();
        form.follow_with_zone();
    });
}

impl Form {
    fn read(page: &Element) -> Option<Self> {
        let rows = page.get_attribute("data-countries")?;
        let options = DateTimeFormat::default().resolved_options();
        Some(Self {
            country: field(page, "country")?,
            currency: field(page, "currency")?,
            zone: field(page, "time_zone")?,
            countries: rows.split(';').filter_map(Country::read).collect(),
            browser_zone: text_of(&options, "timeZone").unwrap_or_default(),
        })
    }

    /// Improves on the server's guess, and keeps whatever was chosen while the wasm was loading.
    fn catch_up(&self, guessed: &str, is_fresh: bool) {
        let (currency, zone) =
            self.find(guessed).map_or(("", ""), |it| (it.currency.as_str(), it.main_zone()));
        let (chose_currency, chose_zone) =
            (self.currency.value() != currency, self.zone.value() != zone);
        if self.country.value() == guessed {
            let is_home = |it: &&Country| it.zone_known_as(&self.browser_zone).is_some();
            let is_untouched = is_fresh && !chose_currency && !chose_zone;
            match self.countries.iter().find(is_home) {
                Some(home) if is_untouched => self.country.set_value(&home.code),
                _ => return,
            }
        }
        if !chose_currency {
            self.follow_with_currency();
        }
        if !chose_zone {
            self.follow_with_zone();
        }
    }

    fn follow_with_currency(&self) {
        if let Some(country) = self.find(&self.country.value()) {
            self.currency.set_value(&country.currency);
        }
    }

    /// Moves the country's zones to the top of the list, and picks the browser's or the main one.
    fn follow_with_zone(&self) {
        let Some(country) = self.find(&self.country.value()) else { return };
        for ids in country.zones.iter().rev() {
            let option = self.zone.query_selector(&format!("[value=\"{}\"]", ids[0]));
            if let (Some(prompt), Ok(Some(option))) = (self.zone.first_element_child(), option) {
                _ = prompt.after_with_node_1(&option);
            }
        }
        let zone = country.zone_known_as(&self.browser_zone);
        self.zone.set_value(zone.unwrap_or_else(|| country.main_zone()));
    }

    fn find(&self, code: &str) -> Option<&Country> {
        self.countries.iter().find(|country| country.code == code)
    }
}

fn field<T: JsCast>(form: &Element, name: &str) -> Option<T> {
    form.query_selector(&format!("[name={name}]")).ok()??.dyn_into().ok()
}

fn is_back() -> bool {
    let visit = window().performance().map(|it| it.get_entries_by_type("navigation").get(0));
    visit.and_then(|visit| text_of(&visit, "type")).is_some_and(|kind| kind == "back_forward")
}

fn text_of(object: &JsValue, property: &str) -> Option<String> {
    Reflect::get(object, &JsValue::from_str(property)).ok()?.as_string()
}
