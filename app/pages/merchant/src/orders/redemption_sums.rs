//! A redemption's money: its lines, what each coupon took off, and what was paid and refunded.

use dibs_domain::{
    cart::LineKind,
    pricing::PricedLine,
    shop::Shop,
    till::{self, ELIGIBLE_LINE, ITEM_LINE},
};
use dibs_engine::checkout::records::Story;
use dibs_web::Language;
use leptos::prelude::*;

pub fn view(language: Language, shop: &Shop, story: &Story) -> AnyView {
    let (it, price) = (&story.record.redemption, &story.record.redemption.price);
    let sum = |class: &'static str, label: String, amount: String| {
        view! { <div class=class><dt>{label}</dt><dd>{amount}</dd></div> }
    };
    let less = |amount: i64| format!("−{}", shop.currency.exact(amount));
    // A till's cart has an empty line where no bill was typed.
    let lines = price.lines.iter().filter(|priced| !it.is_at_till || priced.line.amount() > 0);
    let mut sums = Vec::from_iter(lines.map(|priced| {
        sum(
            "orders-line",
            line_name(language, story, priced),
            shop.currency.exact(priced.line.amount()),
        )
    }));
    let has_no_bill = sums.is_empty();
    let coupons = story.record.coupon_names.iter().zip(it.discounts());
    sums.extend(
        coupons
            .filter(|(_, (_, discount))| *discount > 0)
            .map(|(name, (_, discount))| sum("orders-line", name.clone(), less(discount))),
    );
    sums.push(sum(
        "orders-total",
        language.say("column-total"),
        shop.currency.exact(price.total()),
    ));
    if price.refunded() > 0 {
        sums.push(sum("orders-line", language.say("column-refunded"), less(price.refunded())));
    }
    view! {
        <dl class="orders-sums">{sums}</dl>
        {has_no_bill.then(|| view! { <p class="hint">{language.say("orders-no-bill")}</p> })}
    }
    .into_any()
}

fn line_name(language: Language, story: &Story, priced: &PricedLine) -> String {
    let (it, line) = (&story.record.redemption, &priced.line);
    if it.is_at_till && !till::is_item_row(line.id.as_str()) {
        let is_rest =
            |other: &PricedLine| ![ELIGIBLE_LINE, ITEM_LINE].contains(&other.line.id.as_str());
        let is_whole_bill =
            line.sku.is_empty() && line.tags.is_empty() && !it.price.lines.iter().any(is_rest);
        return language.say(match line.id.as_str() {
            ITEM_LINE => "worth-free",
            ELIGIBLE_LINE if is_whole_bill => "field-bill",
            ELIGIBLE_LINE => "field-eligible",
            _ => "orders-other-items",
        });
    }
    // A cashier types no product, so a till's SKU only stands for the offer's scope.
    let sku = if it.is_at_till { "" } else { line.sku.as_str() };
    // A shop's own checkout may sell what Dibs knows only by its SKU.
    let name = story.product_names.get(sku).cloned().unwrap_or_else(|| match line.kind {
        LineKind::Shipping => language.say("orders-shipping"),
        _ if sku.is_empty() => language.say("orders-item"),
        _ => sku.to_owned(),
    });
    let name = format!("{} × {name}", line.quantity);
    match priced.returned {
        0 => name,
        count => {
            language.fill("orders-returned", &[("line", name.into()), ("count", count.into())])
        }
    }
}
