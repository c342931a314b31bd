//! The page on which a merchant uploads a list.

use axum::extract::Request;
use dibs_engine::{
    ManagerAuth, Page,
    flows::publishing::{self, Stocked},
};
use dibs_islands::{UploadButton, UploadWords};
use dibs_lists::MAX_FILE_BYTES;
use dibs_web::{Params, Problem, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{form::Form, layout::Frame, links, parts},
    merchant::shop_header,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chosen {
    template: String,
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Params(chosen): Params<Chosen>,
) -> Outcome {
    page(&visit, &auth, &chosen, None).await
}

pub(super) async fn receive(
    visit: Visit,
    Staff(auth): Staff,
    Params(chosen): Params<Chosen>,
    request: Request,
) -> Outcome {
    match visit.upload(&auth, request, None).await {
        Ok(id) => links::go(&format!("{}/{id}", super::list_path(auth.shop().id))),
        Err(error) => page(&visit, &auth, &chosen, Some(&visit.problem(&error))).await,
    }
}

async fn page(
    visit: &Visit,
    auth: &ManagerAuth,
    chosen: &Chosen,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, shop, now) = (visit.language, auth.shop(), visit.engine().now());
    let listed = publishing::list(visit.engine(), auth, "", Page::new(None, Some(1_000))?).await?;
    let choice = |Stocked { template, stock }: &Stocked| {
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
    let sample = format!("{}/sample-list.csv", visit.site.settings.assets_path);

    Ok(Frame::new(visit, title.clone()).await?.wide().with_islands().refused(problem).render(|| {
        let make_one = Some((format!("{}/templates/new", links::shop(shop.id)), "new-template"));
        let body = match choices.is_empty() {
            true => parts::empty(language, "nothing-to-send", make_one),
            false => view! {
                <form class="card stack" method="post" enctype="multipart/form-data" novalidate>
                    {form.alert()}
                    {form.once(None)}
                    <input type="hidden" name="draft" value="true" />
                    {form.field("template_id", "field-template", &chosen).select(choices)}
                    {form.field("file", "field-file", "").kind("file").input()}
                    <div><UploadButton path=super::list_path(shop.id) max_bytes={MAX_FILE_BYTES as f64} words /></div>
                </form>
            }
            .into_any(),
        };
        view! {
            {shop_header(language, auth, "distributions")}
            <h1>{title}</h1>
            <div class="split">
                <div>{body}</div>
                <aside class="stack">
                    <p class="lead">{language.say("upload-lead")}</p>
                    <a href=sample download>{language.say("sample-list")}</a>
                </aside>
            </div>
        }
        .into_any()
    }))
}
