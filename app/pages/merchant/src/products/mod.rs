//! The list of a shop's products, with the form that adds one.

mod detail;
mod forms;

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

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        icons::Icon,
        links::{self, PageQuery, SearchQuery},
        parts,
        rows::{Row, rows},
    },
    layout,
    offer_parts::{self, Tab},
    paths,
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
    QueryParams(SearchQuery { q }): QueryParams<SearchQuery>,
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
            let left = language.fill("offers-available", &[("count", language.count(stock.remaining()).into())]);
            Row {
                href: paths::product(shop.id, product.id),
                icon: Some(Icon::Bag),
                title: product.name,
                details: vec![shop.currency.exact(product.price)],
                figure: Some(left),
                ..Row::default()
            }
        };
        let is_bare = listed.items.is_empty() && q.is_empty();
        let list = match listed.items.is_empty() {
            true => parts::empty(language, if is_bare { "products-empty" } else { "products-found-empty" }, None),
            false => rows(language.say("products"), listed.items.into_iter().map(row).collect()),
        };
        // On a phone the form is below the list.
        let heading = Heading::new(language.say("products")).main_action("#new-product".to_owned(), Icon::Plus, language.say("new-product"));
        view! {
            {heading.view()}
            {offer_parts::tabs(language, shop.id, Tab::Products)}
            <div class="split">
                <div class="stack">
                    {(!is_bare).then(|| parts::search(language, "products-search", q))}
                    {list}
                    {parts::more(cx, listed.next, &[("q", q)])}
                </div>
                <form id="new-product" class="card stack" method="post" action=paths::products(shop.id) novalidate>
                    <h2>{language.say("new-product")}</h2>
                    {form.alert()}
                    {form.once(typed.once.as_deref())}
                    {form.field("name", "field-product-name", &typed.name).input()}
                    {form.field("sku", "field-sku", &typed.sku).input()}
                    {form.field("price", "field-price", &typed.price).money(shop).input()}
                    {form.field("stock", "field-first-stock", &typed.stock).keypad("numeric").input()}
                    {form.submit("new-product-submit")}
                </form>
            </div>
        }
        .into_any()
    }))
}
