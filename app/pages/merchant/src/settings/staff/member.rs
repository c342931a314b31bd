//! The page of one person on the staff, which sets their branches or removes them.

use dibs_domain::{id::AccountId, refusal::Code, staff::Role};
use dibs_engine::shops::{
    BranchManagerAuth,
    staff::{self, Member, PostChange},
};
use dibs_web::{BranchManagerSession, FormBody, Item, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::form::{Posted, path, pick_branches};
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

pub(super) async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<AccountId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, place.done.as_deref(), (None, None)).await
}

pub(super) async fn run(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<AccountId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    match posted.command.as_str() {
        "remove" => remove(&cx, &auth, id).await,
        "save" => match save(&cx, &auth, id, &posted).await {
            Ok(_) => links::go(&format!("{}?done=staff-moved", cx.uri.path())),
            Err(error) => {
                page(&cx, &auth, id, None, (Some(&posted), Some(&cx.problem(&error)))).await
            }
        },
        _ => Err(Code::Invalid.into()),
    }
}

async fn save(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: AccountId,
    posted: &Posted,
) -> dibs_engine::Result<Member> {
    let change =
        PostChange { branches: posted.branches(auth.shop())?, version: posted.version.clone() };
    staff::change(&cx.engine().shops, auth, id, &change).await
}

pub(super) async fn remove(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: AccountId,
) -> PageResult {
    let list = path(auth.shop().id);
    match staff::remove(&cx.engine().shops, auth, id).await {
        Ok(()) if auth.actor().account() == Some(id) => links::go("/shops"),
        Ok(()) => links::go(&format!("{list}?done=staff-remove")),
        Err(error) if error.code() == Some(Code::NotFound) => {
            links::go(&format!("{list}?done=staff-gone"))
        }
        Err(error) => page(cx, auth, id, None, (None, Some(&cx.problem(&error)))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: AccountId,
    done: Option<&str>,
    (posted, problem): (Option<&Posted>, Option<&Problem>),
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let member = staff::member(&cx.engine().shops, auth, id).await?;
    let (form, here) = (Form { language, problem }, format!("{}/{id}", path(shop.id)));
    let frame = Frame::staff(cx, auth, Section::Settings, member.username.clone());
    Ok(frame.with_notice(done).refused(problem).render(|| {
        let (post, may_change) = (&member.post, member.post.is_under(auth));
        let has_choice = shop.open_branches().next().is_some() && auth.branch().is_none();
        let editor = (may_change && has_choice && post.role != Role::Owner).then(|| {
            let stored = || post.branches.iter().map(|id| (format!("branch_{id}"), "on".to_owned())).collect();
            let picked = posted.map_or_else(stored, |posted| posted.picked.clone());
            view! {
                <form class="card stack" method="post" action=here.clone() novalidate>
                    {hidden(&[("command", "save")])}
                    {form.version(posted.and_then(|posted| posted.version.as_deref()), &member.version)}
                    {pick_branches(form, auth, &picked)}
                    <div>{form.submit("staff-save")}</div>
                </form>
            }
            .into_any()
        });
        let removal = if auth.actor().account() == Some(id) { "staff-leave" } else { "staff-remove" };
        let removal = match may_change {
            true => parts::confirmed(language, removal, here.clone(), &[("command", "remove")]),
            false => view! { <p class="notice">{language.say("staff-owner-only")}</p> }.into_any(),
        };
        let heading = Heading::new(member.username.clone())
            .back(path(shop.id), language.say("staff"))
            .lead(language.post(post, shop));
        view! {
            {heading.view()}
            <div class="stack settings-column">{form.alert()}{editor}{removal}</div>
        }
        .into_any()
    }))
}
