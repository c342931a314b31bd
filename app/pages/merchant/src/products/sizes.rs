//! A product's sizes on its page, with the form that adds one.

use dibs_domain::{
    id::ProductId,
    product::Product,
    product_form,
    refusal::{At, Refusal},
    size::SizeInput,
    text,
};
use dibs_engine::goods::products::ProductWithStock;
use leptos::prelude::*;

use super::forms::Posted;
use crate::{
    kit::{form::Form, parts},
    paths,
};

pub(super) fn input(posted: &Posted) -> Result<SizeInput, Refusal> {
    Ok(SizeInput {
        label: product_form::one_label(&posted.label).at("label")?,
        sku: text::filled(&posted.sku).map(str::to_owned),
        stock: text::filled(&posted.stock).map(text::whole_number).transpose().at("stock")?,
    })
}

/// Renders the sizes, each a link to the page of its stock, and says which one this page is for.
pub(super) fn section(
    form: Form,
    product: &Product,
    sizes: &[ProductWithStock],
    posted: &Posted,
) -> Option<AnyView> {
    let (language, label) = (form.language, product.size_label()?);
    let path = |id: ProductId| paths::product(product.shop, id);
    let row = |(size, stock): &ProductWithStock| {
        let (href, current) = (path(size.id), (size.id == product.id).then_some("page"));
        let label = size.size_label().map(str::to_owned);
        vec![
            view! { <a href=href aria-current=current>{label}</a> }.into_any(),
            size.sku.clone().into_any(),
            language.count(stock.remaining()).into_any(),
        ]
    };
    let headings = ["column-size", "column-sku", "count-available"];
    let table = parts::table(language, "sizes", &headings, sizes.iter().map(row).collect());
    let add = view! {
        <form class="stack" method="post" action=path(product.id) novalidate>
            {form.once(posted.once.as_deref())}
            {form.field("label", "field-new-size", &posted.label).input()}
            {form.field("sku", "field-size-sku", &posted.sku).input()}
            {form.field("stock", "field-first-stock", &posted.stock).keypad("numeric").input()}
            <div><button class="button" name="command" value="size-add">{language.say("size-add-submit")}</button></div>
        </form>
    };
    let add = form.fold("size-add", &["label", "sku", "stock"], add);
    let heading = language.fill("sizes-stock-of", &[("size", label.into())]);
    let section = view! {
        <section class="stack"><h2>{language.say("sizes")}</h2>{table}{add}</section>
        <h2>{heading}</h2>
    };
    Some(section.into_any())
}
