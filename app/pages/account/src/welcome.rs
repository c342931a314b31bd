//! The page of a shop's sign-in link. Opening it spends nothing, since mail scanners and chat
//! previews open links too: its form posts the token.

use axum::{
    http::{HeaderMap, header::SET_COOKIE},
    response::IntoResponse,
};
use dibs_domain::{
    account::AccountKind,
    refusal::{Code, Reason},
};
use dibs_engine::{
    Error,
    sign_in_links::{self, Preview},
};
use dibs_web::{
    FormBody, PathParams, Problem, RequestContext, shop_path,
    sign_in_links::{browser_cookie, browser_id},
};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{
        form::{Form, hidden},
        layout::Frame,
        links,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    /// The account whose session the person agreed to replace.
    replace: String,
}

pub(super) async fn show(
    cx: RequestContext,
    headers: HeaderMap,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let link = preview(&cx, &token).await?;
    if link.has_expired && !link.is_signed_in {
        return spent(&cx, &link).await;
    }
    let cookie = browser_cookie(&cx.site, browser_id(&headers).unwrap_or_else(rand::random));
    Ok(([(SET_COOKIE, cookie)], page(&cx, &link, None).await?).into_response())
}

pub(super) async fn submit(
    cx: RequestContext,
    headers: HeaderMap,
    PathParams(token): PathParams<String>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let link = preview(&cx, &token).await?;
    let other = cx.maybe_account_id()?.filter(|_| !link.is_signed_in);
    // Another tab may have signed in since the page was shown.
    if other.is_some_and(|account| account.to_string() != posted.replace) {
        return page(&cx, &link, None).await;
    }
    match cx.sign_in_by_link(&token, browser_id(&headers)).await {
        Ok((_, cookie)) => Ok(([(SET_COOKIE, cookie)], links::go(&link.next)?).into_response()),
        Err(_) if link.is_signed_in => links::go(&link.next),
        Err(error) if error.code() == Some(Code::Unauthenticated) => spent(&cx, &link).await,
        Err(error) => page(&cx, &link, Some(&cx.problem(&error))).await,
    }
}

async fn preview(cx: &RequestContext, token: &str) -> dibs_engine::Result<Preview> {
    sign_in_links::preview(&cx.engine().sign_in_links, token, cx.maybe_shopper()?).await
}

/// Renders the form. It posts itself, unless it has just failed or would end someone else's session.
async fn page(cx: &RequestContext, link: &Preview, problem: Option<&Problem>) -> PageResult {
    let (language, shop) = (cx.language, &link.shop);
    let other = cx.maybe_shopper()?.filter(|_| !link.is_signed_in);
    let say = |key: &str| language.fill(key, &[("shop", shop.name.as_str().into())]);
    let (title, form) = (say("welcome"), Form { language, problem });
    let mut frame = Frame::new(cx, title.clone()).await?.branded(shop).refused(problem);
    if other.is_none() && problem.is_none() {
        frame = frame.with_script("welcome.js");
    }
    Ok(frame.render(|| {
        let fields = match other {
            None => {
                view! { <p>{say("welcome-lead")}</p> {form.submit("welcome-continue")} }.into_any()
            }
            Some(other) => {
                let is_guest = other.kind == AccountKind::Guest;
                let warning =
                    say(if is_guest { "welcome-replaces-guest" } else { "welcome-replaces" });
                let account = other.account.to_string();
                view! {
                    <p>{warning}</p>
                    {hidden(&[("replace", account.as_str())])}
                    {form.submit("welcome-switch")}
                    <a class="button" href=link.next.clone()>{language.say("welcome-stay")}</a>
                }
                .into_any()
            }
        };
        view! {
            <h1>{title}</h1>
            <form id="welcome" class="card stack" method="post">{form.alert()}{fields}</form>
        }
        .into_any()
    }))
}

/// Renders the page of a link that has expired, or that another browser has used.
async fn spent(cx: &RequestContext, link: &Preview) -> PageResult {
    let (language, title) = (cx.language, cx.language.say("welcome-spent"));
    let problem = cx.problem(&Error::from(Code::NotFound.because(Reason::SignInLinkSpent)));
    let frame = Frame::new(cx, title.clone()).await?.branded(&link.shop);
    Ok(frame.refused(Some(&problem)).render(|| {
        view! {
            <div class="empty">
                <h1>{title}</h1>
                <p>{problem.detail.clone()}</p>
                <a class="button" href=shop_path(&link.shop)>{language.say("see-drops")}</a>
            </div>
        }
        .into_any()
    }))
}
