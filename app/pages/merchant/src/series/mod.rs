//! The merchant's pages for recurring drops.

mod detail;
mod editor;
pub(super) mod plan;

use axum::{Router, routing::get};
use dibs_engine::series::{self, SeriesView};
use dibs_web::{ManagerSession, QueryParams, RequestContext, Site};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{links::PageQuery, parts},
    layout, paths,
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/series", get(list))
        .route("/shops/{shop}/series/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/series/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/series/{id}/edit", get(editor::show_edit).post(editor::save))
}

async fn list(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, listed) =
        (cx.language, series::list(&cx.engine().series, &auth, place.page(50)?).await?);
    Ok(layout::frame(&cx, &auth, Section::Offers, "series").render(|| {
        let row = |SeriesView { series: it, name, next_times, obstacle }| {
            let next = next_times.first().map(|time| language.time(*time, auth.shop()));
            let next = next.or(obstacle.map(|it| language.translate_variant("reason", &it.reason())));
            vec![
                view! { <a href=paths::series(&it)>{name}</a> }.into_any(),
                detail::badge(language, it.state),
                plan::in_words(language, &it.plan).into_any(),
                next.unwrap_or_else(|| "–".into()).into_any(),
            ]
        };
        let headings = ["field-template", "column-status", "column-when", "series-next"];
        view! {
            <div class="heading">
                <h1>{language.say("series")}</h1>
                <a class="button primary" href=format!("{}/new", cx.uri.path())>{language.say("new-series")}</a>
            </div>
            {parts::listing(&cx, "series", &headings, listed.map(row), &[])}
        }
        .into_any()
    }))
}
