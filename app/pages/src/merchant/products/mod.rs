//! The list of a shop's products, with the form that adds one.

mod detail;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_domain::{id::ShopId, product::ProductInput, refusal::At, text};
use dibs_engine::{
    ManagerAuth,
    flows::products::{self, Stocked},
};
use dibs_web::{Fields, Params, Problem, Site, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use super::list::Query;
use crate::{
    Outcome,
    kit::{
        form::Form,
        links::{self, Place},
        parts,
    },
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/products", get(list).post(add))
        .route("/shops/{shop}/products/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/products/{id}/picture", post(detail::set_picture))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Typed {
    sku: String,
    name: String,
    price: String,
    stock: String,
    once: Option<String>,
}

pub(super) fn path(shop: ShopId, id: dibs_domain::id::ProductId) -> String {
    format!("{}/products/{id}", links::shop(shop))
}

async fn list(
    visit: Visit,
    Staff(auth): Staff,
    Params(Query { q }): Params<Query>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &auth, (&q, &place), &Typed::default(), None).await
}

async fn add(visit: Visit, Staff(auth): Staff, Fields(typed): Fields<Typed>) -> Outcome {
    let added = async {
        let input = ProductInput {
            sku: typed.sku.clone(),
            name: typed.name.clone(),
            price: auth.shop().currency.read(&typed.price).at("price")?,
            stock: text::whole_number(&typed.stock).at("stock")?,
        };
        products::create(visit.engine(), &auth, &input, typed.once.as_deref()).await
    };
    match added.await {
        Ok((product, _)) => {
            links::go(&format!("{}?done=product-added", path(product.shop, product.id)))
        }
        Err(error) => {
            page(&visit, &auth, ("", &Place::default()), &typed, Some(&visit.problem(&error))).await
        }
    }
}

async fn page(
    visit: &Visit,
    auth: &ManagerAuth,
    (q, place): (&str, &Place),
    typed: &Typed,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, shop, form) =
        (visit.language, auth.shop(), Form { language: visit.language, problem });
    let listed = products::list(visit.engine(), auth, q, place.page(50)?).await?;
    Ok(super::frame(visit, "products").await?.refused(problem).render(|| {
        let row = |(product, stock): Stocked| {
            vec![
                view! { <a href=path(shop.id, product.id)>{product.name}</a> }.into_any(),
                product.sku.into_any(),
                shop.currency.exact(product.price).into_any(),
                language.count(stock.remaining()).into_any(),
            ]
        };
        let headings = ["column-product", "column-sku", "field-price", "count-available"];
        let name = if q.is_empty() { "products" } else { "products-found" };
        view! {
            {super::shop_header(language, auth, "products")}
            <h1>{language.say("products")}</h1>
            <div class="split">
                <div class="stack">
                    {parts::search(language, "products-search", q)}
                    {parts::listing(visit, name, &headings, listed.map(row), &[("q", q)])}
                </div>
                <form class="card stack" method="post" novalidate>
                    <h2>{language.say("new-product")}</h2>
                    {form.alert()}
                    {form.once(typed.once.as_deref())}
                    {form.field("name", "field-product-name", &typed.name).input()}
                    {form.field("sku", "field-sku", &typed.sku).input()}
                    {form.field("price", "field-price", &typed.price).keypad("decimal").unit(shop.currency.code()).input()}
                    {form.field("stock", "field-first-stock", &typed.stock).keypad("numeric").input()}
                    {form.submit("new-product-submit")}
                </form>
            </div>
        }
        .into_any()
    }))
}
