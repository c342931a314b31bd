//! The till's receipt for a redemption, from which it can be undone.

use dibs_domain::{
    discount::Discount,
    id::RedemptionId,
    pricing::Price,
    redemption::{Status, UNDO_WINDOW},
    shop::Shop,
};
use dibs_engine::{
    checkout::till::{self, Receipt},
    shops::StaffAuth,
};
use dibs_web::{Item, Language, Problem, RequestContext, StaffSession};
use leptos::prelude::*;

use super::{
    form::{Posted, scan_form},
    layout, paths,
};
use crate::{
    PageResult,
    kit::{form::Form, links, parts},
};

pub(super) async fn show(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    Item(id): Item<RedemptionId>,
) -> PageResult {
    page(&cx, &auth, id, None).await
}

pub(super) async fn undo(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    Item(id): Item<RedemptionId>,
) -> PageResult {
    match till::undo(&cx.engine().checkout, &auth, id).await {
        Ok(()) => links::go(cx.uri.path()),
        Err(error) => page(&cx, &auth, id, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &StaffAuth,
    id: RedemptionId,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, receipt) = (cx.language, till::receipt(&cx.engine().checkout, auth, id).await?);
    let (it, spec) =
        (&receipt.redemption, receipt.template.as_ref().map(|template| &template.spec));
    let is_free_item = spec.is_some_and(|spec| spec.value.discount == Discount::FreeItem);
    let next = Posted {
        branch: it.branch.map(|id| id.to_string()).unwrap_or_default(),
        ..Posted::default()
    };
    let (tone, verdict) = if it.state == Status::Undone {
        ("info", "till-undone")
    } else {
        ("good", "till-redeemed")
    };
    Ok(layout::frame(cx, auth).refused(problem).render(|| {
        view! {
            {layout::header(cx, auth)}
            {Form { language, problem }.alert()}
            <p class=format!("notice {tone}") role="status">{language.say(verdict)}</p>
            <section class="card stack">
                <h2>{spec.map(|spec| spec.name.clone())}</h2>
                {(it.state == Status::Confirmed).then(|| charge(language, auth.shop(), &it.price, is_free_item))}
                {used(cx, auth, &receipt)}
            </section>
            {scan_form(Form { language, problem: None }, auth, &next)}
        }
        .into_any()
    }))
}

pub(super) fn charge(
    language: Language,
    shop: &Shop,
    price: &Price,
    is_free_item: bool,
) -> AnyView {
    if is_free_item {
        return view! { <p class="charge"><strong>{language.say("worth-free")}</strong><span>{language.say("till-hand-over")}</span></p> }.into_any();
    }
    let sums = [
        ("bill", shop.currency.exact(price.subtotal()).into()),
        ("discount", shop.currency.exact(price.discount()).into()),
    ];
    view! {
        <p class="charge">
            <span>{language.say("till-charge")}</span>
            <strong>{shop.currency.exact(price.total())}</strong>
            <span>{language.fill("till-sums", &sums)}</span>
        </p>
    }
    .into_any()
}

/// Renders when, where and by whom a coupon was redeemed, with an undo button while that is
/// possible.
pub(super) fn used(
    cx: &RequestContext,
    auth: &StaffAuth,
    Receipt { redemption: it, cashier, .. }: &Receipt,
) -> AnyView {
    let (language, shop) = (cx.language, auth.shop());
    let facts = [
        ("column-when", it.confirmed_at.map(|time| language.time(time, shop))),
        ("column-where", Some(language.whereabouts(it, shop))),
        ("column-by", cashier.clone()),
    ];
    let may_undo = it.can_be_undone(cx.engine().now())
        && auth.branch().is_none_or(|own| it.branch == Some(own));
    let undo = || {
        view! {
            <form class="actions" method="post" action=format!("{}/{}", paths::till(auth), it.id)>
                <button class="button danger">{language.say("till-undo")}</button>
                <span class="hint">{language.fill("till-undo-hint", &[("minutes", UNDO_WINDOW.as_mins().into())])}</span>
            </form>
        }
    };
    view! { {parts::pairs(language, facts.into())} {may_undo.then(undo)} }.into_any()
}
