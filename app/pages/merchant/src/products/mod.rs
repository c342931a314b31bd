//! The list of a shop's products, with the form that adds one.

mod detail;
mod forms;
mod pictures;
mod sizes;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_domain::{product_form::ProductForm, shop::Shop};
use dibs_engine::{
    goods::products::{self, ProductWithStock},
    shops::ManagerAuth,
};
use dibs_web::{ManagerSession, PicturesForm, Problem, QueryParams, RequestContext, Site};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        goods,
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
        .route("/shops/{shop}/products/{id}/picture", post(detail::add_pictures))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Typed {
    #[serde(flatten)]
    product: ProductForm,
    once: Option<String>,
    /// True if pictures came with a form that was refused, and so must be chosen again.
    #[serde(skip)]
    has_lost_pictures: bool,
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
    form: PicturesForm<Typed>,
) -> PageResult {
    let PicturesForm { fields: mut typed, pictures, place: _place } = form;
    typed.has_lost_pictures = pictures.as_ref().is_ok_and(|chosen| !chosen.is_empty());
    let added = async {
        let (input, once) = (typed.product.input(auth.shop())?, typed.once.as_deref());
        products::create_with_pictures(&cx.engine().goods, &auth, &input, pictures?, once).await
    };
    match added.await {
        Ok((product, _)) => {
            let done = if product.picture.is_some() { "product-ready" } else { "product-added" };
            links::go(&format!("{}?done={done}", paths::product(product.shop, product.id)))
        }
        Err(error) => {
            let mut problem = cx.problem(&error);
            let place = problem.field.as_deref().and_then(|field| typed.product.locate(field));
            if let Some((field, size)) = place {
                problem = goods::moved_to(cx.language, problem, field, Some(&size));
            }
            page(&cx, &auth, ("", &PageQuery::default()), &typed, Some(&problem)).await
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
    let listed = products::list_with_sizes(&cx.engine().goods, auth, q, place.page(50)?).await?;
    Ok(layout::frame(cx, auth, Section::Offers, "products").refused(problem).render(|| {
        let row = |sizes: Vec<ProductWithStock>| {
            let available: u64 = sizes.iter().map(|(_, stock)| u64::from(stock.remaining())).sum();
            let (product, _) = &sizes[0];
            let mut details = vec![shop.currency.exact(product.price)];
            details.extend(
                product
                    .size
                    .as_ref()
                    .map(|_| language.fill("sizes-count", &[("count", sizes.len().into())])),
            );
            Row {
                href: paths::product(shop.id, product.id),
                icon: Some(Icon::Bag),
                title: product.name.clone(),
                details,
                figure: Some(
                    language
                        .fill("offers-available", &[("count", language.count(available).into())]),
                ),
                ..Row::default()
            }
        };
        let is_bare = listed.items.is_empty() && q.is_empty();
        let list = match listed.items.is_empty() {
            true => parts::empty(
                language,
                if is_bare { "products-empty" } else { "products-found-empty" },
                None,
            ),
            false => rows(language.say("products"), listed.items.into_iter().map(row).collect()),
        };
        // On a phone the form is below the list.
        let heading = Heading::new(language.say("products")).main_action(
            "#new-product".to_owned(),
            Icon::Plus,
            language.say("new-product"),
        );
        view! {
            {heading.view()}
            {offer_parts::tabs(language, shop.id, Tab::Products)}
            <div class="split">
                <div class="stack">
                    {(!is_bare).then(|| parts::search(language, "products-search", q))}
                    {list}
                    {parts::more(cx, listed.next, &[("q", q)])}
                </div>
                {new_product(form, shop, typed)}
            </div>
        }
        .into_any()
    }))
}

fn new_product(form: Form, shop: &Shop, typed: &Typed) -> AnyView {
    let (language, product) = (form.language, &typed.product);
    view! {
        <form id="new-product" class="card stack" method="post" action=paths::products(shop.id) enctype="multipart/form-data" novalidate>
            <h2>{language.say("new-product")}</h2>
            {form.alert()}
            {form.once(typed.once.as_deref())}
            {form.field("name", "field-product-name", &product.name).input()}
            {form.field("price", "field-price", &product.price).money(shop).input()}
            {form.field("sizes", "field-sizes", &product.sizes).input()}
            {form.field("sku", "field-sku", &product.sku).input()}
            {form.field("stock", "field-product-stock", &product.stock).input()}
            {form.field("description", "field-description", &product.description).area()}
            {form.field("picture", "field-pictures", "").pictures(false)}
            {typed.has_lost_pictures.then(|| view! { <p class="notice small warning">{language.say("pictures-again")}</p> })}
            {form.submit("new-product-submit")}
        </form>
    }
    .into_any()
}
