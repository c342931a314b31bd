//! A product's page, with its stock movements and the forms for its stock, name, price and picture.

use axum::extract::Request;
use dibs_domain::{
    id::ProductId,
    product::Product,
    refusal::{At, Code},
    text,
};
use dibs_engine::{
    goods::products::{self, Adjustment, ProductChange},
    shops::ManagerAuth,
    stock::movements::Movement,
};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        goods,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    quantity: String,
    note: String,
    name: String,
    price: String,
    once: Option<String>,
    version: Option<String>,
}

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
                        version: posted.version.clone(),
                    },
                )
                .await
            }
            _ => Err(Code::Invalid.into()),
        }
    };
    finish(&cx, &auth, id, &posted, outcome.await.map(drop)).await
}

pub(super) async fn set_picture(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<ProductId>,
    request: Request,
) -> PageResult {
    let outcome = cx.upload_picture(&auth, id, request).await.map(drop);
    finish(&cx, &auth, id, &Posted { command: "picture".into(), ..Posted::default() }, outcome)
        .await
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
        view! {
            <div><h1>{product.name.clone()}</h1><p class="hint code">{product.sku.clone()}</p></div>
            {form.alert()}
            <div class="split">
                <div class="stack">
                    {parts::figures(language, &[("count-available", stock.remaining()), ("count-out", stock.issued), ("count-put-in", stock.total)])}
                    <section><h2>{language.say("movements")}</h2>{parts::listing(cx, "movements", &headings, history.map(row), &[])}</section>
                </div>
                <aside class="stack">{forms(form, auth, &product, posted)}</aside>
            </div>
        }
        .into_any()
    }))
}

fn forms(form: Form, auth: &ManagerAuth, product: &Product, posted: &Posted) -> AnyView {
    let (language, currency, path) =
        (form.language, auth.shop().currency, paths::product(product.shop, product.id));
    let (name, price) = match &*posted.command {
        "saved" => (posted.name.clone(), posted.price.clone()),
        _ => (product.name.clone(), currency.typed(product.price)),
    };
    view! {
        <form class="card stack" method="post" action=path.clone() novalidate>
            {form.once(posted.once.as_deref())}
            {form.field("quantity", "field-units", &posted.quantity).keypad("numeric").input()}
            {form.field("note", "field-note", &posted.note).input()}
            <div class="actions">
                <button class="button primary" name="command" value="restock">{language.say("restock")}</button>
                <button class="button" name="command" value="write-off">{language.say("write-off")}</button>
            </div>
        </form>
        <form class="card stack" method="post" action=format!("{path}/picture") enctype="multipart/form-data">
            {product.picture.map(|_| goods::picture(product))}
            {form.field("picture", "field-picture", "").file("image/jpeg,image/png,image/webp")}
            <button class="button">{language.say("upload-picture")}</button>
        </form>
        <form class="card stack" method="post" action=path.clone() novalidate>
            {form.version(posted.version.as_deref(), &products::version(product))}
            {form.field("name", "field-product-name", &name).input()}
            {form.field("price", "field-price", &price).keypad("decimal").unit(currency.code()).input()}
            <button class="button" name="command" value="saved">{language.say("save")}</button>
        </form>
    }
    .into_any()
}
