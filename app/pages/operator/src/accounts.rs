//! The page on which the operator finds an account, and disables or enables it.

use dibs_domain::id::AccountId;
use dibs_engine::ops::oversight::{self, FoundAccount, MAX_ACCOUNTS};
use dibs_web::{FormBody, Language, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    paths::ACCOUNTS,
    switch::{self, OFF},
    tabs::{self, Tab},
};
use crate::{
    PageResult,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery, SearchQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    username: String,
    switch: String,
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(search): QueryParams<SearchQuery>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &search.q, place.done.as_deref(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    QueryParams(search): QueryParams<SearchQuery>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (ops, is_disabled) = (&cx.engine().ops, posted.switch == OFF);
    let done = if is_disabled { "account-disabled" } else { "account-enabled" };
    match oversight::set_disabled(ops, cx.account_id()?, &posted.username, is_disabled).await {
        Ok(()) => links::go(&links::with_query(ACCOUNTS, &[("q", &search.q), ("done", done)])),
        Err(error) => page(&cx, &search.q, None, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    search: &str,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, caller) = (cx.language, cx.account_id()?);
    let found = oversight::find_accounts(&cx.engine().ops, caller, search).await?;
    let frame = Frame::new(cx, language.say("ops-tab-accounts")).await?;
    Ok(frame.wide().with_notice(done).refused(problem).render(|| {
        let action = links::with_query(ACCOUNTS, &[("q", search)]);
        let rows = Vec::from_iter(found.iter().map(|it| row(language, caller, &action, it)));
        let headings = ["ops-name", "ops-account-contacts", "ops-state", "column-what"];
        let list = match (rows.is_empty(), search.trim().is_empty()) {
            (true, true) => parts::empty(language, "ops-accounts-prompt", None),
            (true, false) => parts::empty(language, "ops-accounts-none", None),
            (false, _) => parts::table(language, "ops-tab-accounts", &headings, rows),
        };
        let cut = (found.len() == MAX_ACCOUNTS as usize)
            .then(|| parts::cut_off(language, "ops-accounts-cut", MAX_ACCOUNTS));
        let (heading, form) =
            (Heading::new(language.say("ops-tab-accounts")), Form { language, problem });
        view! {
            {tabs::view(language, Tab::Accounts)}
            {heading.view()}
            {form.alert()}
            {parts::search(language, "ops-accounts-search", search)}
            {list}
            {cut}
        }
        .into_any()
    }))
}

fn row(language: Language, caller: AccountId, action: &str, it: &FoundAccount) -> Vec<AnyView> {
    let account = &it.account;
    let contacts = account.clone().verified_email().into_iter().chain(account.phone.clone());
    let (tone, state) = match (it.is_disabled, account.is_operator, account.has_shops) {
        (true, ..) => ("warning", "ops-account-disabled"),
        (false, true, _) => ("info", "ops-account-operator"),
        (false, false, true) => ("info", "ops-account-staff"),
        (false, false, false) => ("good", "ops-active"),
    };
    let button = (account.id != caller).then(|| {
        let labels = ("ops-disable", "ops-enable");
        switch::view(language, labels, action, ("username", &account.username), it.is_disabled)
    });
    vec![
        account.username.clone().into_any(),
        Vec::from_iter(contacts).join(", ").into_any(),
        parts::badge(tone, language.say(state)),
        button.into_any(),
    ]
}
