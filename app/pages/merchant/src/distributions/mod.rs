//! The pages that send a coupon to a list: upload, preview, progress, results and history.

mod detail;
mod form;
mod preview;
mod results;
mod rows;
mod upload;

use axum::{Router, routing::get};
use dibs_domain::id::{DistributionId, ShopId};
use dibs_engine::distributions::{self, Distribution};
use dibs_web::{ManagerSession, PathParams, QueryParams, RequestContext, Site};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{layout::Frame, links::PageQuery, parts},
    paths,
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/distributions", get(history))
        .route("/shops/{shop}/distributions/new", get(upload::show).post(upload::receive))
        .route("/shops/{shop}/distributions/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/distributions/{id}/{workbook}", get(download))
}

async fn download(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, id, name)): PathParams<(ShopId, DistributionId, String)>,
) -> PageResult {
    Ok(cx.workbook(&auth, id, &name).await?)
}

async fn history(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let listed = distributions::list(&cx.engine().distributions, &auth, place.page(50)?).await?;
    let new = format!("{}/new", paths::distributions(shop.id));
    Ok(Frame::staff(&cx, &auth, Section::Offers, language.say("distributions")).render(|| {
        let row = |it: &Distribution| {
            let link =
                view! { <a href=paths::distribution(it)>{detail::title(&cx, it)}</a> }.into_any();
            let counts =
                [it.rows, it.standing(), it.failed].map(|count| language.count(count).into_any());
            let when = language.time(it.send_at.unwrap_or(it.created_at), shop).into_any();
            [link, detail::badge(&cx, it)].into_iter().chain(counts).chain([when]).collect()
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
            <div class="heading">
                <h1>{language.say("distributions")}</h1>
                <a class="button primary" href=new>{language.say("new-distribution")}</a>
            </div>
            {list}
            {parts::more(&cx, listed.next, &[])}
        }
        .into_any()
    }))
}
