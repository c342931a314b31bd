//! The list of a shop's products, with the form that adds one.

mod detail;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_domain::{product::ProductInput, refusal::At, text};
use dibs_engine::{
    goods::products::{self, ProductWithStock},
    shops::ManagerAuth,
};
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext, Site};
use leptos::prelude::*;
use serde::Deserialize;

use super::list::Query;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        links::{self, PageQuery},
        parts,
    },
    layout, paths,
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

async fn list(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Query { q }): QueryParams<Query>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, (&q, &place), &Typed::default(), None).await
}

async fn add(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    let added = async {
        let input = ProductInput {
            sku: typed.sku.clone(),
            name: typed.name.clone(),
            price: auth.shop().currency.read(&typed.price).at("price")?,
            stock: text::whole_number(&typed.stock).at("stock")?,
        };
        products::create(&cx.engine().goods, &auth, &input, typed.once.as_deref()).await
    };
    match added.await {
        Ok((product, _)) => {
            links::go(&format!("{}?done=product-added", paths::product(product.shop, product.id)))
        }
        Err(error) => {
            page(&cx, &auth, ("", &PageQuery::default()), &typed, Some(&cx.problem(&error))).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    (q, place): (&str, &PageQuery),
    typed: &Typed,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, form) =
        (cx.language, auth.shop(), Form { language: cx.language, problem });
    let listed = products::list(&cx.engine().goods, auth, q, place.page(50)?).await?;
    Ok(layout::frame(cx, auth, Section::Offers, "products").refused(problem).render(|| {
        let row = |(product, stock): ProductWithStock| {
            vec![
                view! { <a href=paths::product(shop.id, product.id)>{product.name}</a> }.into_any(),
                product.sku.into_any(),
                shop.currency.exact(product.price).into_any(),
                language.count(stock.remaining()).into_any(),
            ]
        };
        let headings = ["column-product", "column-sku", "field-price", "count-available"];
        let name = if q.is_empty() { "products" } else { "products-found" };
        view! {
            <h1>{language.say("products")}</h1>
            <div class="split">
                <div class="stack">
                    {parts::search(language, "products-search", q)}
                    {parts::listing(cx, name, &headings, listed.map(row), &[("q", q)])}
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
