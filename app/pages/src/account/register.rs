//! The registration page, for shoppers and, through the one-time setup link, for the operator.

use dibs_domain::{account::Registration, id::AccountId, refusal::Code};
use dibs_engine::flows::accounts::{self, operator};
use dibs_web::{Fields, Params, Problem, Route, Visit};
use leptos::prelude::*;

use super::Next;
use crate::{
    Outcome,
    kit::{form::Form, layout::Frame, links},
};

pub(super) async fn show(visit: Visit, Params(next): Params<Next>) -> Outcome {
    match visit.maybe_account_id()? {
        Some(account) => next.follow(&visit, account).await,
        None => page(&visit, Some(&next), &Registration::default(), None).await,
    }
}

pub(super) async fn submit(
    visit: Visit,
    Params(next): Params<Next>,
    Fields(typed): Fields<Registration>,
) -> Outcome {
    match admit(&visit, &typed, visit.register(&typed).await).await {
        Ok(account) => next.follow(&visit, account).await,
        Err(error) => page(&visit, Some(&next), &typed, Some(&visit.problem(&error))).await,
    }
}

pub(super) async fn show_setup(visit: Visit, Route(token): Route<String>) -> Outcome {
    operator::check_token(visit.engine(), &token).await?;
    page(&visit, None, &Registration::default(), None).await
}

pub(super) async fn submit_setup(
    visit: Visit,
    Route(token): Route<String>,
    Fields(typed): Fields<Registration>,
) -> Outcome {
    match admit(&visit, &typed, operator::register(visit.engine(), &token, &typed).await).await {
        Ok(_) => links::go("/shops/new?done=operator"),
        Err(error) => page(&visit, None, &typed, Some(&visit.problem(&error))).await,
    }
}

/// Signs in to the account that was just made. The second request of a double click finds that the
/// account exists, and signs in with the typed password.
async fn admit(
    visit: &Visit,
    typed: &Registration,
    made: dibs_engine::Result<accounts::Grant>,
) -> dibs_engine::Result<AccountId> {
    match made {
        Err(error) if matches!(error.code(), Some(Code::Conflict | Code::NotFound)) => {
            let signed_in = visit.sign_in(&typed.username, &typed.password).await;
            signed_in.map_err(|other| if other.is_trouble() { other } else { error })
        }
        made => visit.admit(made?).await,
    }
}

/// Renders the registration form, or the operator's setup form if `next` is `None`.
async fn page(
    visit: &Visit,
    next: Option<&Next>,
    typed: &Registration,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, form) = (visit.language, Form { language: visit.language, problem });
    let title = language.say(if next.is_some() { "register" } else { "setup" });
    let email = typed.email.as_deref().unwrap_or_default();
    Ok(Frame::new(visit, title.clone()).await?.refused(problem).render(|| {
        let sign_in = next.map(|next| {
            let link = view! { <a href=links::sign_in(&next.next)>{language.say("sign-in")}</a> };
            view! { <p class="aside">{language.say("have-account")} " " {link}</p> }
        });
        view! {
            <h1>{title}</h1>
            {next.is_none().then(|| view! { <p class="lead">{language.say("setup-lead")}</p> })}
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                {form.field("username", "field-username", &typed.username).autocomplete("username").input()}
                {form.password("password", "field-chosen-password", "new-password")}
                {form.field("email", "field-email", email).kind("email").autocomplete("email").input()}
                {form.submit("register-submit")}
            </form>
            {sign_in}
        }
        .into_any()
    }))
}
