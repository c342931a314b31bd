//! One distribution's page, which changes with its state.

use dibs_domain::{
    id::DistributionId,
    refusal::{At, Code},
    text,
};
use dibs_engine::{
    ManagerAuth,
    flows::{
        distributions::{self, Sending, State},
        publishing,
    },
};
use dibs_islands::{LiveProgress, Progress};
use dibs_lists::Choice;
use dibs_web::{Fields, Item, Params, Problem, Staff, Visit, position};
use leptos::prelude::*;
use serde::Deserialize;

use super::{preview::Preview, results};
use crate::{
    Outcome,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, Place},
    },
    merchant::shop_header,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    sheet: String,
    column: String,
    pub send_at: String,
    pub notify: Option<String>,
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<DistributionId>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &auth, id, &place, &Posted::default(), None).await
}

pub(super) async fn run(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<DistributionId>,
    Fields(posted): Fields<Posted>,
) -> Outcome {
    match perform(&visit, &auth, id, &posted).await {
        Ok(()) => links::go(visit.uri.path()),
        Err(error) => {
            page(&visit, &auth, id, &Place::default(), &posted, Some(&visit.problem(&error))).await
        }
    }
}

async fn perform(
    visit: &Visit,
    auth: &ManagerAuth,
    id: DistributionId,
    posted: &Posted,
) -> dibs_engine::Result<()> {
    let engine = visit.engine();
    match posted.command.as_str() {
        "choose" => {
            let shown = distributions::get(engine, auth, id).await?.survey.sheet;
            let sheet = position(text::filled(&posted.sheet)).at("sheet")?;
            let column = position(text::filled(&posted.column)).at("column")?;
            // A column that was picked from the sheet on display does not apply to another sheet.
            let column = column.filter(|_| sheet.is_none_or(|sheet| sheet == shown));
            distributions::choose(engine, auth, id, Choice { sheet, column }).await
        }
        "send" => {
            let sending =
                Sending { send_at: Some(posted.send_at.clone()), notify: posted.notify.is_some() };
            distributions::send(engine, auth, id, &sending, None).await
        }
        "cancel" => distributions::cancel(engine, auth, id, None).await,
        "revoke" => distributions::revoke(engine, auth, id, None).await,
        _ => Err(Code::Invalid.into()),
    }
}

async fn page(
    visit: &Visit,
    auth: &ManagerAuth,
    id: DistributionId,
    place: &Place,
    posted: &Posted,
    problem: Option<&Problem>,
) -> Outcome {
    let (engine, language, shop) = (visit.engine(), visit.language, auth.shop());
    let it = distributions::get(engine, auth, id).await?;
    let stocked = publishing::get(engine, auth, it.template).await?;
    let is_previewed = it.state == State::Draft && it.is_read;
    let rows =
        if is_previewed { distributions::first_rows(engine, &it).await? } else { Vec::new() };
    let failures = distributions::failures(engine, &it, place.page(25)?).await?;
    let is_moving = (!is_previewed && !it.is_finished()) || it.is_being_recalled();
    let is_waiting = it.is_read && it.status(engine.now()) == "scheduled";
    let form = Form { language, problem };

    let frame =
        Frame::new(visit, super::title(visit, &it)).await?.wide().with_islands().refused(problem);
    Ok(frame.reloading(is_moving.then_some(if is_waiting { 30 } else { 3 })).render(|| {
        let cancel = || {
            let label = language.say(if it.state == State::Draft { "discard" } else { "stop-sending" });
            view! { <form method="post"><button class="button danger" name="command" value="cancel">{label}</button></form> }
        };
        let progress = || {
            let at = it.send_at.filter(|_| is_waiting);
            view! {
                <section class="card">
                    {at.map(|at| view! { <h2>{language.fill("sends-at", &[("time", language.time(at, shop).into())])}</h2> })}
                    <LiveProgress shop=shop.id.to_string() distribution=id.to_string() initial=Progress::of(visit, &it) />
                </section>
            }
        };
        let preview = Preview { visit, form, shop, it: &it, stocked: &stocked, posted };
        view! {
            {shop_header(language, auth, "distributions")}
            <div class="heading">
                <div>
                    <h1>{super::title(visit, &it)} " " {super::badge(visit, &it)}</h1>
                    <a href=links::template(shop.id, it.template)>{stocked.template.spec.name.clone()}</a>
                </div>
                {matches!(it.state, State::Draft | State::Sending).then(cancel)}
            </div>
            {form.alert()}
            {it.unreadable.as_ref().map(|why| view! { <p class="notice bad" role="alert">{language.unreadable(why)}</p> })}
            {is_moving.then(progress)}
            {is_previewed.then(|| preview.view(&rows))}
            {(it.is_finished() && it.rows > 0).then(|| results::view(visit, &it, failures))}
            {(it.issued > 0).then(|| results::recall(visit, &it))}
        }
        .into_any()
    }))
}
