//! A product's page, with its stock movements and the forms for its stock, sizes, words and pictures.

use axum::extract::{FromRequest, Request};
use dibs_domain::{
    id::ProductId,
    refusal::{At, Code},
    text,
};
use dibs_engine::{
    goods::products::{self, Adjustment, ProductChange},
    shops::ManagerAuth,
    stock::movements::Movement,
};
use dibs_web::{
    FormBody, Item, ManagerSession, PicturesForm, Problem, QueryParams, RequestContext,
};
use leptos::prelude::*;

use super::{
    forms::{self, Posted},
    pictures, sizes,
};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<ProductId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, &place, &Posted::default(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<ProductId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (engine, once) = (cx.engine(), posted.once.as_deref());
    let by = || {
        text::whole_number(&posted.quantity)
            .at("quantity")
            .map(|quantity| Adjustment { quantity, note: Some(posted.note.clone()) })
    };
    let outcome = async {
        match &*posted.command {
            "restock" => products::restock(&engine.goods, &auth, id, &by()?, once).await,
            "write-off" => products::write_off(&engine.goods, &auth, id, &by()?, once).await,
            "saved" => {
                let price = Some(auth.shop().currency.read(&posted.price).at("price")?);
                products::edit(
                    &engine.goods,
                    &auth,
                    id,
                    &ProductChange {
                        name: Some(posted.name.clone()),
                        price,
                        description: Some(posted.description.clone()),
                        size: posted.size.clone(),
                        picture_ids: None,
                        version: posted.version.clone(),
                    },
                )
                .await
            }
            "size-add" => {
                products::add_size(&engine.goods, &auth, id, &sizes::input(&posted)?, once).await
            }
            "picture-first" | "picture-remove" => pictures::arrange(&cx, &auth, id, &posted).await,
            _ => Err(Code::Invalid.into()),
        }
    };
    finish(&cx, &auth, id, &posted, outcome.await.map(drop)).await
}

pub(super) async fn add_pictures(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<ProductId>,
    request: Request,
) -> PageResult {
    products::get(&cx.engine().goods, &auth, id).await?;
    let form = PicturesForm::<Posted>::from_request(request, &()).await?;
    let posted = Posted { command: "picture".into(), ..form.fields };
    let (goods, once) = (&cx.engine().goods, posted.once.as_deref());
    let outcome = match form.pictures {
        Ok(uploaded) => products::add_pictures(goods, &auth, id, uploaded, once).await.map(drop),
        Err(error) => Err(error),
    };
    finish(&cx, &auth, id, &posted, outcome).await
}

async fn finish(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: ProductId,
    posted: &Posted,
    outcome: dibs_engine::Result<()>,
) -> PageResult {
    match outcome {
        Ok(()) => {
            links::go(&format!("{}?done={}", paths::product(auth.shop().id, id), posted.command))
        }
        Err(error) => {
            page(cx, auth, id, &PageQuery::default(), posted, Some(&cx.problem(&error))).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: ProductId,
    place: &PageQuery,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, form) =
        (cx.language, auth.shop(), Form { language: cx.language, problem });
    let (product, stock) = products::get(&cx.engine().goods, auth, id).await?;
    let all_sizes = products::sizes(&cx.engine().goods, auth, id).await?;
    let history = products::history(&cx.engine().goods, auth, id, place.page(50)?).await?;
    let frame = Frame::staff(cx, auth, Section::Offers, product.name.clone())
        .with_notice(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        let row = |it: Movement| {
            vec![
                language.time(it.happened_at, shop).into_any(),
                view! { {language.say(&format!("movement-{}", <&str>::from(it.kind)))}<div class="hint">{it.note}</div> }.into_any(),
                format!("{}{}", if it.quantity < 0 { "−" } else { "+" }, language.count(it.quantity.unsigned_abs())).into_any(),
                language.count(it.available).into_any(),
            ]
        };
        let headings = ["column-when", "column-what", "column-quantity", "count-available"];
        let heading = Heading::new(product.name.clone())
            .back(paths::products(shop.id), language.say("products"))
            .lead(format!("{} · {} {}", shop.currency.exact(product.price), language.say("column-sku"), product.sku))
            .main_action(format!("{}/flash-sales/new?product={id}", links::shop(shop.id)), Icon::Bag, language.say("product-sell"));
        view! {
            {heading.view()}
            {form.alert()}
            {sizes::section(form, &product, &all_sizes, posted)}
            {parts::figures(language, &[("count-available", stock.remaining()), ("count-out", stock.issued), ("count-put-in", stock.total)])}
            <div class="split">
                <div class="stack">{forms::stock(form, &product, posted)}</div>
                <aside class="stack">{pictures::card(form, &product, posted)}{forms::details(form, shop, &product, posted)}</aside>
            </div>
            <section><h2>{language.say("movements")}</h2>{parts::listing(cx, "movements", &headings, history.map(row), &[])}</section>
        }
        .into_any()
    }))
}
