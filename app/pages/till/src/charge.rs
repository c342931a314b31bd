//! Tells the cashier what to hand over and what to charge.

use dibs_domain::{
    discount::{Discount, Off},
    pricing::{Basket, Price, Reached},
    shop::Shop,
    spec::{Spec, Value},
    zhe,
};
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
    let why = spec.and_then(|spec| explain(language, shop, price, &spec.value));
    view! {
        {amount(language, shop, price.total(), Some(language.fill("till-sums", &sums)))}
        {why.map(|why| view! { <p class="till-why">{why}</p> })}
    }
    .into_any()
}

/// Says how the discount comes about, where that depends on the cart.
fn explain(language: Language, shop: &Shop, price: &Price, value: &Value) -> Option<String> {
    let lines = Vec::from_iter(price.lines.iter().map(|priced| priced.line.clone()));
    let reached = Basket::new(&lines, true, shop.currency).reached(value)?;
    let money = |amount| language.amount(amount, shop).into();
    let percent =
        |basis_points| language.worth(&Discount::Percent { basis_points, cap: None }, shop);
    Some(match (reached, &value.discount) {
        (Reached::Times(count), &Discount::Every { spend, amount, cap }) => {
            let is_capped = cap.is_some_and(|cap| count.saturating_mul(amount) > cap);
            let values = [
                ("count", count.into()),
                ("spend", money(spend)),
                ("amount", money(amount)),
                ("cap", money(cap.unwrap_or(0))),
            ];
            language.fill(if is_capped { "till-why-capped" } else { "till-why-every" }, &values)
        }
        (Reached::Tier(tier), _) => {
            let off = match tier.off {
                Off::Amount(amount) => language.worth(&Discount::Amount(amount), shop),
                Off::Percent(basis_points) => percent(basis_points),
            };
            language.fill("till-why-tier", &[("spend", money(tier.min_spend)), ("off", off.into())])
        }
        (Reached::Units(count), Discount::BuyGet(deal)) => {
            let key =
                if deal.basis_points == zhe::WHOLE { "till-why-free" } else { "till-why-cheapest" };
            language
                .fill(key, &[("count", count.into()), ("off", percent(deal.basis_points).into())])
        }
        (Reached::Units(count), &Discount::Price { unit_price, .. }) => language
            .fill("till-why-price", &[("count", count.into()), ("price", money(unit_price))]),
        _ => return None,
    })
}
