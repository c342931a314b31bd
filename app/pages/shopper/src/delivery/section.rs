//! The part of an order's page that asks for the address, or says where the parcel is going.

use dibs_domain::shipping::{AddressForm, check_address_is_open};
use dibs_engine::{
    Result,
    goods::{orders::OrderDetails, shipping},
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::address_form;
use crate::kit::{form::Form, parcels};

pub fn is_open(cx: &RequestContext, placed: &OrderDetails) -> bool {
    check_address_is_open(&placed.sale().delivery, &placed.order, cx.engine().now()).is_ok()
}

/// Returns the form for an order that still needs an address. It holds the one that the buyer last
/// gave to the shop, if there is one.
pub async fn first_form(cx: &RequestContext, placed: &OrderDetails) -> Result<Option<AddressForm>> {
    if !is_open(cx, placed) {
        return Ok(None);
    }
    if let Some(address) = &placed.parcel.address {
        // A free order whose address was saved, but which was not confirmed, needs it saved again.
        return Ok(placed.awaits_only_address().then(|| AddressForm::of(address)));
    }
    let last = shipping::last_address(&cx.engine().goods, cx.shopper_id()?, placed).await?;
    let blank = || AddressForm::blank(placed.sale().delivery.countries(), &placed.shop.country);
    Ok(Some(last.as_ref().map_or_else(blank, AddressForm::of)))
}

/// Renders what [`first_form`] returned, or else the address and the tracking.
pub fn view(cx: &RequestContext, placed: &OrderDetails, blank: Option<&AddressForm>) -> AnyView {
    let (language, parcel) = (cx.language, &placed.parcel);
    let body = match (blank, &parcel.address) {
        (Some(typed), _) => address_form::view(Form { language, problem: None }, placed, typed),
        (None, None) if parcel.tracking.number.is_none() => return ().into_any(),
        (None, address) => {
            let href = format!("/orders/{}/address", placed.order.id);
            let change = || view! { <div><a class="button" href=href>{language.say("address-change")}</a></div> };
            view! {
                {parcels::tracking(language, &parcel.tracking)}
                {address.as_ref().map(|it| parcels::address(language, it))}
                {is_open(cx, placed).then(change)}
            }
            .into_any()
        }
    };
    let title = language.say(if blank.is_some() { "address-ask" } else { "shipping-title" });
    view! { <section class="card stack"><h2>{title}</h2>{body}</section> }.into_any()
}
