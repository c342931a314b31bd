//! The fields of a sale's form that choose between pickup and shipping.

use dibs_domain::{shipping_form::ShippingForm, shop::Shop};
use leptos::prelude::*;

use crate::kit::form::Form;

pub fn view(form: Form, shop: &Shop, typed: &ShippingForm) -> AnyView {
    let chosen = if typed.method().is_some() { "shipping" } else { "pickup" };
    view! {
        <section class="card stack">
            {form.radios("delivery", &["pickup", "shipping"], chosen, false)}
            <div class="stack for-shipping">
                {form.field("shipping_fee", "field-shipping_fee", &typed.shipping_fee).money(shop).input()}
                {form.field("ships_to", "field-ships_to", &typed.ships_to).input()}
            </div>
        </section>
    }
    .into_any()
}
