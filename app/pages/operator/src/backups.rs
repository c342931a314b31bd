//! The operator's page of backups: what runs each night, and the files that are kept.

use dibs_domain::place;
use dibs_engine::ops::nightly::{self, KeptBackup, Overview, ScheduleInput};
use dibs_web::{FormBody, Language, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    disks::size,
    nightly::{section, warnings},
    paths::BACKUPS,
    tabs::{self, Tab},
    time::ago,
};
use crate::{
    PageResult,
    kit::{
        form::{Form, checkbox},
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    /// Asks for a backup now, and leaves the schedule alone.
    now: Option<String>,
    backs_up: Option<String>,
    audits: Option<String>,
    keep: String,
    time: String,
}

pub(super) async fn run(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let (ops, caller) = (&cx.engine().ops, cx.account_id()?);
    if posted.now.is_some() {
        nightly::back_up_now(ops, caller).await?;
        return links::go(&format!("{BACKUPS}?done=backup-asked"));
    }
    let input = ScheduleInput {
        backs_up: posted.backs_up.is_some(),
        audits: posted.audits.is_some(),
        keep: &posted.keep,
        time: &posted.time,
    };
    match nightly::save(ops, caller, &input).await {
        Ok(()) => links::go(&format!("{BACKUPS}?done=saved")),
        Err(error) => page(&cx, Some((&input, &cx.problem(&error))), None).await,
    }
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(query): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, None, query.done.as_deref()).await
}

async fn page(
    cx: &RequestContext,
    refused: Option<(&ScheduleInput<'_>, &Problem)>,
    done: Option<&str>,
) -> PageResult {
    let (language, it) =
        (cx.language, nightly::overview(&cx.engine().ops, cx.account_id()?).await?);
    let (typed, problem) = refused.unzip();
    let frame = Frame::new(cx, language.say("backups")).await?;
    Ok(frame.wide().with_notice(done).refused(problem).render(|| {
        let warn = |text: String| view! { <p class="notice warning">{text}</p> };
        view! {
            {tabs::view(language, Tab::Backups)}
            <div class="heading">
                <h1>{language.say("backups")}</h1>
                <a class="button" href=BACKUPS>{language.say("ops-refresh")}</a>
            </div>
            {warnings(language, &it.summary).into_iter().map(warn).collect_view()}
            {section(cx, &it.summary)}
            {schedule_form(Form { language, problem }, &it, typed)}
            {kept(cx, &it)}
        }
        .into_any()
    }))
}

fn schedule_form(form: Form<'_>, it: &Overview, typed: Option<&ScheduleInput<'_>>) -> AnyView {
    let (language, plan, fixed) = (form.language, &it.summary.schedule, &it.options);
    let (keep, time) = (plan.keep.to_string(), plan.time.strftime("%H:%M").to_string());
    let stored =
        ScheduleInput { backs_up: plan.backs_up, audits: plan.audits, keep: &keep, time: &time };
    let shown = typed.unwrap_or(&stored);
    let tasks = vec![
        checkbox(
            "backs_up",
            language.say("nightly-do-backup"),
            shown.backs_up,
            fixed.backs_up.is_some(),
        ),
        checkbox("audits", language.say("nightly-do-audit"), shown.audits, fixed.audits.is_some()),
    ];
    let time = form.field("time", "nightly-time", shown.time).unit(zone_name(language, it));
    let keep = form.field("keep", "nightly-keep", shown.keep).keypad("numeric");
    let fields = [time.fixed(fixed.time.is_some()), keep.fixed(fixed.keep.is_some())];
    let variables = [
        fixed.backs_up.map(|_| "DIBS_NIGHTLY_BACKUP"),
        fixed.audits.map(|_| "DIBS_NIGHTLY_AUDIT"),
        fixed.time.map(|_| "DIBS_NIGHTLY_TIME"),
        fixed.keep.map(|_| "DIBS_BACKUPS_KEPT"),
    ];
    let variables = Vec::from_iter(variables.into_iter().flatten().map(str::to_owned));
    let note = (!variables.is_empty()).then(|| {
        let text = language.fill("nightly-fixed", &[("names", language.list(&variables).into())]);
        view! { <p class="notice info">{text}</p> }
    });
    view! {
        <section>
            <h2>{language.say("nightly")}</h2>
            <form class="card stack" method="post" action=BACKUPS>
                {form.alert()}
                {note}
                {form.group("nightly-tasks", tasks)}
                {fields.into_iter().map(|field| field.input()).collect_view()}
                <div class="actions">{form.submit("save")}</div>
            </form>
        </section>
    }
    .into_any()
}

fn zone_name(language: Language, it: &Overview) -> String {
    let id = it.zone.iana_name().unwrap_or("UTC");
    place::zone(id).map_or_else(|| id.to_owned(), |zone| language.zone_of_place(zone))
}

fn kept(cx: &RequestContext, it: &Overview) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let row = |one: &KeptBackup| {
        let cells = [one.name.clone(), ago(language, now, one.taken_at), size(one.bytes)];
        Vec::from(cells.map(|cell| cell.into_any()))
    };
    let list = match &it.kept {
        Ok(all) if all.is_empty() => parts::empty(language, "backups-kept-empty", None),
        Ok(all) => {
            let headings = ["backup-file", "backup-taken", "backup-size"];
            parts::table(language, "backups-kept", &headings, all.iter().map(row).collect())
        }
        Err(why) => {
            let text = language.fill("backups-unreadable", &[("why", why.as_str().into())]);
            view! { <p class="notice warning">{text}</p> }.into_any()
        }
    };
    let values = [
        ("path", it.options.folder.display().to_string().into()),
        ("variable", "DIBS_BACKUP_DIR".into()),
    ];
    let lead = language.fill("backups-kept-lead", &values);
    view! {
        <section><h2>{language.say("backups-kept")}</h2><p class="hint">{lead}</p>{list}</section>
    }
    .into_any()
}
