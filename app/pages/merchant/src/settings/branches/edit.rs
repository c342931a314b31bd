//! A branch's own page, which renames, closes and reopens it.

use dibs_domain::{id::BranchId, refusal::Code};
use dibs_engine::shops::{
    ManagerAuth,
    branches::{self, BranchChange},
};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::list::{self, NewBranch};
use crate::{
    PageResult, Section,
    kit::{
        form::{Form, hidden},
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    pub command: String,
    pub name: String,
    pub once: Option<String>,
    pub version: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<BranchId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, place.done.as_deref(), None)
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<BranchId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    run_command(&cx, &auth, id, posted).await
}

/// Runs a command on a branch. Release 1's forms post these, and `add`, to the staff's page.
pub async fn run_command(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: BranchId,
    posted: Posted,
) -> PageResult {
    let (name, closed) = match posted.command.as_str() {
        "rename" => (Some(posted.name.clone()), None),
        "close" => (None, Some(true)),
        "reopen" => (None, Some(false)),
        "add" => {
            return list::add_branch(cx, auth, &NewBranch { name: posted.name, once: posted.once })
                .await;
        }
        _ => return Err(Code::Invalid.into()),
    };
    let change = BranchChange { name, closed, version: posted.version.clone() };
    match branches::change(&cx.engine().shops, auth, id, &change).await {
        Ok(_) => {
            links::go(&format!("{}/{id}?done=staff-{}", list::path(auth.shop().id), posted.command))
        }
        Err(error) => page(cx, auth, id, None, Some((&posted, &cx.problem(&error)))),
    }
}

fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: BranchId,
    done: Option<&str>,
    refused: Option<(&Posted, &Problem)>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let (branch, here) =
        (shop.branch(id).ok_or(Code::NotFound)?, format!("{}/{id}", list::path(shop.id)));
    let form = Form { language, problem: refused.map(|(_, problem)| problem) };
    let renamed = refused.map(|(posted, _)| posted).filter(|posted| posted.command == "rename");
    let frame = Frame::staff(cx, auth, Section::Settings, branch.name.clone());
    Ok(frame.with_notice(done).refused(form.problem).render(|| {
        let heading = Heading::new(branch.name.clone()).back(list::path(shop.id), language.say("branches"));
        let (heading, switch) = match branch.is_closed {
            true => (
                heading.badge(parts::badge("plain", language.say("branches-closed"))),
                view! {
                    <form method="post" action=here.clone()>
                        {hidden(&[("command", "reopen")])}
                        <button class="button">{language.say("command-reopen")}</button>
                    </form>
                }
                .into_any(),
            ),
            false => (heading, parts::confirmed(language, "branches-close", here.clone(), &[("command", "close")])),
        };
        let name = renamed.map_or(branch.name.as_str(), |posted| posted.name.as_str());
        view! {
            {heading.view()}
            <div class="stack settings-column">
                {form.alert()}
                <form class="card stack" method="post" action=here.clone() novalidate>
                    {hidden(&[("command", "rename")])}
                    {form.version(renamed.and_then(|posted| posted.version.as_deref()), &branches::version(branch))}
                    {form.field("name", "branch-name", name).input()}
                    <div>{form.submit("command-rename")}</div>
                </form>
                {switch}
            </div>
        }
        .into_any()
    }))
}
