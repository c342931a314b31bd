//! Keeps a code form's step across requests.
//!
//! A step that succeeds redirects, so a reload, Back, and a tab that the phone closed while its
//! owner read their mail all find the step again. The query names the step. The code's id and the
//! address are in a cookie, which keeps them out of logs and shared links.

use std::convert::Infallible;

use axum::{
    extract::FromRequestParts,
    http::{HeaderValue, request::Parts},
    response::Response,
};
use dibs_domain::{id::AccountId, shop::Shop};
use dibs_engine::identity::login_codes::CodeId;
use dibs_web::{Failure, Problem, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    browser::{PageCookie, has_flag, with_cookie, with_flag},
    kit::{
        code_form::{self, Accepts, CodeForm, Outcome, Placement, Posted},
        links,
    },
};

/// It outlives the code, so that someone who comes back late can ask for another with one tap.
const CODE_COOKIE: PageCookie = PageCookie { name: "dibs_code", seconds: 60 * 60 };
const AT_CODE: &str = "step=code";
const AT_ADDRESS: &str = "step=address";
const RESENT: &str = "sent=again";

/// How far a visitor has come with a page's code form.
#[derive(Default)]
pub enum Step {
    #[default]
    Start,
    /// They went back to change this address.
    Address(String),
    /// They are waiting for this code, which went to this address.
    Code(CodeId, String),
    /// The query names a step, but its cookie has expired or was refused.
    Lost,
    /// They have just posted the form, and got this refusal or bot check.
    Posted(Box<CodeForm>),
}

impl<S: Send + Sync> FromRequestParts<S> for Step {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let is_at_code = has_flag(&parts.uri, AT_CODE);
        if !is_at_code && !has_flag(&parts.uri, AT_ADDRESS) {
            return Ok(Self::Start);
        }
        Ok(match CODE_COOKIE.read(&parts.headers).and_then(read_saved) {
            Some((id, to)) if is_at_code => Self::Code(id, to),
            Some((_, to)) => Self::Address(to),
            None => Self::Lost,
        })
    }
}

fn read_saved(cookie: &str) -> Option<(CodeId, String)> {
    let (id, to) = cookie.split_once('.')?;
    Some((id.parse().ok()?, String::from_utf8(hex::decode(to).ok()?).ok()?))
}

impl Step {
    /// True if the page is this visitor's own, and so must be neither cached nor reloaded.
    pub fn is_under_way(&self) -> bool {
        !matches!(self, Self::Start)
    }

    pub fn problem(&self) -> Option<&Problem> {
        if let Self::Posted(form) = self { form.problem() } else { None }
    }

    /// Renders the form at this step. It posts to `address`, which is that of its page.
    pub fn view(&self, cx: &RequestContext, accepts: Accepts, address: &str) -> AnyView {
        let form = match self {
            Self::Start | Self::Lost => CodeForm::new(accepts),
            Self::Address(to) => CodeForm::new(accepts).with_address(to),
            Self::Code(id, to) => {
                CodeForm::awaiting(accepts, id.clone(), to, has_flag(&cx.uri, RESENT))
            }
            Self::Posted(form) => CodeForm::clone(form),
        };
        // The language switch returns to where a refused form was posted, so that names the step.
        let action = form.awaited().map_or(address.to_owned(), |_| with_flag(address, AT_CODE));
        let is_lost = matches!(self, Self::Lost) && cx.session_id().is_none();
        let notice = is_lost.then(|| {
            view! { <p class="notice small warning" role="alert">{cx.language.say("prove-lost")}</p> }
        });
        let privacy = (!form.is_under_way()).then(|| {
            view! { <p class="hint">{cx.language.say("code-form-seen-by-shops")}</p> }
        });
        let form = form.view(cx, Placement { action: Some(&action), ..Placement::default() });
        view! { {notice}{form}{privacy} }.into_any()
    }
}

/// What came of posting a code form.
pub enum Progress {
    /// The page must be rendered at this step.
    Show(Step),
    Redirect(Response),
    SignedIn(SignedIn),
}

/// A new session, whose cookie the browser does not have yet.
pub struct SignedIn {
    pub account: AccountId,
    cookie: HeaderValue,
}

impl SignedIn {
    /// Gives the session's cookie to whatever the page at `path` does next, even if that failed,
    /// since the code is used up.
    pub fn answer(self, cx: &RequestContext, path: &str, next: PageResult) -> PageResult {
        Ok(with_cookie(self.cookie, CODE_COOKIE.remove(cx, path, next)?))
    }
}

/// Acts on the code form of the page at `address`, which is a path and perhaps a query.
pub async fn take(
    cx: &RequestContext,
    accepts: Accepts,
    shop: Option<&Shop>,
    address: &str,
    posted: &Posted,
) -> Result<Progress, Failure> {
    let form = match Box::pin(code_form::submit(cx, accepts, shop, posted)).await {
        Outcome::Show(form) => form,
        Outcome::Attempt(attempt) => match Box::pin(cx.sign_in_by_code(&attempt)).await {
            Ok((account, cookie)) => return Ok(Progress::SignedIn(SignedIn { account, cookie })),
            Err(error) => match cx.second_factor_detour(&error, address) {
                Some(detour) => return Ok(Progress::Redirect(detour)),
                None => Box::new(CodeForm::refused(cx, accepts, posted, &error)),
            },
        },
    };
    let is_accepted = form.problem().is_none();
    if let Some((id, to)) = form.awaited().filter(|_| is_accepted) {
        let path = address.split('?').next().unwrap_or_default();
        let at_code = with_flag(address, AT_CODE);
        let next = if form.is_resent() { with_flag(&at_code, RESENT) } else { at_code };
        let (saved, next) = (format!("{id}.{}", hex::encode(to)), links::go(&next));
        return CODE_COOKIE.set(cx, path, &saved, next).map(Progress::Redirect);
    }
    match is_accepted && !form.is_under_way() {
        true => links::go(&with_flag(address, AT_ADDRESS)).map(Progress::Redirect),
        false => Ok(Progress::Show(Step::Posted(form))),
    }
}
