//! The history of the coupons that a search found.

use dibs_domain::shop::Shop;
use dibs_engine::reports::history::{HistoryEvent, HistoryEventKind};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{links, parts};

pub fn view(language: Language, shop: &Shop, moments: Vec<HistoryEvent>) -> Option<AnyView> {
    let money = |amount| shop.currency.exact(amount).into();
    let row = |HistoryEvent { time, coupon, template_name, what }| {
        let (key, values, detail) = match what {
            HistoryEventKind::Issued => ("moment-issued", vec![], language.source(coupon.source)),
            HistoryEventKind::Held(it) => ("moment-held", vec![], it.reference.as_str().to_owned()),
            HistoryEventKind::Redeemed(it, cashier) => {
                let own = it
                    .uses
                    .iter()
                    .zip(&it.price.codes)
                    .filter(|(used, _)| used.coupon == coupon.id);
                let values = vec![
                    ("discount", money(own.map(|(_, code)| code.discount).sum())),
                    ("total", money(it.price.total())),
                ];
                let by = cashier.unwrap_or_else(|| it.reference.as_str().to_owned());
                ("moment-redeemed", values, format!("{} · {by}", language.whereabouts(&it, shop)))
            }
            HistoryEventKind::Refunded(amount) => {
                ("moment-refunded", vec![("amount", money(amount))], String::new())
            }
            HistoryEventKind::Revoked => ("status-revoked", vec![], String::new()),
            HistoryEventKind::Expired => ("status-expired", vec![], String::new()),
        };
        let code = if coupon.is_public_use() {
            language.source(coupon.source)
        } else {
            coupon.code.spaced()
        };
        vec![
            language.time(time, shop).into_any(),
            view! { {language.fill(key, &values)}<div class="hint">{detail}</div> }.into_any(),
            view! { <a href=links::template(shop.id, coupon.template)>{template_name}</a><div class="hint">{code}</div> }.into_any(),
        ]
    };
    let rows: Vec<_> = moments.into_iter().map(row).collect();
    (!rows.is_empty()).then(|| {
        let table = parts::table(
            language,
            "history",
            &["column-when", "column-what", "field-template"],
            rows,
        );
        view! { <section><h2>{language.say("history")}</h2>{table}</section> }.into_any()
    })
}
