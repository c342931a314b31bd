//! The page on which a merchant uploads members, which also lists the earlier uploads.

use axum::extract::Request;
use dibs_domain::id::MemberListId;
use dibs_engine::shops::{
    ManagerAuth,
    members::{self, uploads},
};
use dibs_web::{Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{
        form::{Form, checkbox, hidden},
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    list_preview::upload_button,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MemberListId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, &place, None).await
}

pub(super) async fn receive(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MemberListId>,
    request: Request,
) -> PageResult {
    match cx.upload_members(&auth, id, request, None).await {
        Ok(upload) => links::go(&format!("{}/{upload}", cx.uri.path())),
        Err(error) => page(&cx, &auth, id, &PageQuery::default(), Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: MemberListId,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shops) = (cx.language, &cx.engine().shops);
    let list = members::get(shops, auth, id).await?;
    let earlier = uploads::list(shops, &list, place.page(20)?).await?;
    let (form, title) = (Form { language, problem }, language.say("members-upload"));
    let frame = Frame::staff(cx, auth, Section::Customers, title.clone());
    Ok(frame.with_islands().refused(problem).render(|| {
        let replace = || view! { <div class="choices">{checkbox("replace", language.say("members-replace"), false, false)}</div> };
        view! {
            {super::parts::heading(&list, title).view()}
            <div class="split">
                <form class="card stack" method="post" enctype="multipart/form-data" novalidate>
                    {form.alert()}
                    {form.once(None)}
                    {hidden(&[("draft", "true")])}
                    {form.field("file", "field-file", "").kind("file").input()}
                    {(list.members > 0).then(replace)}
                    {upload_button(language, cx.uri.path().to_owned())}
                </form>
                <aside class="card stack"><p>{language.say("members-upload-lead")}</p></aside>
            </div>
            {super::parts::uploads(cx, auth.shop(), &earlier.items)}
            {parts::more(cx, earlier.next, &[])}
        }
        .into_any()
    }))
}
