//! The pages that export an account's data and delete the account.

use dibs_web::{Fields, Problem, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{form::Form, layout::Frame, links},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    password: String,
}

pub(super) async fn export(visit: Visit) -> Outcome {
    Ok(visit.account_export().await?)
}

pub(super) async fn show(visit: Visit) -> Outcome {
    page(&visit, None).await
}

pub(super) async fn delete(visit: Visit, Fields(Posted { password }): Fields<Posted>) -> Outcome {
    match Box::pin(visit.delete_account(&password)).await {
        Ok(()) => links::go("/?done=account-deleted"),
        Err(error) => page(&visit, Some(&visit.problem(&error))).await,
    }
}

async fn page(visit: &Visit, problem: Option<&Problem>) -> Outcome {
    visit.account_id()?;
    let (language, form) = (visit.language, Form { language: visit.language, problem });
    Ok(Frame::new(visit, language.say("delete-account")).await?.refused(problem).render(|| {
        view! {
            <h1>{language.say("delete-account")}</h1>
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                <p>{language.say("delete-account-warning")}</p>
                <p class="hint">{language.say("delete-account-kept")}" "<a href="/account/export">{language.say("export-account")}</a></p>
                {form.password("password", "field-password", "current-password")}
                <button class="button danger">{language.say("delete-account-confirm")}</button>
            </form>
        }
        .into_any()
    }))
}
