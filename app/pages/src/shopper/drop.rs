//! One drop's page, and the grab of a browser that has no wasm running.

use axum::response::Response;
use dibs_domain::{id::TemplateId, refusal::Code};
use dibs_engine::flows::{
    claims,
    drops::{self, DropView},
    wallet,
};
use dibs_islands::{
    CouponFace, Face,
    grab::{Grab, Live, Start, Window, Won, Words},
};
use dibs_web::{Fields, Language, Problem, Route, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{layout::Frame, links, parts},
};

const WINS_SHOWN: u32 = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    ticket: String,
}

pub(super) async fn show(visit: Visit, Route(id): Route<TemplateId>) -> Outcome {
    page(&visit, id, None, None).await
}

pub(super) async fn grab(
    visit: Visit,
    Route(id): Route<TemplateId>,
    Fields(posted): Fields<Posted>,
) -> Outcome {
    let claim = async {
        claims::claim(visit.engine(), visit.account_id().await?, id, &posted.ticket).await
    };
    match claim.await {
        Ok(_) => links::go(visit.uri.path()),
        Err(error) => {
            // If the outcome is unknown, the next press must ask about this same ticket.
            let unsure = matches!(error.code(), Some(Code::Busy) | None).then_some(posted.ticket);
            let problem = visit.problem(&error);
            match (page(&visit, id, Some(&problem), unsure.clone()).await, unsure) {
                (Err(_), Some(ticket)) => Ok(ask_again(&visit, &problem, ticket)),
                (outcome, _) => outcome,
            }
        }
    }
}

/// For when MySQL is too far gone to show the drop. The ticket must still not be lost.
fn ask_again(visit: &Visit, problem: &Problem, ticket: String) -> Response {
    let (language, title) = (visit.language, visit.language.say("trouble"));
    Frame::bare(&visit.site, language, visit.uri.path(), title.clone())
        .refused(Some(problem))
        .render(|| {
            view! {
                <form class="empty" method="post">
                    <h1>{title}</h1>
                    <p>{language.say("grab-unsure")}</p>
                    <input type="hidden" name="ticket" value=ticket />
                    <button class="button primary big">{language.say("grab")}</button>
                </form>
            }
            .into_any()
        })
}

async fn page(
    visit: &Visit,
    id: TemplateId,
    problem: Option<&Problem>,
    unsure: Option<String>,
) -> Outcome {
    let (engine, language) = (visit.engine(), visit.language);
    let drop = drops::get(engine, id).await?;
    let DropView { template, shop, .. } = &drop;
    let mut start = Start {
        drop: id.to_string(),
        per_person: template.spec.per_person,
        live: Live::of(visit, &drop),
        sign_in_path: Some(links::sign_in(visit.uri.path())),
        is_unsure: unsure.is_some(),
        ticket: unsure,
        wins: Vec::new(),
        notice: problem.map(|problem| problem.detail.clone()),
    };
    let mut reload_seconds = None;
    if let Some(account) = visit.maybe_account_id().await? {
        start.sign_in_path = None;
        start.wins =
            wallet::wins(engine, account, id, WINS_SHOWN).await?.iter().map(Won::from).collect();
        if start.ticket.is_none() {
            start.ticket = claims::ticket(engine, account, id).await.ok();
        }
        if let Window::OpensAtMs(opening_ms) = start.live.window {
            reload_seconds = Some((opening_ms - engine.now().as_millisecond()) / 1_000 + 1);
        }
    }

    let frame = Frame::new(visit, format!("{} · {}", template.spec.name, shop.name)).await?;
    Ok(frame.public().with_islands().reloading(reload_seconds).refused(problem).render(|| {
        view! {
            <h1 class="unseen">{template.spec.name.clone()}</h1>
            <div class="coupon hero">
                <CouponFace face=Face::of_template(language, &template.spec, shop) />
                <div class="stub"><Grab start words=words(language) /></div>
            </div>
            {facts(language, &drop)}
            {parts::terms(language, &template.spec.value.terms)}
        }
        .into_any()
    }))
}

fn facts(language: Language, DropView { template, shop, .. }: &DropView) -> AnyView {
    let spec = &template.spec;
    let facts = [
        Some(language.fill("per-person", &[("count", spec.per_person.into())])),
        spec.opens_at
            .map(|time| language.fill("opens-at", &[("time", language.time(time, shop).into())])),
        spec.closes_at
            .map(|time| language.fill("closes-at", &[("time", language.end(time, shop).into())])),
        (spec.opens_at.or(spec.ends_at()).or(spec.validity.from)).map(|_| language.zone_note(shop)),
    ];
    let facts = facts.into_iter().flatten().map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts">{facts.collect_view()}</ul> }.into_any()
}

fn words(language: Language) -> Words {
    Words {
        grab: language.say("grab"),
        grab_another: language.say("grab-another"),
        working: language.say("grab-working"),
        retrying: language.say("grab-retrying"),
        unsure: language.say("grab-unsure"),
        sign_in: language.say("grab-sign-in"),
        won: language.say("grab-won"),
        show: language.say("grab-show"),
        opens_in: language.say("grab-opens-in"),
        days: language.say("grab-days"),
        upcoming: language.say("grab-upcoming"),
        open: language.say("grab-open"),
        paused: language.say("code-paused"),
        closed: language.say("code-closed"),
        sold_out: language.say("code-sold_out"),
        at_limit: language.say("code-limit_reached"),
    }
}
