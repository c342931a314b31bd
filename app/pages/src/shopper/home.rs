//! The home page, which lists running and upcoming drops.

use dibs_domain::template::Phase;
use dibs_engine::flows::drops::{self, DropView};
use dibs_islands::{CouponFace, Face};
use dibs_web::{Params, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{layout::Frame, links::Place, parts},
};

pub(super) async fn show(visit: Visit, Params(place): Params<Place>) -> Outcome {
    let (language, listed) =
        (visit.language, drops::list(visit.engine(), None, place.page(60)?).await?);
    let is_empty = listed.items.is_empty();
    let frame = Frame::new(&visit, language.say("menu-drops")).await?;
    Ok(frame.public().wide().saying(place.done.as_deref()).render(|| {
        view! {
            <h1>{language.say("menu-drops")}</h1>
            {is_empty.then(|| parts::empty(language, "drops-empty", None))}
            {sections(&visit, listed.items)}
            {parts::more(&visit, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) fn sections(visit: &Visit, drops: Vec<DropView>) -> AnyView {
    let now = visit.engine().now();
    let (mut upcoming, mut running): (Vec<DropView>, Vec<DropView>) =
        drops.into_iter().partition(|drop| drop.template.phase(now) == Phase::Upcoming);
    upcoming.sort_by_key(|drop| drop.template.spec.opens_at);
    running
        .sort_by_key(|drop| drop.stock.remaining() == 0 || drop.template.phase(now) != Phase::Open);
    view! { {section(visit, "drops-running", &running)}{section(visit, "drops-upcoming", &upcoming)} }.into_any()
}

fn section(visit: &Visit, heading: &str, drops: &[DropView]) -> AnyView {
    let section = || {
        view! {
            <section>
                <h2>{visit.language.say(heading)}</h2>
                <ul class="cards">{drops.iter().map(|drop| card(visit, drop)).collect_view()}</ul>
            </section>
        }
    };
    (!drops.is_empty()).then(section).into_any()
}

fn card(visit: &Visit, DropView { template, stock, shop }: &DropView) -> AnyView {
    let language = visit.language;
    let note = match template.spec.opens_at.filter(|time| *time > visit.engine().now()) {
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
                <div class="stub row">{parts::phase_badge(visit, template, *stock)}<span>{note}</span></div>
            </a>
        </li>
    }
    .into_any()
}
