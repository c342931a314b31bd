//! The pages that links in emails lead to. Opening a link changes nothing, since mail scanners open
//! them too.

use dibs_domain::shop::Shop;
use dibs_engine::{
    coupons::wallet,
    identity::{email, recovery},
    notify::mail,
    shops::subscriptions,
};
use dibs_web::{FormBody, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::next::Next;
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
    /// The shop that the link itself is about.
    shop: Option<&'a Shop>,
}

impl Ask<'_> {
    async fn page(self, cx: &RequestContext, problem: Option<&Problem>) -> PageResult {
        let (language, form) = (cx.language, Form { language: cx.language, problem });
        let next = Next::in_query(cx.uri.query());
        let mut frame = next.frame(cx, language.say(self.title)).await?;
        if let Some(shop) = self.shop {
            frame = frame.branded(shop);
        }
        Ok(frame.with_notice(self.done).refused(problem).render(|| {
            view! {
                <h1>{language.say(self.title)}</h1>
                <form class="card stack" method="post" action=next.carried_to(cx.uri.path()) novalidate>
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

async fn confirm(
    cx: &RequestContext,
    title: &'static str,
    lead: String,
    shop: Option<&Shop>,
) -> PageResult {
    Ask { title, lead, field: |_, _| ().into_any(), typed: &Typed::default(), done: None, shop }
        .page(cx, None)
        .await
}

pub(super) async fn show_verify(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    let address = email::check_token(&cx.engine().identity, cx.account_id()?, &token)?;
    confirm(&cx, "verify", cx.language.fill("verify-lead", &[("email", address.into())]), None)
        .await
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
    Ask { title: "forgot", lead, field, typed, done, shop: None }
}

pub(super) async fn show_forgot(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    forgot_page(&cx, &Typed::default(), place.done.as_deref()).page(&cx, None).await
}

pub(super) async fn forgot(cx: RequestContext, FormBody(typed): FormBody<Typed>) -> PageResult {
    let next = Next::in_query(cx.uri.query());
    let (identity, mailed) = (&cx.engine().identity, next.for_mail(&cx).await);
    match recovery::request(identity, &typed.email, cx.language.0, cx.address, mailed.as_deref())
        .await
    {
        Ok(()) => links::go(&links::with_query(
            "/forgot",
            &[("done", "reset-asked"), ("next", &next.next)],
        )),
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
        shop: None,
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
        Ok(_) => {
            let Next { next } = Next::in_query(cx.uri.query());
            links::go(links::local(&next).unwrap_or("/account?done=password"))
        }
        Err(error) => reset_page(&cx, Some(&cx.problem(&error))).await,
    }
}
