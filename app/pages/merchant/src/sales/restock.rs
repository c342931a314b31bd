//! The form on a sale's page that adds units to one of its offers.

use dibs_domain::{
    id::SaleId,
    refusal::{At, Reason},
    sale::{Offer, Sale, State},
    text,
};
use dibs_engine::{
    Result,
    goods::sales::{self, OfferRestock, SaleView},
    shops::ManagerAuth,
};
use dibs_web::RequestContext;
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    kit::form::{Form, hidden},
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    sku: String,
    quantity: String,
    once: Option<String>,
}

pub(super) async fn run(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: SaleId,
    typed: &Typed,
) -> Result<SaleView> {
    let input = OfferRestock {
        sku: text::filled(&typed.sku).ok_or(Reason::Required).at("sku")?.to_owned(),
        quantity: text::whole_number(&typed.quantity).at("quantity")?,
    };
    sales::restock(&cx.engine().goods, auth, id, &input, typed.once.as_deref()).await
}

/// Renders the form, folded, for a published sale that has not closed.
pub(super) fn fold(cx: &RequestContext, form: Form, sale: &Sale, typed: &Typed) -> Option<AnyView> {
    if sale.state != State::Published || sale.closes_at <= cx.engine().now() {
        return None;
    }
    let choice = |offer: &Offer| (offer.product.sku.clone(), offer.product.title());
    let which = match &sale.offers[..] {
        [only] => hidden(&[("sku", &only.product.sku)]),
        all => {
            form.field("sku", "column-product", &typed.sku).select(all.iter().map(choice).collect())
        }
    };
    let fields = view! {
        <form class="stack" method="post" action=paths::sale(sale) novalidate>
            {form.once(typed.once.as_deref())}
            {which}
            {form.field("quantity", "field-units", &typed.quantity).keypad("numeric").input()}
            <div><button class="button" name="command" value="restock">{form.language.say("offer-restock-submit")}</button></div>
        </form>
    };
    Some(form.fold("offer-restock", &["sku", "quantity"], fields))
}
