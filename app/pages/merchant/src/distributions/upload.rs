//! The page on which a merchant uploads a list.

use axum::extract::Request;
use dibs_engine::shops::{
    ManagerAuth,
    members::{self, MemberList},
};
use dibs_web::{Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::sendable::{Chosen, Sendable, new_coupon};
use crate::{
    PageResult, Section,
    kit::{form::Form, heading::Heading, icons::Icon, layout::Frame, links},
    list_preview::upload_button,
    paths,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(chosen): QueryParams<Chosen>,
) -> PageResult {
    page(&cx, &auth, &chosen, None).await
}

pub(super) async fn receive(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(chosen): QueryParams<Chosen>,
    request: Request,
) -> PageResult {
    match cx.upload(&auth, request, None).await {
        Ok(id) => links::go(&format!("{}/{id}", paths::distributions(auth.shop().id))),
        Err(error) => page(&cx, &auth, &chosen, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    chosen: &Chosen,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let sendable = Sendable::load(cx, auth, &chosen.q, &chosen.template).await?;
    let lists = members::choices(&cx.engine().shops, auth).await?;
    let (form, title) = (Form { language, problem }, language.say("new-distribution"));
    let sample = format!("{}/sample-list.csv", cx.site.settings.assets_path);

    Ok(Frame::staff(cx, auth, Section::Offers, title.clone()).with_islands().refused(problem).render(|| {
        let give = links::with_query(&format!("{}/give", links::shop(shop.id)), &[("template", &sendable.chosen)]);
        let to_members = member_links(language, &lists, &sendable.chosen);
        let heading = Heading::new(title)
            .back(format!("{}/offers", links::shop(shop.id)), language.say("editor-offers"))
            .lead(language.say("editor-list-lead"));
        let body = sendable.view(form, shop.id, |field| {
            view! {
                <form class="card stack" method="post" enctype="multipart/form-data" novalidate>
                    {form.alert()}
                    {form.once(None)}
                    <input type="hidden" name="draft" value="true" />
                    {field}
                    {form.field("file", "field-file", "").kind("file").input()}
                    {upload_button(language, paths::distributions(shop.id))}
                </form>
            }
            .into_any()
        });
        view! {
            {heading.view()}
            <div class="split">
                {body}
                <aside class="card stack editor-help">
                    <p>{language.say("upload-lead")}</p>
                    <a href=sample download>{Icon::Download.view()}{language.say("sample-list")}</a>
                    {to_members}
                    <a href=give>{Icon::Person.view()}{language.say("editor-then-give")}</a>
                    <a href=new_coupon(shop.id)>{Icon::Plus.view()}{language.say("editor-new-coupon")}</a>
                </aside>
            </div>
        }
        .into_any()
    }))
}

/// Renders a link for each member list that has anyone on it, which keeps the chosen `template`.
fn member_links(language: Language, lists: &[MemberList], template: &str) -> AnyView {
    let link = |list: &MemberList| {
        let path = format!("{}/send", paths::member_list(list));
        let href = links::with_query(&path, &[("template", template)]);
        let text = language.fill("members-send-to", &[("name", list.name.as_str().into())]);
        view! { <a href=href>{Icon::People.view()}{text}</a> }.into_any()
    };
    Vec::from_iter(lists.iter().filter(|list| list.members > 0).map(link)).into_any()
}
