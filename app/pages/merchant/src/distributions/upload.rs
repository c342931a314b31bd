//! The page on which a merchant uploads a list.

use axum::extract::Request;
use dibs_engine::{
    Page,
    coupons::templates::{self, TemplateWithStock},
    shops::ManagerAuth,
};
use dibs_islands::{UploadButton, UploadWords};
use dibs_lists::MAX_FILE_BYTES;
use dibs_web::{ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{form::Form, heading::Heading, icons::Icon, layout::Frame, links, parts},
    paths,
};

/// The most templates to choose from. A search finds the others.
const MAX_CHOICES: u32 = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chosen {
    template: String,
    /// Part of the name of the template to choose.
    q: String,
}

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
    let (language, shop, now) = (cx.language, auth.shop(), cx.engine().now());
    let (coupons, q) = (&cx.engine().coupons, &chosen.q);
    let mut listed =
        templates::sendable(coupons, auth, q, Page { after: None, limit: MAX_CHOICES }).await?;
    let is_cut = listed.next.is_some();
    // The template whose page led here is offered however old it is.
    if let Ok(id) = chosen.template.parse()
        && listed.items.iter().all(|it| it.template.id != id)
    {
        listed.items.extend(templates::get(coupons, auth, id).await.ok());
    }
    let choice = |TemplateWithStock { template, stock }: &TemplateWithStock| {
        let text = format!("{} · {}", template.spec.name, language.stock_left(*stock));
        (template.may_be_given() && template.can_be_sent(now))
            .then(|| (template.id.to_string(), text))
    };
    let choices: Vec<(String, String)> = listed.items.iter().filter_map(choice).collect();
    let chosen =
        if let [(only, _)] = &choices[..] { only.clone() } else { chosen.template.clone() };
    let words = UploadWords {
        submit: language.say("upload"),
        uploading: language.say("uploading"),
        lost: language.say("upload-lost"),
        too_large: language
            .fill("reason-file_too_large", &[("megabytes", (MAX_FILE_BYTES >> 20).into())]),
    };
    let (form, title) = (Form { language, problem }, language.say("new-distribution"));
    let sample = format!("{}/sample-list.csv", cx.site.settings.assets_path);

    Ok(Frame::staff(cx, auth, Section::Offers, title.clone()).with_islands().refused(problem).render(|| {
        let new_coupon = format!("{}/templates/new?goal=send", links::shop(shop.id));
        let make_one = Some((new_coupon.clone(), "editor-new-coupon"));
        let give = links::with_query(&format!("{}/give", links::shop(shop.id)), &[("template", &chosen)]);
        let heading = Heading::new(title)
            .back(format!("{}/offers", links::shop(shop.id)), language.say("editor-offers"))
            .lead(language.say("editor-list-lead"));
        let body = match choices.is_empty() {
            true if q.is_empty() => parts::empty(language, "nothing-to-send", make_one),
            true => parts::empty(language, "nothing-to-send-named", None),
            false => view! {
                <form class="card stack" method="post" enctype="multipart/form-data" novalidate>
                    {form.alert()}
                    {form.once(None)}
                    <input type="hidden" name="draft" value="true" />
                    {form.field("template_id", "field-template", &chosen).select(choices)}
                    {form.field("file", "field-file", "").kind("file").input()}
                    <div><UploadButton path=paths::distributions(shop.id) max_bytes={MAX_FILE_BYTES as f64} words /></div>
                </form>
            }
            .into_any(),
        };
        view! {
            {heading.view()}
            <div class="split">
                <div class="stack">
                    {(is_cut || !q.is_empty()).then(|| parts::search(language, "search-label", q))}
                    {is_cut.then(|| parts::cut_off(language, "newest-to-send", MAX_CHOICES))}
                    {body}
                </div>
                <aside class="card stack editor-help">
                    <p>{language.say("upload-lead")}</p>
                    <a href=sample download>{Icon::Download.view()}{language.say("sample-list")}</a>
                    <a href=give>{Icon::Person.view()}{language.say("editor-then-give")}</a>
                    <a href=new_coupon>{Icon::Plus.view()}{language.say("editor-new-coupon")}</a>
                </aside>
            </div>
        }
        .into_any()
    }))
}
