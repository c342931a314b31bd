//! The history of a coupon, or of a customer's coupons.

use dibs_domain::shop::Shop;
use dibs_engine::reports::history::{History, HistoryEvent, HistoryEventKind, MAX_MOMENTS};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{links, parts};

pub(super) fn view(language: Language, shop: &Shop, history: &History) -> Option<AnyView> {
    let money = |amount| shop.currency.exact(amount).into();
    let row = |HistoryEvent { time, coupon, template_name, what }: &HistoryEvent| {
        let (key, values, detail) = match what {
            HistoryEventKind::Issued => ("moment-issued", vec![], language.source(coupon.source)),
            HistoryEventKind::Held(it) => ("moment-held", vec![], it.reference.as_str().to_owned()),
            HistoryEventKind::Redeemed(it, cashier) => {
                let own = it.discounts().filter(|(used, _)| used.coupon == coupon.id);
                let values = vec![
                    ("discount", money(own.map(|(_, discount)| discount).sum())),
                    ("total", money(it.price.total())),
                ];
                let by = cashier.clone().unwrap_or_else(|| it.reference.as_str().to_owned());
                ("moment-redeemed", values, format!("{} · {by}", language.whereabouts(it, shop)))
            }
            HistoryEventKind::Refunded(amount) => {
                ("moment-refunded", vec![("amount", money(*amount))], String::new())
            }
            HistoryEventKind::Revoked => ("status-revoked", vec![], String::new()),
            HistoryEventKind::Expired => ("status-expired", vec![], String::new()),
        };
        let code = if coupon.is_public_use() {
            language.source(coupon.source)
        } else {
            coupon.printed_code()
        };
        vec![
            language.time(*time, shop).into_any(),
            view! { {language.fill(key, &values)}<div class="hint">{detail}</div> }.into_any(),
            view! { <a href=links::template(shop.id, coupon.template)>{template_name.clone()}</a><div class="hint">{code}</div> }.into_any(),
        ]
    };
    let rows: Vec<_> = history.moments.iter().map(row).collect();
    (!rows.is_empty()).then(|| {
        let table = parts::table(
            language,
            "history",
            &["column-when", "column-what", "field-template"],
            rows,
        );
        let cut = history.is_cut.then(|| parts::cut_off(language, "history-cut", MAX_MOMENTS));
        view! { <section><h2>{language.say("history")}</h2>{table}{cut}</section> }.into_any()
    })
}
