//! The merchant's pages for flash sales.

mod detail;
mod editor;
pub(super) mod orders;

use axum::{Router, routing::get};
use dibs_domain::{id::SaleId, sale::Sale};
use dibs_engine::flows::sales::{self, SaleView};
use dibs_web::{Item, Params, Site, Staff, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{
        goods,
        links::{self, Place},
        parts,
    },
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/flash-sales", get(list))
        .route("/shops/{shop}/flash-sales/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/flash-sales/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/flash-sales/{id}/edit", get(editor::show_edit).post(editor::save))
        .route("/shops/{shop}/flash-sales/{id}/orders.xlsx", get(download))
        .route("/shops/{shop}/orders", get(orders::show).post(orders::run))
}

fn path(sale: &Sale) -> String {
    format!("{}/flash-sales/{}", links::shop(sale.shop), sale.id)
}

async fn download(visit: Visit, Staff(auth): Staff, Item(id): Item<SaleId>) -> Outcome {
    Ok(visit.orders_workbook(&auth, id).await?)
}

async fn list(visit: Visit, Staff(auth): Staff, Params(place): Params<Place>) -> Outcome {
    let (language, listed) =
        (visit.language, sales::list(visit.engine(), &auth, place.page(50)?).await?);
    Ok(super::frame(&visit, "flash-sales").await?.render(|| {
        let row = |view: SaleView| {
            let (sold, all) = view.offers().fold((0, 0), |(sold, all), (_, stock)| (sold + u64::from(stock.issued), all + u64::from(stock.total)));
            vec![
                view! { <a href=path(&view.sale)>{view.sale.name.clone()}</a> }.into_any(),
                goods::sale_badge(&visit, &view.sale),
                language.time(view.sale.opens_at, &view.shop).into_any(),
                language.end(view.sale.closes_at, &view.shop).into_any(),
                format!("{} / {}", language.count(sold), language.count(all)).into_any(),
            ]
        };
        let headings = ["field-name", "column-status", "field-opens_at", "field-closes_at", "count-sold"];
        view! {
            {super::shop_header(language, &auth, "flash-sales")}
            <div class="heading">
                <h1>{language.say("flash-sales")}</h1>
                <a class="button primary" href=format!("{}/new", visit.uri.path())>{language.say("new-sale")}</a>
            </div>
            {parts::listing(&visit, "flash-sales", &headings, listed.map(row), &[])}
        }
        .into_any()
    }))
}
