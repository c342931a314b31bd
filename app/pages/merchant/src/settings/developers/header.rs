//! The header of the developer pages, with their tabs.

use dibs_engine::shops::ManagerAuth;
use dibs_web::Language;
use leptos::prelude::*;

use crate::{
    kit::{links, parts},
    settings::heading::heading,
};

pub fn header(language: Language, auth: &ManagerAuth, current: &str) -> AnyView {
    let shop = links::shop(auth.shop().id);
    let tabs = [
        (format!("{shop}/developers"), "api-keys"),
        (format!("{shop}/webhooks"), "webhooks"),
        ("/api/docs".into(), "api-docs"),
    ];
    view! {
        {heading(language, auth.shop().id, "developers").view()}
        {parts::tabs(language.say("developers"), tabs.map(|(path, key)| (path, language.say(key), key == current)).into())}
    }
    .into_any()
}
