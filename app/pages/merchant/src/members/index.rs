//! A shop's member lists, with the form that makes one.

use dibs_domain::id::ShopId;
use dibs_engine::shops::{
    ManagerAuth,
    members::{self, MemberList},
};
use dibs_web::{FormBody, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::{Row, rows},
    },
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    name: String,
    once: Option<String>,
}

/// Renders the tabs of the Customers section.
pub fn tabs(language: Language, shop: ShopId, is_at_lists: bool) -> AnyView {
    let tabs = vec![
        (Section::Customers.path(shop), language.say("members-everyone"), !is_at_lists),
        (paths::member_lists(shop), language.say("members-lists"), is_at_lists),
    ];
    parts::tabs(language.say("members-tabs"), tabs)
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, place.done.as_deref(), &Posted::default(), None).await
}

pub(super) async fn create(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    match members::create(&cx.engine().shops, &auth, &posted.name, posted.once.as_deref()).await {
        Ok(list) => links::go(&paths::member_list(&list)),
        Err(error) => page(&cx, &auth, None, &posted, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    done: Option<&str>,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, lists) = (cx.language, members::choices(&cx.engine().shops, auth).await?);
    let (form, title) = (Form { language, problem }, language.say("members-lists"));
    let row = |list: &MemberList| {
        let counts =
            [("count", list.members.into()), ("people", language.count(list.members).into())];
        Row {
            href: paths::member_list(list),
            icon: Some(Icon::People),
            title: list.name.clone(),
            details: vec![language.fill("members-count", &counts)],
            ..Row::default()
        }
    };
    let frame = Frame::staff(cx, auth, Section::Customers, title.clone());
    Ok(frame.with_notice(done).refused(problem).render(|| {
        let body = match lists.is_empty() {
            true => parts::empty(language, "members-no-lists", None),
            false => rows(title, lists.iter().map(row).collect()),
        };
        view! {
            {Heading::new(Section::Customers.label(language)).view()}
            {tabs(language, auth.shop().id, true)}
            <div class="split">
                {body}
                <form class="card stack" method="post" novalidate>
                    <h2>{language.say("members-new-list")}</h2>
                    {form.alert()}
                    {form.once(posted.once.as_deref())}
                    {form.field("name", "members-list-name", &posted.name).input()}
                    {form.submit("members-make-list")}
                </form>
            </div>
        }
        .into_any()
    }))
}
