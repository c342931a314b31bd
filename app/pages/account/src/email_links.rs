//! The pages that links in emails lead to. Opening a link changes nothing, since mail scanners open
//! them too.

use std::time::Instant;

use dibs_domain::{refusal::Code, shop::Shop};
use dibs_engine::{
    Error,
    identity::verification::{self, Link},
    joining,
    shops::subscriptions,
};
use dibs_web::{PathParams, RequestContext};
use leptos::prelude::*;

use super::next::Next;
use crate::{
    PageResult,
    kit::{form::Form, layout::Frame, links},
};

/// Renders a page with a sentence and one button. `shop` is the shop that the link itself is about.
async fn confirm(
    cx: &RequestContext,
    title: &'static str,
    lead: String,
    shop: Option<&Shop>,
) -> PageResult {
    let (language, next) = (cx.language, Next::of(cx));
    let mut frame = next.frame(cx, language.say(title)).await?;
    if let Some(shop) = shop {
        frame = frame.branded(shop);
    }
    Ok(frame.render(|| {
        let form = Form { language, problem: None };
        view! {
            <h1>{language.say(title)}</h1>
            <form class="card stack" method="post" action=next.carried_to(cx.uri.path())>
                <p>{lead}</p>
                {form.submit(&format!("{title}-submit"))}
            </form>
        }
        .into_any()
    }))
}

/// Renders the page of a link that cannot be used, with the button that leads on from it.
pub(super) async fn refused_link(
    cx: &RequestContext,
    title: &str,
    error: &Error,
    way_on: impl FnOnce() -> AnyView,
) -> PageResult {
    let (title, problem) = (cx.language.say(title), cx.problem(error));
    let frame = Next::of(cx).frame(cx, title.clone()).await?;
    Ok(frame.refused(Some(&problem)).render(|| {
        view! { <div class="empty"><h1>{title}</h1><p>{problem.detail.clone()}</p>{way_on()}</div> }
            .into_any()
    }))
}

pub(super) async fn show_verify(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    match verification::check_token(&cx.engine().identity, cx.account_id()?, &token).await {
        Ok(Link::Verified(_)) => verified(&cx),
        Ok(Link::Waiting(address)) => {
            let lead = cx.language.fill("verify-lead", &[("email", address.into())]);
            confirm(&cx, "verify", lead, None).await
        }
        Err(error) => not_verified(&cx, error).await,
    }
}

pub(super) async fn verify(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let (engine, account) = (cx.engine(), cx.account_id()?);
    let began = Instant::now();
    match verification::verify(&engine.identity, account, cx.session_id(), &token, cx.language.0)
        .await
    {
        Ok(_) => {
            joining::fill_wallet(&engine.joining, account, began).await;
            verified(&cx)
        }
        Err(error) => not_verified(&cx, error).await,
    }
}

fn verified(cx: &RequestContext) -> PageResult {
    links::go(links::local(&Next::of(cx).next).unwrap_or("/wallet?done=verified"))
}

async fn not_verified(cx: &RequestContext, error: Error) -> PageResult {
    if error.is_transient() {
        return Err(error.into());
    }
    let (language, next) = (cx.language, Next::of(cx));
    let is_for_another = error.code() == Some(Code::Forbidden);
    let sign_out = links::with_query("/sign-out", &[("next", &next.carried_to(cx.uri.path()))]);
    let settings = next.carried_to("/account");
    let way_on = move || {
        match is_for_another {
        true => view! {
            <form method="post" action=sign_out><button class="button">{language.say("verify-switch")}</button></form>
        }
        .into_any(),
        false => view! { <a class="button" href=settings>{language.say("verify-settings")}</a> }.into_any(),
    }
    };
    refused_link(cx, "verify", &error, way_on).await
}

pub(super) async fn show_unsubscribe(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let (shop, address) = subscriptions::subscription(&cx.engine().shops, &token).await?;
    let values = [("shop", shop.name.as_str().into()), ("email", address.into())];
    confirm(&cx, "unsubscribe", cx.language.fill("unsubscribe-lead", &values), Some(&shop)).await
}

/// Unsubscribes the address. Mail clients post here for one-click unsubscribe, and must not be
/// redirected.
pub(super) async fn unsubscribe(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let (shop, _) = subscriptions::subscription(&cx.engine().shops, &token).await?;
    subscriptions::unsubscribe(&cx.engine().shops, &token).await?;
    let title = cx.language.say("unsubscribe");
    let frame =
        Frame::new(&cx, title.clone()).await?.branded(&shop).with_notice(Some("unsubscribed"));
    Ok(frame.render(|| view! { <h1 class="unseen">{title}</h1> }.into_any()))
}
