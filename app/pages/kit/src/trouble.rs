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
