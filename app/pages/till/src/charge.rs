//! Tells the cashier what to hand over and what to charge.

use dibs_domain::{discount::Discount, pricing::Price, shop::Shop, spec::Spec};
use dibs_web::Language;
use leptos::prelude::*;

/// The most characters of an amount that fit on a phone's line in the largest type, and in the next.
const MAX_LARGE_CHARS: usize = 9;
const MAX_MEDIUM_CHARS: usize = 14;

/// Renders an amount to charge, with a note under it. A long one gets smaller type, since an amount
/// that broke across lines would read as two.
pub fn amount(language: Language, shop: &Shop, total: i64, note: Option<String>) -> AnyView {
    let text = shop.currency.exact(total);
    let class = match text.chars().count() {
        length if length <= MAX_LARGE_CHARS => "charge",
        length if length <= MAX_MEDIUM_CHARS => "charge till-long",
        _ => "charge till-longest",
    };
    view! {
        <p class=class>
            <span>{language.say("till-charge")}</span>
            <strong>{text}</strong>
            {note.map(|note| view! { <span>{note}</span> })}
        </p>
    }
    .into_any()
}

/// Renders the free item to hand over.
pub fn free_item(language: Language, spec: &Spec) -> AnyView {
    view! {
        <p class="till-item">
            <span>{language.say("till-give")}</span>
            <strong>{spec.name.clone()}</strong>
            <span>{language.say("till-hand-over")}</span>
        </p>
    }
    .into_any()
}

/// Renders all that a coupon's price asks of the cashier.
pub fn of_coupon(language: Language, shop: &Shop, price: &Price, spec: Option<&Spec>) -> AnyView {
    if let Some(spec) = spec.filter(|spec| spec.value.discount == Discount::FreeItem) {
        let rest = || amount(language, shop, price.total(), Some(language.say("till-for-rest")));
        return view! { {free_item(language, spec)}{(price.total() > 0).then(rest)} }.into_any();
    }
    let sums = [
        ("bill", shop.currency.exact(price.subtotal()).into()),
        ("discount", shop.currency.exact(price.discount()).into()),
    ];
    amount(language, shop, price.total(), Some(language.fill("till-sums", &sums)))
}
