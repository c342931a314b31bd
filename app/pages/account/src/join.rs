//! The page on which someone accepts an invitation to work in a shop.

use dibs_domain::{
    account::AccountKind,
    holder::Actor,
    refusal::{Code, Reason},
    staff::Role,
};
use dibs_engine::{
    Error,
    shops::{self, staff},
};
use dibs_web::{PathParams, Problem, RequestContext};
use leptos::prelude::*;

use super::sign_in::deliverable;
use crate::{
    PageResult,
    kit::{form::Form, layout::Frame, links},
};

pub(super) async fn show(cx: RequestContext, PathParams(token): PathParams<String>) -> PageResult {
    page(&cx, &token, None).await
}

pub(super) async fn accept(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    match staff::accept(&cx.engine().shops, cx.account_id()?, &token).await {
        Ok(shop) => links::go(&links::shop(shop)),
        Err(error) => page(&cx, &token, Some(&cx.problem(&error))).await,
    }
}

async fn page(cx: &RequestContext, token: &str, problem: Option<&Problem>) -> PageResult {
    // A guest or a shop's customer must sign in as a stranger does.
    let full = cx.maybe_shopper()?.filter(|shopper| shopper.kind == AccountKind::Full);
    let (language, account) = (cx.language, full.map(|shopper| shopper.account));
    let (shop, post) = match staff::offer(&cx.engine().shops, token).await {
        Err(error) if error.code() == Some(Code::NotFound) => {
            return spent(cx, token, &error).await;
        }
        offer => offer?,
    };
    let is_staff = match account {
        Some(id) => shops::authorize(&cx.engine().shops, Actor::Account(id), shop.id).await.is_ok(),
        None => false,
    };
    let title = language.fill("join-shop", &[("shop", shop.name.as_str().into())]);
    let role = match post.role == Role::Manager && !post.branches.is_empty() {
        true => language.say("join-branch-manager"),
        false => language.say(&format!("role-{}-hint", <&str>::from(post.role))),
    };
    let form = Form { language, problem: problem.filter(|_| !is_staff) };
    Ok(Frame::new(cx, title.clone()).await?.branded(&shop).refused(problem).render(|| {
        let next = [("next", cx.uri.path())];
        let action = match (account.is_some(), is_staff) {
            (true, true) => view! {
                <p class="notice" role="status">{language.explain(&Code::Conflict.because(Reason::AlreadyStaff))}</p>
                <a class="button" href=links::shop(shop.id)>{language.say("join-open-shop")}</a>
            }
            .into_any(),
            (true, false) => form.submit("join"),
            (false, _) if deliverable(cx).is_some() => view! {
                <a class="button primary" href=links::sign_in(cx.uri.path())>{language.say("join-sign-in")}</a>
                <a class="button" href=links::with_query("/register", &next)>{language.say("join-register")}</a>
            }
            .into_any(),
            (false, _) => view! {
                <a class="button primary" href=links::with_query("/register", &next)>{language.say("join-register")}</a>
                <a class="button" href=links::sign_in(cx.uri.path())>{language.say("sign-in")}</a>
            }
            .into_any(),
        };
        view! {
            <h1>{title}</h1>
            <form class="card stack" method="post">
                {form.alert()}
                <h2>{language.post(&post, &shop)}</h2>
                {(!is_staff).then(|| view! { <p>{role}</p> })}
                {action}
            </form>
        }
        .into_any()
    }))
}

/// Answers for a link that was withdrawn, has expired or was used. Only the person who joined by
/// it, and so has pressed twice or gone back, is led on to the shop.
async fn spent(cx: &RequestContext, token: &str, error: &Error) -> PageResult {
    if let Some(account) = cx.maybe_account_id()?
        && let Some(shop) = staff::joined_by(&cx.engine().shops, account, token).await?
    {
        return links::go(&links::shop(shop));
    }
    let (language, title) = (cx.language, cx.language.say("join-spent"));
    let frame = Frame::new(cx, title.clone()).await?;
    Ok(frame.refused(Some(&cx.problem(error))).render(|| {
        view! { <div class="empty"><h1>{title}</h1><p>{language.say("join-spent-why")}</p></div> }.into_any()
    }))
}
