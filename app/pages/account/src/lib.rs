//! The pages for registering, signing in and out, and an account's settings.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod brand;
mod changes;
mod confirming;
mod devices;
mod email_links;
mod join;
mod leaving;
mod next;
mod own_session;
mod recovery;
mod register;
mod second_factor;
mod settings;
mod sign_in;
mod welcome;

use axum::{
    Router,
    http::header::SET_COOKIE,
    middleware::from_fn,
    response::IntoResponse,
    routing::{get, post},
};
use dibs_domain::refusal::Code;
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::{FormBody, Language, RequestContext, Site, sessions};
use serde::Deserialize;

use crate::{
    kit::links,
    second_factor::{adding, managing, signing_in},
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/sign-in", get(sign_in::show).post(sign_in::submit))
        .route("/sign-out", post(sign_out))
        .route("/register", get(register::show).post(register::submit))
        .route("/setup/{token}", get(register::show_setup).post(register::submit_setup))
        .route("/account", get(settings::show).post(settings::change_password))
        .route("/account/email", get(changes::email::show).post(changes::email::submit))
        .route("/account/email/link", get(settings::show).post(settings::resend_link))
        .route("/account/email/cancel", post(settings::cancel_email))
        .route("/account/email/former", post(settings::remove_former_email))
        .route("/account/password", get(changes::password::show).post(changes::password::submit))
        .route("/account/phone", get(changes::phone::show).post(changes::phone::submit))
        .route(
            "/account/phone/remove",
            get(changes::phone::show_remove).post(changes::phone::remove),
        )
        .route("/account/export", get(leaving::export))
        .route("/account/delete", get(leaving::show).post(leaving::delete))
        .route("/verify/{token}", get(email_links::show_verify).post(email_links::verify))
        .route("/forgot", get(recovery::show_forgot).post(recovery::forgot))
        .route("/reset/{token}", get(recovery::show_reset).post(recovery::reset))
        .route(
            "/unsubscribe/{token}",
            get(email_links::show_unsubscribe).post(email_links::unsubscribe),
        )
        .route("/join/{token}", get(join::show).post(join::accept))
        .route("/language", post(switch_language))
        .route_layer(from_fn(sessions::with_writable_session))
        .route(dibs_web::second_factor::PATH, get(signing_in::show).post(signing_in::submit))
        .route("/account/second-factor", get(adding::show).post(adding::submit))
        .route(
            "/account/second-factor/recovery-codes",
            get(managing::show_renew).post(managing::renew),
        )
        .route("/account/second-factor/remove", get(managing::show_remove).post(managing::remove))
        .route("/account/sessions", get(devices::show).post(devices::end))
        .route("/me", get(own_session::show))
        .route("/welcome/{token}", get(welcome::show).post(welcome::submit))
}

/// Signs out. With a `next`, it is to sign in as someone else.
async fn sign_out(cx: RequestContext) -> PageResult {
    cx.sign_out().await?;
    match links::local(&next::Next::of(&cx).next) {
        Some(path) => links::go(&links::sign_in(path)),
        None => links::go("/?done=signed-out"),
    }
}

#[derive(Deserialize)]
struct Switch {
    language: String,
    next: String,
}

async fn switch_language(FormBody(switch): FormBody<Switch>) -> PageResult {
    let language = Language::from_tag(&switch.language).ok_or(Code::Invalid)?;
    let back = links::go(links::local(&switch.next).unwrap_or("/"))?;
    Ok(([(SET_COOKIE, language.cookie())], back).into_response())
}
