//! The operator's list of dead jobs.

use dibs_engine::{DEAD_KEPT_DAYS, DeadJob, ops::dead_jobs};
use dibs_web::{FormBody, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    paths::JOBS,
    tabs::{self, Tab},
};
use crate::{
    PageResult,
    kit::{
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

/// Names the dead job to retry or to drop. If it names neither, every dead job is retried.
#[derive(Deserialize)]
pub(super) struct Posted {
    retry: Option<u64>,
    drop: Option<u64>,
}

pub(super) async fn run(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let (engine, caller) = (cx.engine(), cx.account_id()?);
    let done = match posted.drop {
        Some(id) => dead_jobs::discard(&engine.ops, caller, id).await.map(|()| "job-dropped")?,
        None => {
            dead_jobs::retry(&engine.ops, caller, posted.retry).await.map(|()| "job-retried")?
        }
    };
    links::go(&format!("{JOBS}?done={done}"))
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let language = cx.language;
    let dead = dead_jobs::list(&cx.engine().ops, cx.account_id()?, place.page(50)?).await?;
    let frame = Frame::new(&cx, language.say("dead-jobs")).await?;
    Ok(frame.wide().with_notice(place.done.as_deref()).render(|| {
        let row = |job: &DeadJob| {
            let buttons = view! {
                <form class="actions" method="post">
                    <button class="button" name="retry" value=job.id>{language.say("job-retry")}</button>
                    <button class="button danger" name="drop" value=job.id>{language.say("job-drop")}</button>
                </form>
            };
            let name = job.kind().and_then(|kind| language.try_say(&format!("job-{kind}")));
            let what = view! { <span title=job.payload.clone()>{name.unwrap_or(job.payload.clone())}</span> };
            vec![what.into_any(), job.tries.into_any(), job.last_error.clone().into_any(), buttons.into_any()]
        };
        let retry_all = || view! { <form method="post"><button class="button">{language.say("job-retry-all")}</button></form> };
        let headings = ["column-job", "column-tries", "column-error", "column-what"];
        let list = match dead.items.is_empty() {
            true => parts::empty(language, "dead-jobs-empty", None),
            false => parts::table(language, "dead-jobs", &headings, dead.items.iter().map(row).collect()),
        };
        view! {
            {tabs::view(language, Tab::Status)}
            <div class="heading"><h1>{language.say("dead-jobs")}</h1>{(!dead.items.is_empty()).then(retry_all)}</div>
            <p class="lead">{language.say("dead-jobs-lead")}</p>
            <p class="hint">{language.fill("dead-jobs-kept", &[("days", DEAD_KEPT_DAYS.into())])}</p>
            {list}
            {parts::more(&cx, dead.next, &[])}
        }
        .into_any()
    }))
}
