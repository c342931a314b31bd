//! The forms on a product's page. Each has one button, so that Enter does what the form says.

use dibs_domain::{id::PictureId, product::Product, shop::Shop};
use dibs_engine::{goods::products, versions};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{kit::form::Form, paths};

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
    pub description: String,
    /// The label of the size that the page is for.
    pub size: Option<String>,
    /// With `sku` and `stock`, this describes a size to add.
    pub label: String,
    pub sku: String,
    pub stock: String,
    pub picture_id: Option<PictureId>,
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

/// Renders the folded form for the name, the price, the description and the size's label.
pub(super) fn details(form: Form, shop: &Shop, product: &Product, posted: &Posted) -> AnyView {
    let (language, path) = (form.language, paths::product(product.shop, product.id));
    let (name, price, description) = match &*posted.command {
        "saved" => (&posted.name, posted.price.clone(), &posted.description),
        _ => (&product.name, shop.currency.typed(product.price), &product.description),
    };
    let size = product.size_label().map(|label| {
        let field = form.field("size", "field-size", posted.size.as_deref().unwrap_or(label));
        let field = field.input();
        view! { <p class="hint">{language.say("sizes-shared")}</p>{field} }
    });
    let edit = view! {
        <form class="stack" method="post" action=path novalidate>
            {form.version(posted.version.as_deref(), &products::version(product))}
            {form.field("name", "field-product-name", name).input()}
            {form.field("price", "field-price", &price).money(shop).input()}
            {form.field("description", "field-description", description).area()}
            {size}
            <div><button class="button" name="command" value="saved">{language.say("save")}</button></div>
        </form>
    };
    let fields = ["name", "price", "description", "size", versions::FIELD];
    form.fold("offers-edit-product", &fields, edit)
}
