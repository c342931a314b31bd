//! A drop's card in a list.

use dibs_domain::template::Phase;
use dibs_engine::coupons::templates::DropView;
use dibs_islands::{CouponFace, Face};
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::kit::parts;

pub(super) fn drop(cx: &RequestContext, drop: &DropView, path: String) -> AnyView {
    let DropView { template, stock, shop } = drop;
    let (language, spec, now) = (cx.language, &template.spec, cx.engine().now());
    let opens = spec
        .opens_at
        .filter(|time| *time > now)
        .map(|time| language.opens(time, shop, spec.is_draw()));
    let (badge, notes) = match (spec.is_draw(), template.phase(now)) {
        (true, Phase::Open | Phase::Upcoming) => {
            let prizes =
                language.fill("draw-card", &[("total", language.count(stock.total).into())]);
            let closes = spec.closes_at.map(|time| language.draw_closes(time, shop));
            (parts::badge("info", prizes), [opens, closes])
        }
        _ => {
            let note = opens.unwrap_or_else(|| language.stock_left(*stock));
            (parts::phase_badge(cx, template, *stock), [Some(note), None])
        }
    };
    view! {
        <li>
            <a class="coupon" href=path>
                <CouponFace face=Face::bare(language, spec, shop).with_photo(template) />
                <div class="stub card-notes">
                    {badge}
                    {notes.into_iter().flatten().map(|note| view! { <span>{note}</span> }).collect_view()}
                </div>
            </a>
        </li>
    }
    .into_any()
}
