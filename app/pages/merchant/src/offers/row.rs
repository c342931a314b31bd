//! One offer as a row of a list.

use dibs_domain::{shop::Shop, spec::MAX_STOCK};
use dibs_engine::reports::offers::{OfferKind, OfferRecord, OfferState, OfferSummary, Outcome};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use super::usage;
use crate::{
    kit::{icons::Icon, parts, rows::Row},
    paths,
    series::plan,
};

pub fn row(cx: &RequestContext, shop: &Shop, offer: &OfferSummary) -> Row {
    let language = cx.language;
    // A draft has given nothing out, and neither has a draw before it closes.
    let progress = offer.progress.filter(|stock| {
        stock.issued > 0 || (stock.total > 0 && offer.state != OfferState::Draft && !offer.is_draw)
    });
    // An automatic offer with no limit has the largest stock, which is no use to show.
    let unlimited =
        progress.filter(|it| offer.kind == OfferKind::Automatic && it.total == MAX_STOCK);
    let used = unlimited.map(|it| {
        language.fill("offers-times-used", &[("count", language.count(it.issued).into())])
    });
    let progress = progress.filter(|_| unlimited.is_none());
    let budget = offer.spec.as_ref().and_then(|spec| spec.budget);
    let details = [
        Some(kind(language, offer)),
        offer.spec.as_ref().map(|spec| language.headline(spec, shop)),
        offer.spec.as_ref().and_then(|spec| Some(spec.public_code.as_ref()?.as_str().to_owned())),
        budget.map(|budget| usage::budget_left(language, shop, budget, offer.spent)),
        offer.file_name.as_ref().map(|_| offer.name.clone()),
        offer.obstacle.map(|it| language.translate_variant("reason", &it.reason())),
        when(cx, shop, offer),
        offer.plan.as_ref().map(|it| plan::in_words(language, it)),
    ];
    Row {
        href: paths::offer(shop.id, offer.record, offer.id),
        icon: Some(icon(offer.kind)),
        // A sending goes by its list, which tells it from its coupon's own row.
        title: offer.file_name.as_ref().unwrap_or(&offer.name).clone(),
        details: details.into_iter().flatten().collect(),
        figure: progress
            .map(|it| format!("{} / {}", language.count(it.issued), language.count(it.total)))
            .or(used),
        badge: Some(badge(language, offer)),
        progress: progress.map(|it| (it.issued, it.total)),
    }
}

fn icon(kind: OfferKind) -> Icon {
    match kind {
        OfferKind::Drop => Icon::Ticket,
        OfferKind::Recurring => Icon::Repeat,
        OfferKind::Sending => Icon::Send,
        OfferKind::Code => Icon::Tag,
        OfferKind::Automatic => Icon::Check,
        OfferKind::Draw => Icon::Dice,
        OfferKind::Sale => Icon::Bolt,
    }
}

fn kind(language: Language, offer: &OfferSummary) -> String {
    let name: &str = match (offer.record, offer.kind) {
        (OfferRecord::Distribution, OfferKind::Code) => "codes",
        (OfferRecord::Distribution, _) => "list",
        (OfferRecord::FlashSale, _) if offer.is_draw => "drawn-sale",
        (_, kind) => kind.into(),
    };
    language.say(&format!("offers-kind-{name}"))
}

/// Names the one time that matters most in the offer's state.
fn when(cx: &RequestContext, shop: &Shop, offer: &OfferSummary) -> Option<String> {
    let (language, now) = (cx.language, cx.engine().now());
    let start = offer.starts_at.map(|time| language.brief_time(time, shop, now));
    let (key, time) = match (offer.record, offer.state) {
        (OfferRecord::Distribution, _) => return start,
        (OfferRecord::Series, _) => ("offers-next", start?),
        (_, OfferState::Scheduled) => ("offers-opens", start?),
        (_, OfferState::Running | OfferState::Paused) => {
            ("offers-until", language.brief_end(offer.ends_at?, shop, now))
        }
        (_, OfferState::Ended) => return start,
        (_, OfferState::Draft) => return None,
    };
    Some(language.fill(key, &[("time", time.into())]))
}

fn badge(language: Language, offer: &OfferSummary) -> AnyView {
    let state = format!("offers-state-{}", <&str>::from(offer.state));
    let (tone, key) = match (offer.outcome, offer.state) {
        (Some(outcome), _) => {
            let tone = if outcome == Outcome::Failed { "bad" } else { "plain" };
            (tone, format!("distribution-{}", <&str>::from(outcome)))
        }
        _ if offer.is_sold_out() => ("warning", "phase-sold-out".to_owned()),
        (_, OfferState::Running) if offer.kind == OfferKind::Sending && offer.spec.is_some() => {
            ("info", "offers-ready".to_owned())
        }
        (_, OfferState::Running) => ("good", state),
        (_, OfferState::Scheduled) => ("info", state),
        (_, OfferState::Paused) => ("warning", state),
        (_, OfferState::Draft | OfferState::Ended) => ("plain", state),
    };
    parts::badge(tone, language.say(&key))
}
