//! The list of a shop's branches, with the form that adds one.

use dibs_domain::{
    id::{BranchId, ShopId},
    shop::{Branch, Shop},
};
use dibs_engine::shops::{ManagerAuth, branches};
use dibs_web::{FormBody, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        icons::Icon,
        links::{self, PageQuery},
        parts,
        rows::{Row, rows},
    },
    layout,
    settings::heading::heading,
};

const PAGE_LENGTH: i64 = 50;

/// Holds the search, or the outcome of the import that led here.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Query {
    q: String,
    /// Only branches from this id on are listed, which are those that an import added.
    since: Option<u64>,
    added: Option<u32>,
    existing: usize,
    /// The ids of the first few that existed, with commas.
    first_existing: String,
    closed: u32,
    repeats: u32,
    headings: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NewBranch {
    pub name: String,
    pub once: Option<String>,
}

pub(super) fn path(shop: ShopId) -> String {
    format!("{}/branches", links::shop(shop))
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(query): QueryParams<Query>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, (&query, &place), &NewBranch::default(), None)
}

pub(super) async fn add(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(new): FormBody<NewBranch>,
) -> PageResult {
    add_branch(&cx, &auth, &new).await
}

pub(super) async fn add_branch(
    cx: &RequestContext,
    auth: &ManagerAuth,
    new: &NewBranch,
) -> PageResult {
    match branches::add(&cx.engine().shops, auth, &new.name, new.once.as_deref()).await {
        Ok(_) => links::go(&format!("{}?done=staff-add", path(auth.shop().id))),
        Err(error) => {
            let problem = cx.problem(&error);
            page(cx, auth, (&Query::default(), &PageQuery::default()), new, Some(&problem))
        }
    }
}

fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    (query, place): (&Query, &PageQuery),
    new: &NewBranch,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, form) =
        (cx.language, auth.shop(), Form { language: cx.language, problem });
    let found =
        branches::search(auth, &query.q, query.since.unwrap_or(0), place.page(PAGE_LENGTH)?);
    let (here, since) = (path(shop.id), query.since.map(|id| id.to_string()).unwrap_or_default());
    let frame = layout::frame(cx, auth, Section::Settings, "branches");
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let row = |it: Branch| Row {
            href: format!("{here}/{}", it.id),
            icon: Some(Icon::Pin),
            badge: it.is_closed.then(|| parts::badge("plain", language.say("branches-closed"))),
            title: it.name,
            ..Row::default()
        };
        let list = match (shop.branches.is_empty(), found.items.is_empty()) {
            (true, _) => parts::empty(language, "branches-lead", None),
            (false, true) => parts::empty(language, "branches-none-found", None),
            (false, false) => rows(language.say("branches"), found.items.into_iter().map(row).collect()),
        };
        let finder = match query.since {
            Some(_) => view! { <p><a href=here.clone()>{language.say("branches-show-all")}</a></p> }.into_any(),
            None => (!shop.branches.is_empty()).then(|| parts::search(language, "branches-search", &query.q)).into_any(),
        };
        let import = view! { <a class="button" href=format!("{here}/import")>{language.say("branches-import")}</a> };
        let add = view! { <button class="button primary">{language.say("command-add")}</button> };
        view! {
            {heading(language, shop.id, "branches").action(import).view()}
            <div class="stack settings-column">
                {import_report(language, shop, query)}
                <form class="card stack" method="post" action=here.clone() novalidate>
                    {form.alert()}
                    {form.once(new.once.as_deref())}
                    {form.field("name", "field-new-branch", &new.name).unit(add).input()}
                </form>
                {finder}
                {list}
                {parts::more(cx, found.next, &[("q", query.q.as_str()), ("since", since.as_str())])}
            </div>
        }
        .into_any()
    }))
}

/// Says what an import added, what was there already, and what it left out.
fn import_report(language: Language, shop: &Shop, query: &Query) -> AnyView {
    let Some(added) = query.added else { return ().into_any() };
    let counted =
        |key: &str, count: u32| language.fill(key, &[("count", language.count(count).into())]);
    let if_any = |key: &str, count: u32| (count > 0).then(|| counted(key, count));
    let first: Vec<BranchId> =
        query.first_existing.split(',').filter_map(|id| id.parse().ok()).collect();
    let existing = language.branches(&first, query.existing, shop);
    let sentences = [
        Some(counted("branches-import-added", added)),
        existing.map(|names| language.fill("branches-import-existing", &[("names", names.into())])),
        if_any("branches-import-closed", query.closed),
        if_any("branches-import-repeats", query.repeats),
        if_any("branches-import-headings", query.headings),
    ];
    let text = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
    view! { <p class="notice good" role="status">{text}</p> }.into_any()
}
