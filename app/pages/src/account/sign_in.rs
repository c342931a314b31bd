//! The sign-in page.

use dibs_web::{Fields, Params, Problem, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use super::Next;
use crate::{
    Outcome,
    kit::{form::Form, layout::Frame, links},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    login: String,
    password: String,
}

pub(super) async fn show(visit: Visit, Params(next): Params<Next>) -> Outcome {
    match visit.maybe_account_id()? {
        Some(account) => next.follow(&visit, account).await,
        None => page(&visit, &next, "", None).await,
    }
}

pub(super) async fn submit(
    visit: Visit,
    Params(next): Params<Next>,
    Fields(typed): Fields<Typed>,
) -> Outcome {
    match visit.sign_in(&typed.login, &typed.password).await {
        Ok(account) => next.follow(&visit, account).await,
        Err(error) => page(&visit, &next, &typed.login, Some(&visit.problem(&error))).await,
    }
}

async fn page(visit: &Visit, next: &Next, login: &str, problem: Option<&Problem>) -> Outcome {
    let (language, form) = (visit.language, Form { language: visit.language, problem });
    let register = links::with_query("/register", &[("next", &next.next)]);
    Ok(Frame::new(visit, language.say("sign-in")).await?.refused(problem).render(|| {
        view! {
            <h1>{language.say("sign-in")}</h1>
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                {form.field("login", "field-login", login).autocomplete("username").input()}
                {form.password("password", "field-password", "current-password")}
                {form.submit("sign-in")}
            </form>
            <p class="aside">{language.say("no-account")} " " <a href=register>{language.say("register")}</a></p>
            <p class="aside"><a href="/forgot">{language.say("forgot")}</a></p>
        }
        .into_any()
    }))
}
