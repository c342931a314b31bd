//! The page on which someone accepts an invitation to work in a shop.

use dibs_domain::refusal::Code;
use dibs_engine::shops::staff;
use dibs_web::{PathParams, Problem, RequestContext};
use leptos::prelude::*;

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
        // After a double click, the first request has already used up the link.
        Err(error) if error.code() == Some(Code::NotFound) && cx.account().await?.has_shops => {
            links::go("/shops")
        }
        Err(error) => page(&cx, &token, Some(&cx.problem(&error))).await,
    }
}

async fn page(cx: &RequestContext, token: &str, problem: Option<&Problem>) -> PageResult {
    let (language, (shop, post)) = (cx.language, staff::offer(&cx.engine().shops, token).await?);
    let title = language.fill("join-shop", &[("shop", shop.name.as_str().into())]);
    let role = language.say(&format!("role-{}-hint", <&str>::from(post.role)));
    let (form, is_signed_in) = (Form { language, problem }, cx.maybe_account_id()?.is_some());
    Ok(Frame::new(cx, title.clone()).await?.refused(problem).render(|| {
        let next = [("next", cx.uri.path())];
        let action = match is_signed_in {
            true => form.submit("join"),
            false => view! {
                <a class="button primary" href=links::with_query("/register", &next)>{language.say("join-register")}</a>
                <a class="button" href=links::sign_in(cx.uri.path())>{language.say("sign-in")}</a>
            }
            .into_any(),
        };
        view! {
            <h1>{title}</h1>
            <form class="card stack" method="post">
                {form.alert()}
                <h2>{language.post(post, &shop)}</h2>
                <p>{role}</p>
                {action}
            </form>
        }
        .into_any()
    }))
}
