//! The merchant's pages for flash sales.

mod detail;
mod editor;

use axum::{Router, routing::get};
use dibs_domain::id::SaleId;
use dibs_engine::goods::sales::{self, SaleView};
use dibs_web::{Item, ManagerSession, QueryParams, RequestContext, Site};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{goods, links::PageQuery, parts},
    layout, paths,
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/flash-sales", get(list))
        .route("/shops/{shop}/flash-sales/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/flash-sales/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/flash-sales/{id}/edit", get(editor::show_edit).post(editor::save))
        .route("/shops/{shop}/flash-sales/{id}/orders.xlsx", get(download))
}

async fn download(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SaleId>,
) -> PageResult {
    Ok(cx.orders_workbook(&auth, id).await?)
}

async fn list(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, listed) =
        (cx.language, sales::list(&cx.engine().goods, &auth, place.page(50)?).await?);
    Ok(layout::frame(&cx, &auth, Section::Offers, "flash-sales").render(|| {
        let row = |view: SaleView| {
            let (sold, all) = view.offers().fold((0, 0), |(sold, all), (_, stock)| (sold + u64::from(stock.issued), all + u64::from(stock.total)));
            vec![
                view! { <a href=paths::sale(&view.sale)>{view.sale.name.clone()}</a> }.into_any(),
                goods::sale_badge(&cx, &view.sale),
                language.time(view.sale.opens_at, &view.shop).into_any(),
                language.end(view.sale.closes_at, &view.shop).into_any(),
                format!("{} / {}", language.count(sold), language.count(all)).into_any(),
            ]
        };
        let headings = ["field-name", "column-status", "field-opens_at", "field-closes_at", "count-sold"];
        view! {
            <div class="heading">
                <h1>{language.say("flash-sales")}</h1>
                <a class="button primary" href=format!("{}/new", cx.uri.path())>{language.say("new-sale")}</a>
            </div>
            {parts::listing(&cx, "flash-sales", &headings, listed.map(row), &[])}
        }
        .into_any()
    }))
}
