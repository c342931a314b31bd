//! The error page.

use axum::{
    http::{StatusCode, Uri},
    response::{IntoResponse, Redirect, Response},
};
use dibs_web::{Language, Problem, Site};
use leptos::prelude::*;

use super::{layout::Frame, links};

/// Renders the page for a request that could not be served at all. It makes no call to the engine.
pub fn trouble(site: &Site, language: Language, uri: &Uri, problem: &Problem) -> Response {
    let here = uri.path_and_query().map_or("/", |here| here.as_str());
    let title = language.say(match problem.status {
        StatusCode::UNAUTHORIZED => return Redirect::to(&links::sign_in(here)).into_response(),
        StatusCode::NOT_FOUND => "trouble-not-found",
        _ if problem.needs.is_some() => "trouble-sign-in",
        _ => "trouble",
    });
    // A guest or a shop's customer is told why, and is not just sent on: they are signed in.
    let sign_in = problem.needs.map(|_| links::sign_in(here));
    Frame::bare(site, language, here, title.clone()).refused(Some(problem)).render(|| {
        view! {
            <div class="empty">
                <h1>{title}</h1>
                <p>{problem.detail.clone()}</p>
                {sign_in.map(|href| view! { <a class="button primary" href=href>{language.say("sign-in")}</a> })}
                <a class="button" href="/">{language.say("see-drops")}</a>
            </div>
        }
        .into_any()
    })
}

/// Renders the same for the embed, in a page that may be framed and that tries again by itself.
pub fn embed_trouble(site: &Site, language: Language, uri: &Uri, problem: &Problem) -> Response {
    let is_passing =
        problem.status.is_server_error() || problem.status == StatusCode::TOO_MANY_REQUESTS;
    let (key, class) = match is_passing {
        true => ("embed-trouble", "embed-notice live"),
        false => ("embed-unavailable", "embed-notice"),
    };
    Frame::embed(site, language, uri, language.say("embed-title"))
        .refused(Some(problem))
        .render(|| view! { <h1 class=class>{language.say(key)}</h1> }.into_any())
}
