//! Offers a guest to keep what they have won, which otherwise only their browser can reach.

use std::ops::ControlFlow;

use axum::response::Response;
use dibs_domain::{account::AccountKind, shop::Shop};
use dibs_web::{Failure, RequestContext};
use leptos::prelude::*;

use super::steps::{self, Progress, Step};
use crate::{
    browser::{has_flag, with_flag},
    kit::{
        code_form::{Accepts, Posted, deliverable},
        links,
    },
};

const KEPT: &str = "done=kept";

pub fn is_guest(cx: &RequestContext) -> bool {
    cx.shopper().is_ok_and(|shopper| shopper.kind == AccountKind::Guest)
}

/// Returns the name of the notice for someone who has just kept their wins.
pub fn notice(cx: &RequestContext) -> Option<&'static str> {
    (has_flag(&cx.uri, KEPT) && cx.account_id().is_ok()).then_some("kept")
}

/// Renders the offer, whose form posts to the page at `path`. On a site that can deliver no code,
/// it leads to signing in, which keeps the wins too.
pub fn view(cx: &RequestContext, step: &Step, path: &str) -> AnyView {
    let language = cx.language;
    let (advice, control) = match deliverable(cx, Accepts::Either) {
        Some(accepts) => ("keep-by-code", step.view(cx, accepts, path)),
        None => {
            let link = view! { <a class="button" href=links::sign_in(path)>{language.say("keep-sign-in")}</a> };
            ("keep-by-account", link.into_any())
        }
    };
    view! {
        <section class="card stack keep">
            <div><h2>{language.say("keep")}</h2><p class="hint">{language.say(advice)}</p></div>
            {control}
        </section>
    }
    .into_any()
}

/// Acts on the offer's form. It breaks with a redirect, or else gives the step at which to render
/// the page at `path`.
pub async fn take(
    cx: &RequestContext,
    shop: Option<&Shop>,
    path: &str,
    posted: &Posted,
) -> Result<ControlFlow<Response, Step>, Failure> {
    // A tab from before a sign-in must not replace that session. Having no session is no obstacle:
    // the first post of a double tap has ended the guest's.
    let is_signed_in = cx.shopper().is_ok() && !is_guest(cx);
    let accepts = deliverable(cx, Accepts::Either);
    let Some(accepts) = accepts.filter(|_| posted.is_code_form() && !is_signed_in) else {
        return links::go(path).map(ControlFlow::Break);
    };
    match steps::take(cx, accepts, shop, path, posted).await? {
        Progress::Show(step) => Ok(ControlFlow::Continue(step)),
        Progress::Redirect(response) => Ok(ControlFlow::Break(response)),
        Progress::SignedIn(session) => {
            session.answer(cx, path, links::go(&with_flag(path, KEPT))).map(ControlFlow::Break)
        }
    }
}
