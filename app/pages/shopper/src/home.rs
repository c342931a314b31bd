//! The home page, which lists running and upcoming drops.

use dibs_domain::template::Phase;
use dibs_engine::coupons::{drops, templates::DropView};
use dibs_islands::{CouponFace, Face};
use dibs_web::{QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    kit::{layout::Frame, links::PageQuery, parts},
};

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, listed) =
        (cx.language, drops::list(&cx.engine().coupons, None, place.page(60)?).await?);
    let is_empty = listed.items.is_empty();
    let frame = Frame::new(&cx, language.say("menu-drops")).await?;
    Ok(frame.public().wide().with_notice(place.done.as_deref()).render(|| {
        view! {
            <h1>{language.say("menu-drops")}</h1>
            {is_empty.then(|| parts::empty(language, "drops-empty", None))}
            {sections(&cx, listed.items)}
            {parts::more(&cx, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) fn sections(cx: &RequestContext, drops: Vec<DropView>) -> AnyView {
    let now = cx.engine().now();
    let (mut upcoming, mut running): (Vec<DropView>, Vec<DropView>) =
        drops.into_iter().partition(|drop| drop.template.phase(now) == Phase::Upcoming);
    upcoming.sort_by_key(|drop| drop.template.spec.opens_at);
    running
        .sort_by_key(|drop| drop.stock.remaining() == 0 || drop.template.phase(now) != Phase::Open);
    view! { {section(cx, "drops-running", &running)}{section(cx, "drops-upcoming", &upcoming)} }
        .into_any()
}

fn section(cx: &RequestContext, heading: &str, drops: &[DropView]) -> AnyView {
    let section = || {
        view! {
            <section>
                <h2>{cx.language.say(heading)}</h2>
                <ul class="cards">{drops.iter().map(|drop| card(cx, drop)).collect_view()}</ul>
            </section>
        }
    };
    (!drops.is_empty()).then(section).into_any()
}

fn card(cx: &RequestContext, DropView { template, stock, shop }: &DropView) -> AnyView {
    let language = cx.language;
    let note = match template.spec.opens_at.filter(|time| *time > cx.engine().now()) {
        Some(time) => language.fill("opens-at", &[("time", language.time(time, shop).into())]),
        None if template.spec.is_draw() => {
            language.fill("draw-card", &[("total", language.count(stock.total).into())])
        }
        None => language.stock_left(*stock),
    };
    view! {
        <li>
            <a class="coupon" href=format!("/drops/{}", template.id)>
                <CouponFace face=Face::bare(language, &template.spec, shop) />
                <div class="stub row">{parts::phase_badge(cx, template, *stock)}<span>{note}</span></div>
            </a>
        </li>
    }
    .into_any()
}
