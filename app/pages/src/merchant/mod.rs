//! What merchants see. These pages are made for a laptop, and work on a phone.

mod activity;
mod commands;
mod detail;
mod distributions;
mod editor;
mod editor_fields;
mod list;
mod shops;

use axum::{Router, routing::get};
use dibs_domain::shop::Shop;
use dibs_web::{Language, Site};
use leptos::prelude::*;

use crate::kit::{links, parts};

pub fn routes() -> Router<Site> {
    distributions::routes()
        .route("/shops", get(shops::list))
        .route("/shops/new", get(shops::show_new).post(shops::open))
        .route("/shops/{shop}", get(list::show))
        .route("/shops/{shop}/activity", get(activity::show))
        .route("/shops/{shop}/templates/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/templates/{id}", get(detail::show).post(commands::run))
        .route("/shops/{shop}/templates/{id}/edit", get(editor::show_edit).post(editor::save))
}

/// The shop's name over its sections. `current` is a section's message key.
fn shop_header(language: Language, shop: &Shop, current: &str) -> AnyView {
    let sections =
        [("", "templates"), ("/distributions", "distributions"), ("/activity", "activity")].map(
            |(path, key)| {
                (format!("{}{path}", links::shop(shop.id)), language.say(key), key == current)
            },
        );
    view! {
        <p class="eyebrow">{shop.name.clone()}</p>
        {parts::tabs(language.say("shop-menu"), sections.into())}
    }
    .into_any()
}
