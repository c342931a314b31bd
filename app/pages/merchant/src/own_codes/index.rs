//! The page on which a merchant uploads new codes or used ones. It also lists the earlier uploads.

use axum::extract::Request;
use dibs_domain::{id::TemplateId, shop::Shop, template::State};
use dibs_engine::{
    coupons::{
        own_codes::{self, OwnCodeUpload},
        templates::{self, TemplateWithStock},
    },
    shops::ManagerAuth,
};
use dibs_web::{Item, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::parts::{badge, purpose};
use crate::{
    PageResult, Section,
    kit::{
        form::{Form, hidden},
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::{Row, rows},
    },
    list_preview::labelled_upload_button,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tab {
    used: bool,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<TemplateId>,
    QueryParams(tab): QueryParams<Tab>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, &tab, &place, None).await
}

pub(super) async fn receive(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<TemplateId>,
    QueryParams(tab): QueryParams<Tab>,
    request: Request,
) -> PageResult {
    match cx.upload_own_codes(&auth, id, request, None).await {
        Ok(upload) => links::go(&format!("{}/{upload}", cx.uri.path())),
        Err(error) => {
            page(&cx, &auth, id, &tab, &PageQuery::default(), Some(&cx.problem(&error))).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    tab: &Tab,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, coupons) = (cx.language, &cx.engine().coupons);
    let TemplateWithStock { template, stock } = templates::get(coupons, auth, id).await?;
    let earlier = own_codes::list(coupons, auth, id, place.page(20)?).await?;
    // An offer that has ended takes no more codes, but its coupons may still be used.
    let has_ended = template.state == State::Ended;
    let marks_used = tab.used || has_ended;
    let (form, title) = (Form { language, problem }, language.say("own-codes"));
    let frame = Frame::staff(cx, auth, Section::Offers, title.clone());
    Ok(frame.with_islands().refused(problem).render(|| {
        let (path, name) = (cx.uri.path(), purpose(marks_used));
        let heading = Heading::new(title)
            .back(links::template(template.shop, id), template.spec.name.clone());
        let figures = [("count-remaining", stock.remaining()), ("count-issued", stock.issued)];
        let used = if marks_used { "true" } else { "false" };
        let warning = marks_used.then(|| {
            view! { <p class="notice warning small">{language.say("own-codes-mark-warning")}</p> }
        });
        view! {
            {heading.view()}
            {parts::figures(language, &figures)}
            {(!has_ended).then(|| tabs(language, path, marks_used))}
            <div class="split">
                <form class="card stack" method="post" enctype="multipart/form-data" novalidate>
                    {form.alert()}
                    {form.once(None)}
                    {hidden(&[("used", used)])}
                    {form.field("file", "own-codes-file", "").kind("file").input()}
                    {warning}
                    {labelled_upload_button(language, name, path.to_owned())}
                </form>
                <aside class="card stack"><p>{language.say(&format!("{name}-lead"))}</p></aside>
            </div>
            {uploads(cx, auth.shop(), &earlier.items)}
            {parts::more(cx, earlier.next, &[("used", used)])}
        }
        .into_any()
    }))
}

fn tabs(language: Language, path: &str, marks_used: bool) -> AnyView {
    let tabs = vec![
        (path.to_owned(), language.say("own-codes-tab-new"), !marks_used),
        (format!("{path}?used=true"), language.say("own-codes-tab-used"), marks_used),
    ];
    parts::tabs(language.say("own-codes"), tabs)
}

/// Renders the uploads under their heading, if there are any.
fn uploads(cx: &RequestContext, shop: &Shop, uploads: &[OwnCodeUpload]) -> AnyView {
    if uploads.is_empty() {
        return ().into_any();
    }
    let (language, title) = (cx.language, cx.language.say("members-uploads"));
    let row = |it: &OwnCodeUpload| Row {
        href: format!("{}/{}", cx.uri.path(), it.id),
        title: it.file_name.clone(),
        details: vec![
            language.say(purpose(it.marks_used)),
            language.brief_time(it.created_at, shop, cx.engine().now()),
        ],
        badge: Some(badge(language, it)),
        ..Row::default()
    };
    let listed = rows(title.clone(), uploads.iter().map(row).collect());
    view! { <section><h2>{title}</h2>{listed}</section> }.into_any()
}
