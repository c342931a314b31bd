//! The page on which an order's address is changed or corrected.

use dibs_domain::{id::OrderId, shipping::AddressForm};
use dibs_engine::goods::{
    orders::{self, OrderDetails},
    shipping,
};
use dibs_web::{FormBody, PathParams, Problem, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{address_form, section};
use crate::{
    PageResult,
    kit::{form::Form, heading::Heading, layout::Frame, links},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    #[serde(flatten)]
    typed: AddressForm,
    /// It is `country` if the button that fetches another country's fields was pressed.
    command: String,
}

pub async fn show(cx: RequestContext, PathParams(id): PathParams<OrderId>) -> PageResult {
    let placed = orders::own(&cx.engine().goods, cx.shopper_id()?, id).await?;
    match placed.parcel.address.as_ref().filter(|_| section::is_open(&cx, &placed)) {
        Some(address) => page(&cx, &placed, &AddressForm::of(address), None).await,
        // The order's page asks for a first address, and shows why there can be no other.
        None => links::go(&format!("/orders/{id}")),
    }
}

pub async fn save(
    cx: RequestContext,
    PathParams(id): PathParams<OrderId>,
    FormBody(Posted { typed, command }): FormBody<Posted>,
) -> PageResult {
    let (goods, buyer) = (&cx.engine().goods, cx.shopper_id()?);
    let placed = orders::own(goods, buyer, id).await?;
    if command == "country" {
        return page(&cx, &placed, &typed, None).await;
    }
    let outcome = match typed.input() {
        Ok(input) => shipping::set_address(goods, buyer, id, &input, cx.language.0).await.map(drop),
        Err(refusal) => Err(refusal.into()),
    };
    match outcome {
        Ok(()) => links::go(&format!("/orders/{id}?done=address")),
        Err(error) => page(&cx, &placed, &typed, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    placed: &OrderDetails,
    typed: &AddressForm,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, title) = (cx.language, cx.language.say("shipping-address"));
    let frame = Frame::new(cx, title.clone()).await?.branded(&placed.shop).narrow();
    Ok(frame.refused(problem).render(|| {
        let heading = Heading::new(title)
            .back(format!("/orders/{}", placed.order.id), language.say("buy-show"))
            .lead(format!("{} × {}", placed.order.quantity, placed.offer().product.title()));
        view! {
            {heading.view()}
            <div class="card">{address_form::view(Form { language, problem }, placed, typed)}</div>
        }
        .into_any()
    }))
}
