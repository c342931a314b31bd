//! The pages that send a coupon to a list: upload, preview, progress, results and history.

mod detail;
mod preview;
mod results;
mod upload;

use axum::{Router, routing::get};
use dibs_domain::id::{DistributionId, ShopId};
use dibs_engine::flows::distributions::{self, Distribution};
use dibs_web::{Params, Route, Site, Staff, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{
        layout::Frame,
        links::{self, Place},
        parts,
    },
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/distributions", get(history))
        .route("/shops/{shop}/distributions/new", get(upload::show).post(upload::receive))
        .route("/shops/{shop}/distributions/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/distributions/{id}/{workbook}", get(download))
}

fn list_path(shop: ShopId) -> String {
    format!("{}/distributions", links::shop(shop))
}

fn path(it: &Distribution) -> String {
    format!("{}/{}", list_path(it.shop), it.id)
}

fn title(visit: &Visit, it: &Distribution) -> String {
    match it.makes_codes() {
        true => {
            visit.language.fill("codes-title", &[("count", visit.language.count(it.rows).into())])
        }
        false => it.file_name.clone(),
    }
}

fn badge(visit: &Visit, it: &Distribution) -> AnyView {
    let status = it.status(visit.engine().now());
    let tone = match status {
        "done" => "good",
        "failed" => "bad",
        "scheduled" | "running" => "info",
        _ => "plain",
    };
    parts::badge(tone, visit.language.say(&format!("distribution-{status}")))
}

async fn download(
    visit: Visit,
    Staff(auth): Staff,
    Route((_, id, name)): Route<(ShopId, DistributionId, String)>,
) -> Outcome {
    Ok(visit.workbook(&auth, id, &name).await?)
}

async fn history(visit: Visit, Staff(auth): Staff, Params(place): Params<Place>) -> Outcome {
    let (language, shop) = (visit.language, auth.shop());
    let listed = distributions::list(visit.engine(), &auth, place.page(50)?).await?;
    let new = format!("{}/new", list_path(shop.id));
    Ok(Frame::new(&visit, language.say("distributions")).await?.wide().render(|| {
        let row = |it: &Distribution| {
            let link = view! { <a href=path(it)>{title(&visit, it)}</a> }.into_any();
            let counts =
                [it.rows, it.issued, it.failed].map(|count| language.count(count).into_any());
            let when = language.time(it.send_at.unwrap_or(it.created_at), shop).into_any();
            [link, badge(&visit, it)].into_iter().chain(counts).chain([when]).collect()
        };
        let headings = [
            "field-file",
            "column-status",
            "count-rows",
            "count-issued",
            "count-failed",
            "column-when",
        ];
        let list = match listed.items.is_empty() {
            true => parts::empty(language, "distributions-empty", None),
            false => parts::table(
                language,
                "distributions",
                &headings,
                listed.items.iter().map(row).collect(),
            ),
        };
        view! {
            {super::shop_header(language, &auth, "distributions")}
            <div class="heading">
                <h1>{language.say("distributions")}</h1>
                <a class="button primary" href=new>{language.say("new-distribution")}</a>
            </div>
            {list}
            {parts::more(&visit, listed.next, &[])}
        }
        .into_any()
    }))
}
