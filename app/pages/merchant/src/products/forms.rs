//! The forms on a product's page. Each has one button, so that Enter does what the form says.

use dibs_domain::{product::Product, shop::Shop};
use dibs_engine::{goods::products, versions};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    kit::{form::Form, goods},
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    pub command: String,
    /// The form that writes off has other names for these two, since a field's name is also its id.
    #[serde(alias = "lost")]
    pub quantity: String,
    #[serde(alias = "reason")]
    pub note: String,
    pub name: String,
    pub price: String,
    pub once: Option<String>,
    pub version: Option<String>,
}

/// Renders the form that restocks, and the folded one that writes off.
pub(super) fn stock(form: Form, product: &Product, posted: &Posted) -> AnyView {
    let (path, nothing) = (paths::product(product.shop, product.id), Posted::default());
    let language = form.language;
    // Both forms' refusals name the same fields, so each shows only its own.
    let untouched = (Form { language, problem: None }, &nothing);
    let (adding, added) = if posted.command == "restock" { (form, posted) } else { untouched };
    let (removing, removed) =
        if posted.command == "write-off" { (form, posted) } else { untouched };
    let write_off = view! {
        <form class="stack" method="post" action=path.clone() novalidate>
            {removing.once(removed.once.as_deref())}
            {removing.field("lost", "offers-field-lost", &removed.quantity).error_field("quantity").keypad("numeric").input()}
            {removing.field("reason", "offers-field-reason", &removed.note).error_field("note").input()}
            <div><button class="button danger" name="command" value="write-off">{language.say("write-off")}</button></div>
        </form>
    };
    view! {
        <form class="card stack" method="post" action=path.clone() novalidate>
            {adding.once(added.once.as_deref())}
            <div class="pair">
                {adding.field("quantity", "field-units", &added.quantity).keypad("numeric").input()}
                {adding.field("note", "field-note", &added.note).input()}
            </div>
            <div><button class="button primary" name="command" value="restock">{language.say("restock-product")}</button></div>
        </form>
        {removing.fold("offers-write-off", &["quantity", "note"], write_off)}
    }
    .into_any()
}

/// Renders the form for the picture, and the folded one for the name and the price.
pub(super) fn details(form: Form, shop: &Shop, product: &Product, posted: &Posted) -> AnyView {
    let (language, path) = (form.language, paths::product(product.shop, product.id));
    let (name, price) = match &*posted.command {
        "saved" => (posted.name.clone(), posted.price.clone()),
        _ => (product.name.clone(), shop.currency.typed(product.price)),
    };
    let edit = view! {
        <form class="stack" method="post" action=path.clone() novalidate>
            {form.version(posted.version.as_deref(), &products::version(product))}
            {form.field("name", "field-product-name", &name).input()}
            {form.field("price", "field-price", &price).money(shop).input()}
            <div><button class="button" name="command" value="saved">{language.say("save")}</button></div>
        </form>
    };
    view! {
        <form class="card stack" method="post" action=format!("{path}/picture") enctype="multipart/form-data">
            {product.picture.map(|_| goods::picture(product))}
            {form.field("picture", "field-picture", "").required_picture()}
            <div><button class="button">{language.say("upload-picture")}</button></div>
        </form>
        {form.fold("offers-edit-product", &["name", "price", versions::FIELD], edit)}
    }
    .into_any()
}
