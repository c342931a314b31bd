//! The list of a shop's redemptions, online and at the till.

use dibs_domain::redemption::{Redemption, Status};
use dibs_engine::checkout;
use dibs_web::{ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{
        links::{self, PageQuery},
        parts,
    },
    layout,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let listed = checkout::list(&cx.engine().checkout, &auth, place.page(50)?).await?;
    Ok(layout::frame(&cx, &auth, Section::Orders, "redemptions").render(|| {
        let money = |amount| shop.currency.exact(amount).into_any();
        let row = |(it, cashier): (Redemption, Option<String>)| {
            let tone = match it.state {
                Status::Confirmed => "good",
                Status::Held => "info",
                _ => "plain",
            };
            let codes = it.price.codes.iter().zip(&it.uses).map(|(priced, used)| {
                view! { <div><a class="code" href=links::template(shop.id, used.template)>{priced.code.spaced()}</a></div> }
            });
            let by = if it.is_at_till { cashier.unwrap_or_default() } else { it.reference.as_str().to_owned() };
            vec![
                language.time(it.confirmed_at.unwrap_or(it.created_at), shop).into_any(),
                view! { {language.whereabouts(&it, shop)}<div class="hint">{by}</div> }.into_any(),
                codes.collect_view().into_any(),
                parts::badge(tone, language.say(&format!("redemption-{}", <&str>::from(it.state)))),
                money(it.price.discount()),
                money(it.price.total()),
                (it.price.refunded() > 0).then(|| money(it.price.refunded())).into_any(),
            ]
        };
        let headings = ["column-when", "column-where", "column-code", "column-status", "column-discount", "column-total", "column-refunded"];
        view! {
            <h1>{language.say("redemptions")}</h1>
            {parts::listing(&cx, "redemptions", &headings, listed.map(row), &[])}
        }
        .into_any()
    }))
}
