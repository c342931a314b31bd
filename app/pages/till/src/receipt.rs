//! The till's receipt for a redemption, from which it can be undone.

use dibs_domain::{
    id::RedemptionId,
    redemption::{Status, UNDO_WINDOW},
    refusal::{Code, Reason},
};
use dibs_engine::{
    Error,
    checkout::till::{self, Receipt},
};
use dibs_web::{FormBody, Item, QueryParams};
use leptos::prelude::*;

use crate::{
    PageResult, charge,
    form::{Entered, post_fields, verdict},
    kit::{form::Form, parts},
    scanning,
    station::Station,
};

pub async fn show(
    mut station: Station,
    Item(id): Item<RedemptionId>,
    QueryParams(entered): QueryParams<Entered>,
) -> PageResult {
    // A receipt books nothing, so it opens at any branch.
    _ = station.enter(&entered.branch);
    let too_late = || Code::Conflict.because(Reason::TooLateToUndo).into();
    page(&station, id, (entered.refused == "conflict").then(too_late)).await
}

pub async fn undo(
    mut station: Station,
    Item(id): Item<RedemptionId>,
    FormBody(entered): FormBody<Entered>,
) -> PageResult {
    _ = station.enter(&entered.branch);
    match till::undo(&station.cx.engine().checkout, &station.auth, id).await {
        Ok(()) => Ok(station.go(&format!("/{id}"), &[])),
        Err(error) if entered.redirects && error.code() == Some(Code::Conflict) => {
            Ok(station.go(&format!("/{id}"), &[("refused", "conflict")]))
        }
        Err(error) => page(&station, id, Some(error)).await,
    }
}

async fn page(station: &Station, id: RedemptionId, error: Option<Error>) -> PageResult {
    let Station { cx, auth, .. } = station;
    let (language, receipt) = (cx.language, till::receipt(&cx.engine().checkout, auth, id).await?);
    let (it, spec) = (&receipt.redemption, receipt.template.as_ref().map(|it| &it.spec));
    let problem = error.map(|error| cx.problem(&error));
    let stands = it.state == Status::Confirmed && !it.kept().is_empty();
    let (tone, outcome) = match it.state {
        _ if stands => ("good", "till-redeemed"),
        Status::Undone => ("info", "till-undone"),
        _ => ("info", "till-not-standing"),
    };
    Ok(station.render(problem.as_ref(), || {
        let charge = || charge::of_coupon(language, auth.shop(), &it.price, spec);
        view! {
            {Form { language, problem: problem.as_ref() }.alert()}
            {verdict(language, tone, outcome)}
            <section class="card stack">
                {(stands && auth.works_at(it.branch)).then(charge)}
                {used(station, &receipt)}
            </section>
            {scanning::next_code(station)}
        }
        .into_any()
    }))
}

/// Renders when, where and by whom a coupon was redeemed, with an undo button while that is
/// possible.
pub fn used(station: &Station, Receipt { redemption: it, cashier, template }: &Receipt) -> AnyView {
    let (language, shop) = (station.cx.language, station.auth.shop());
    let facts = [
        ("column-when", it.confirmed_at.map(|time| language.time(time, shop))),
        ("column-where", Some(language.whereabouts(it, shop))),
        ("column-by", cashier.clone()),
        ("orders-offer", template.as_ref().map(|template| template.spec.name.clone())),
    ];
    let may_undo = it.can_be_undone(station.cx.engine().now()) && station.auth.works_at(it.branch);
    let undo = || {
        view! {
            <form class="actions" method="post" action=format!("{}/{}", station.path(), it.id)>
                {post_fields(station)}
                <button class="button danger">{language.say("till-undo")}</button>
                <span class="hint">{language.fill("till-undo-hint", &[("minutes", UNDO_WINDOW.as_mins().into())])}</span>
            </form>
        }
    };
    view! { {may_undo.then(undo)}{parts::pairs(language, facts.into())} }.into_any()
}
