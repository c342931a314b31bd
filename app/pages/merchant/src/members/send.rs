//! The page that picks the coupon to send to a member list. The sending's own preview follows.

use dibs_domain::{
    id::{DistributionId, MemberListId},
    refusal::Reason,
};
use dibs_engine::{
    distributions::ToMembers,
    shops::{ManagerAuth, members},
};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    distributions::{Chosen, Sendable},
    kit::{
        form::{Form, checkbox},
        layout::Frame,
        links::{self, SearchQuery},
    },
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    template_id: String,
    prefer_phone: Option<String>,
    once: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MemberListId>,
    QueryParams(Chosen { template, q }): QueryParams<Chosen>,
) -> PageResult {
    let posted = Posted { template_id: template, ..Posted::default() };
    page(&cx, &auth, id, &q, &posted, None).await
}

pub(super) async fn preview(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MemberListId>,
    QueryParams(SearchQuery { q }): QueryParams<SearchQuery>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    match draft(&cx, &auth, id, &posted).await {
        Ok(made) => links::go(&format!("{}/{made}", paths::distributions(auth.shop().id))),
        Err(error) => page(&cx, &auth, id, &q, &posted, Some(&cx.problem(&error))).await,
    }
}

async fn draft(
    cx: &RequestContext,
    auth: &ManagerAuth,
    list: MemberListId,
    posted: &Posted,
) -> dibs_engine::Result<DistributionId> {
    let template = posted.template_id.parse().map_err(|_| Reason::Required.at("template_id"))?;
    let asked =
        ToMembers { list, template, prefers_phone: posted.prefer_phone.is_some(), sending: None };
    cx.send_to_members(auth, &asked, posted.once.as_deref()).await
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: MemberListId,
    q: &str,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, list) = (cx.language, members::get(&cx.engine().shops, auth, id).await?);
    let sendable = Sendable::load(cx, auth, q, &posted.template_id).await?;
    let (form, title) = (Form { language, problem }, language.say("members-send"));
    Ok(Frame::staff(cx, auth, Section::Customers, title.clone()).refused(problem).render(|| {
        let body = sendable.view(form, list.shop, |field| {
            view! {
                <form class="card stack" method="post" novalidate>
                    {form.alert()}
                    {form.once(posted.once.as_deref())}
                    {field}
                    <div class="choices">
                        {checkbox("prefer_phone", language.say("members-prefer-phone"), posted.prefer_phone.is_some(), false)}
                    </div>
                    <div>{form.submit("members-preview")}</div>
                </form>
            }
            .into_any()
        });
        view! {
            {super::parts::heading(&list, title).lead(language.say("members-send-lead")).view()}
            <div class="split">{body}</div>
        }
        .into_any()
    }))
}
