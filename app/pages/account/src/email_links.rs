//! The pages that links in emails lead to. Opening a link changes nothing, since mail scanners open
//! them too.

use dibs_engine::{
    coupons::wallet,
    identity::{email, recovery},
    notify::mail,
    shops::subscriptions,
};
use dibs_web::{FormBody, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, PageQuery},
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    pub email: String,
    pub password: String,
}

/// A page with a sentence, perhaps a field, and one button.
struct Ask<'a> {
    title: &'static str,
    lead: String,
    field: fn(Form, &Typed) -> AnyView,
    typed: &'a Typed,
    done: Option<&'a str>,
}

impl Ask<'_> {
    async fn page(self, cx: &RequestContext, problem: Option<&Problem>) -> PageResult {
        let (language, form) = (cx.language, Form { language: cx.language, problem });
        let frame = Frame::new(cx, language.say(self.title)).await?;
        Ok(frame.with_notice(self.done).refused(problem).render(|| {
            view! {
                <h1>{language.say(self.title)}</h1>
                <form class="card stack" method="post" action=cx.uri.path().to_owned() novalidate>
                    {form.alert()}
                    <p>{self.lead}</p>
                    {(self.field)(form, self.typed)}
                    {form.submit(&format!("{}-submit", self.title))}
                </form>
            }
            .into_any()
        }))
    }
}

async fn confirm(cx: &RequestContext, title: &'static str, lead: String) -> PageResult {
    Ask { title, lead, field: |_, _| ().into_any(), typed: &Typed::default(), done: None }
        .page(cx, None)
        .await
}

pub(super) async fn show_verify(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let address = email::check_token(&cx.engine().identity, cx.account_id()?, &token)?;
    confirm(&cx, "verify", cx.language.fill("verify-lead", &[("email", address.into())])).await
}

pub(super) async fn verify(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    wallet::verify_email(&cx.engine().coupons, cx.account_id()?, &token).await?;
    links::go("/wallet?done=verified")
}

pub(super) async fn show_unsubscribe(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let (shop, address) = subscriptions::subscription(&cx.engine().shops, &token).await?;
    let values = [("shop", shop.name.as_str().into()), ("email", address.into())];
    confirm(&cx, "unsubscribe", cx.language.fill("unsubscribe-lead", &values)).await
}

/// Unsubscribes the address. Mail clients post here for one-click unsubscribe, and must not be
/// redirected.
pub(super) async fn unsubscribe(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    subscriptions::unsubscribe(&cx.engine().shops, &token).await?;
    let title = cx.language.say("unsubscribe");
    let frame = Frame::new(&cx, title.clone()).await?.with_notice(Some("unsubscribed"));
    Ok(frame.render(|| view! { <h1 class="unseen">{title}</h1> }.into_any()))
}

fn forgot_page<'a>(cx: &RequestContext, typed: &'a Typed, done: Option<&'a str>) -> Ask<'a> {
    let lead = cx.language.say(if mail::is_set_up(&cx.engine().notify) {
        "forgot-lead"
    } else {
        "mail-not-set-up"
    });
    let field: fn(Form, &Typed) -> AnyView = |form, typed| {
        form.field("email", "field-address", &typed.email)
            .kind("email")
            .autocomplete("email")
            .input()
    };
    Ask { title: "forgot", lead, field, typed, done }
}

pub(super) async fn show_forgot(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    forgot_page(&cx, &Typed::default(), place.done.as_deref()).page(&cx, None).await
}

pub(super) async fn forgot(cx: RequestContext, FormBody(typed): FormBody<Typed>) -> PageResult {
    match recovery::request(&cx.engine().identity, &typed.email, cx.language.0, cx.address).await {
        Ok(()) => links::go("/forgot?done=reset-asked"),
        Err(error) => forgot_page(&cx, &typed, None).page(&cx, Some(&cx.problem(&error))).await,
    }
}

async fn reset_page(cx: &RequestContext, problem: Option<&Problem>) -> PageResult {
    let field: fn(Form, &Typed) -> AnyView =
        |form, _| form.password("password", "field-new-password", "new-password");
    let ask = Ask {
        title: "reset",
        lead: cx.language.say("reset-lead"),
        field,
        typed: &Typed::default(),
        done: None,
    };
    ask.page(cx, problem).await
}

pub(super) async fn show_reset(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    recovery::check_token(&cx.engine().identity, &token).await?;
    reset_page(&cx, None).await
}

pub(super) async fn reset(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    match async {
        cx.open_session(recovery::reset(&cx.engine().identity, &token, &typed.password).await?)
            .await
    }
    .await
    {
        Ok(_) => links::go("/account?done=password"),
        Err(error) => reset_page(&cx, Some(&cx.problem(&error))).await,
    }
}
