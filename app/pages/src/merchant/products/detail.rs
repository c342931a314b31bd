//! A product's page, with its stock movements and the forms for its stock, name, price and picture.

use axum::extract::Request;
use dibs_domain::{
    id::ProductId,
    product::Product,
    refusal::{At, Code},
    text,
};
use dibs_engine::{
    ManagerAuth,
    flows::products::{self, Adjustment, Movement, ProductChange},
};
use dibs_web::{Fields, Item, Params, Problem, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        form::Form,
        goods,
        layout::Frame,
        links::{self, Place},
        parts,
    },
    merchant::shop_header,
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
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<ProductId>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &auth, id, &place, &Posted::default(), None).await
}

pub(super) async fn run(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<ProductId>,
    Fields(posted): Fields<Posted>,
) -> Outcome {
    let (engine, once) = (visit.engine(), posted.once.as_deref());
    let by = || {
        text::whole_number(&posted.quantity)
            .at("quantity")
            .map(|quantity| Adjustment { quantity, note: Some(posted.note.clone()) })
    };
    let outcome = async {
        match &*posted.command {
            "restock" => products::restock(engine, &auth, id, &by()?, once).await,
            "write-off" => products::write_off(engine, &auth, id, &by()?, once).await,
            "saved" => {
                let price = Some(auth.shop().currency.read(&posted.price).at("price")?);
                products::edit(
                    engine,
                    &auth,
                    id,
                    &ProductChange { name: Some(posted.name.clone()), price },
                )
                .await
            }
            _ => Err(Code::Invalid.into()),
        }
    };
    finish(&visit, &auth, id, &posted, outcome.await.map(drop)).await
}

pub(super) async fn set_picture(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<ProductId>,
    request: Request,
) -> Outcome {
    let outcome = visit.upload_picture(&auth, id, request).await.map(drop);
    finish(&visit, &auth, id, &Posted { command: "picture".into(), ..Posted::default() }, outcome)
        .await
}

async fn finish(
    visit: &Visit,
    auth: &ManagerAuth,
    id: ProductId,
    posted: &Posted,
    outcome: dibs_engine::Result<()>,
) -> Outcome {
    match outcome {
        Ok(()) => {
            links::go(&format!("{}?done={}", super::path(auth.shop().id, id), posted.command))
        }
        Err(error) => {
            page(visit, auth, id, &Place::default(), posted, Some(&visit.problem(&error))).await
        }
    }
}

async fn page(
    visit: &Visit,
    auth: &ManagerAuth,
    id: ProductId,
    place: &Place,
    posted: &Posted,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, shop, form) =
        (visit.language, auth.shop(), Form { language: visit.language, problem });
    let (product, stock) = products::get(visit.engine(), auth, id).await?;
    let history = products::history(visit.engine(), auth, id, place.page(50)?).await?;
    let frame = Frame::new(visit, product.name.clone()).await?.wide().saying(place.done.as_deref());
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
            {shop_header(language, auth, "products")}
            <div><h1>{product.name.clone()}</h1><p class="hint code">{product.sku.clone()}</p></div>
            {form.alert()}
            <div class="split">
                <div class="stack">
                    {parts::figures(language, &[("count-available", stock.remaining()), ("count-out", stock.issued), ("count-put-in", stock.total)])}
                    <section><h2>{language.say("movements")}</h2>{parts::listing(visit, "movements", &headings, history.map(row), &[])}</section>
                </div>
                <aside class="stack">{forms(form, auth, &product, posted)}</aside>
            </div>
        }
        .into_any()
    }))
}

fn forms(form: Form, auth: &ManagerAuth, product: &Product, posted: &Posted) -> AnyView {
    let (language, currency, path) =
        (form.language, auth.shop().currency, super::path(product.shop, product.id));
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
            {form.field("name", "field-product-name", &name).input()}
            {form.field("price", "field-price", &price).keypad("decimal").unit(currency.code()).input()}
            <button class="button" name="command" value="saved">{language.say("save")}</button>
        </form>
    }
    .into_any()
}
