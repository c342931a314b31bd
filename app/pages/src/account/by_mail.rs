//! The pages that links in emails lead to. Opening a link changes nothing, since mail scanners open
//! them too.

use dibs_engine::flows::{
    accounts::{email, recovery},
    mail,
};
use dibs_web::{Fields, Params, Problem, Route, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, Place},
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
    async fn page(self, visit: &Visit, problem: Option<&Problem>) -> Outcome {
        let (language, form) = (visit.language, Form { language: visit.language, problem });
        let frame = Frame::new(visit, language.say(self.title)).await?;
        Ok(frame.saying(self.done).refused(problem).render(|| {
            view! {
                <h1>{language.say(self.title)}</h1>
                <form class="card stack" method="post" action=visit.uri.path().to_owned() novalidate>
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

async fn confirm(visit: &Visit, title: &'static str, lead: String) -> Outcome {
    Ask { title, lead, field: |_, _| ().into_any(), typed: &Typed::default(), done: None }
        .page(visit, None)
        .await
}

pub(super) async fn show_verify(visit: Visit, Route(token): Route<String>) -> Outcome {
    let address = email::check_token(visit.engine(), visit.account_id()?, &token)?;
    confirm(&visit, "verify", visit.language.fill("verify-lead", &[("email", address.into())]))
        .await
}

pub(super) async fn verify(visit: Visit, Route(token): Route<String>) -> Outcome {
    email::verify(visit.engine(), visit.account_id()?, &token).await?;
    links::go("/wallet?done=verified")
}

pub(super) async fn show_unsubscribe(visit: Visit, Route(token): Route<String>) -> Outcome {
    let (shop, address) = mail::subscription(visit.engine(), &token).await?;
    let values = [("shop", shop.name.as_str().into()), ("email", address.into())];
    confirm(&visit, "unsubscribe", visit.language.fill("unsubscribe-lead", &values)).await
}

/// Unsubscribes the address. Mail clients post here for one-click unsubscribe, and must not be
/// redirected.
pub(super) async fn unsubscribe(visit: Visit, Route(token): Route<String>) -> Outcome {
    mail::unsubscribe(visit.engine(), &token).await?;
    let title = visit.language.say("unsubscribe");
    let frame = Frame::new(&visit, title.clone()).await?.saying(Some("unsubscribed"));
    Ok(frame.render(|| view! { <h1 class="unseen">{title}</h1> }.into_any()))
}

fn forgot_page<'a>(visit: &Visit, typed: &'a Typed, done: Option<&'a str>) -> Ask<'a> {
    let lead = visit.language.say(if mail::is_set_up(visit.engine()) {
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

pub(super) async fn show_forgot(visit: Visit, Params(place): Params<Place>) -> Outcome {
    forgot_page(&visit, &Typed::default(), place.done.as_deref()).page(&visit, None).await
}

pub(super) async fn forgot(visit: Visit, Fields(typed): Fields<Typed>) -> Outcome {
    match recovery::request(visit.engine(), &typed.email, visit.language.0, visit.address).await {
        Ok(()) => links::go("/forgot?done=reset-asked"),
        Err(error) => {
            forgot_page(&visit, &typed, None).page(&visit, Some(&visit.problem(&error))).await
        }
    }
}

async fn reset_page(visit: &Visit, problem: Option<&Problem>) -> Outcome {
    let field: fn(Form, &Typed) -> AnyView =
        |form, _| form.password("password", "field-new-password", "new-password");
    let ask = Ask {
        title: "reset",
        lead: visit.language.say("reset-lead"),
        field,
        typed: &Typed::default(),
        done: None,
    };
    ask.page(visit, problem).await
}

pub(super) async fn show_reset(visit: Visit, Route(token): Route<String>) -> Outcome {
    recovery::check_token(visit.engine(), &token).await?;
    reset_page(&visit, None).await
}

pub(super) async fn reset(
    visit: Visit,
    Route(token): Route<String>,
    Fields(typed): Fields<Typed>,
) -> Outcome {
    match async {
        visit.admit(recovery::reset(visit.engine(), &token, &typed.password).await?).await
    }
    .await
    {
        Ok(_) => links::go("/account?done=password"),
        Err(error) => reset_page(&visit, Some(&visit.problem(&error))).await,
    }
}
