//! The till's list of automatic offers. A till knows no products, so the cashier picks the offer.

use axum::response::Response;
use dibs_domain::template::Template;
use leptos::prelude::*;

use crate::{
    kit::{
        icons::Icon,
        rows::{Row, rows},
    },
    scanning,
    station::Station,
};

/// Renders the offers, each of which opens as if it had been scanned.
pub fn page(station: &Station) -> Response {
    let language = station.cx.language;
    let row = |offer: &Template| Row {
        href: station.link("", &[("offer", &offer.id.to_string())]),
        icon: Some(Icon::Ticket),
        title: offer.spec.name.clone(),
        details: vec![language.headline(&offer.spec, station.auth.shop())],
        ..Row::default()
    };
    station.render(None, || {
        let title = language.say("till-automatic");
        view! {
            <h2>{title.clone()}</h2>
            {rows(title, station.offers.iter().map(row).collect())}
            {scanning::next_code(station)}
        }
        .into_any()
    })
}
