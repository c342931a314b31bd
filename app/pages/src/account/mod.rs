//! The pages for registering, signing in and out, and an account's settings.

mod by_mail;
mod join;
mod leaving;
mod register;
mod settings;
mod sign_in;

use axum::{
    Router,
    http::header::SET_COOKIE,
    middleware::from_fn,
    response::IntoResponse,
    routing::{get, post},
};
use dibs_domain::{id::AccountId, refusal::Code};
use dibs_engine::flows::accounts;
use dibs_web::{Fields, Language, Site, Visit, sessions};
use serde::Deserialize;

use crate::{Outcome, kit::links};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/sign-in", get(sign_in::show).post(sign_in::submit))
        .route("/sign-out", post(sign_out))
        .route("/register", get(register::show).post(register::submit))
        .route("/setup/{token}", get(register::show_setup).post(register::submit_setup))
        .route("/account", get(settings::show).post(settings::change_password))
        .route("/account/email", get(settings::show).post(settings::set_email))
        .route("/account/export", get(leaving::export))
        .route("/account/delete", get(leaving::show).post(leaving::delete))
        .route("/verify/{token}", get(by_mail::show_verify).post(by_mail::verify))
        .route("/forgot", get(by_mail::show_forgot).post(by_mail::forgot))
        .route("/reset/{token}", get(by_mail::show_reset).post(by_mail::reset))
        .route("/unsubscribe/{token}", get(by_mail::show_unsubscribe).post(by_mail::unsubscribe))
        .route("/join/{token}", get(join::show).post(join::accept))
        .route("/language", post(switch_language))
        .route_layer(from_fn(sessions::changing))
}

/// Names the page to return to after signing in or registering.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Next {
    next: String,
}

impl Next {
    async fn follow(&self, visit: &Visit, account: AccountId) -> Outcome {
        if let Some(path) = links::local(&self.next) {
            return links::go(path);
        }
        let account = accounts::get(visit.engine(), account).await?;
        links::go(if account.has_shops || account.is_operator { "/shops" } else { "/" })
    }
}

async fn sign_out(visit: Visit) -> Outcome {
    visit.sign_out().await?;
    links::go("/?done=signed-out")
}

#[derive(Deserialize)]
struct Switch {
    language: String,
    next: String,
}

async fn switch_language(Fields(switch): Fields<Switch>) -> Outcome {
    let language = Language::from_tag(&switch.language).ok_or(Code::Invalid)?;
    let back = links::go(links::local(&switch.next).unwrap_or("/"))?;
    Ok(([(SET_COOKIE, language.cookie())], back).into_response())
}
