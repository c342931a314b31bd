//! The developer pages, for API keys and webhooks.

mod keys;
mod webhooks;

use axum::{Router, routing::get};
use dibs_engine::ManagerAuth;
use dibs_web::{Language, Site};
use leptos::prelude::*;

use crate::kit::{links, parts};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/developers", get(keys::show).post(keys::run))
        .route("/shops/{shop}/webhooks", get(webhooks::list).post(webhooks::add))
        .route("/shops/{shop}/webhooks/{id}", get(webhooks::show).post(webhooks::run))
}

fn header(language: Language, auth: &ManagerAuth, current: &str) -> AnyView {
    let shop = links::shop(auth.shop().id);
    let tabs = [
        (format!("{shop}/developers"), "api-keys"),
        (format!("{shop}/webhooks"), "webhooks"),
        ("/api/docs".into(), "api-docs"),
    ];
    view! {
        {super::shop_header(language, auth, "developers")}
        <h1>{language.say("developers")}</h1>
        {parts::tabs(language.say("developers"), tabs.map(|(path, key)| (path, language.say(key), key == current)).into())}
    }
    .into_any()
}
