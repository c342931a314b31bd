//! One upload's page, which is its preview, its progress and then its results.

use dibs_domain::{
    id::{MemberListId, MemberUploadId, ShopId},
    refusal::Code,
};
use dibs_engine::shops::{
    ManagerAuth,
    members::{
        self, MemberList,
        uploads::{self, MemberUpload, State},
    },
};
use dibs_islands::{LiveProgress, Progress};
use dibs_web::{FormBody, ManagerSession, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::outcome;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    list_preview::{PreviewRows, Reading},
};

type Path = PathParams<(ShopId, MemberListId, MemberUploadId)>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    sheet: String,
    column: String,
    version: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, list, id)): Path,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, list, id, &place, None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, list, id)): Path,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (shops, it) = (&cx.engine().shops, cx.member_upload(&auth, list, id).await?);
    let outcome = match posted.command.as_str() {
        command @ ("choose" | "skip-hidden" | "include-hidden") => {
            match reading(&it).chosen(command, &posted.sheet, &posted.column) {
                Ok(choice) => uploads::choose(shops, &it, choice).await,
                Err(error) => Err(error),
            }
        }
        "confirm" => uploads::confirm(shops, &auth, &it, posted.version.as_deref()).await,
        "cancel" => uploads::cancel(shops, &it).await,
        _ => Err(Code::Invalid.into()),
    };
    match outcome {
        Ok(()) => links::go(cx.uri.path()),
        Err(error) => {
            page(&cx, &auth, list, id, &PageQuery::default(), Some(&cx.problem(&error))).await
        }
    }
}

fn reading(it: &MemberUpload) -> Reading<'_> {
    Reading { choice: &it.choice, survey: &it.survey }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    list: MemberListId,
    id: MemberUploadId,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, it) = (cx.language, cx.member_upload(auth, list, id).await?);
    let list = members::get(&cx.engine().shops, auth, list).await?;
    let rows = PreviewRows::of_members(cx, &it, place).await?;
    let is_previewed = it.state == State::Draft && it.is_read;
    let (is_moving, form) = (!is_previewed && !it.is_finished(), Form { language, problem });
    let frame = Frame::staff(cx, auth, Section::Customers, it.file_name.clone());
    Ok(frame.with_islands().refused(problem).reloading(is_moving.then_some(3)).render(|| {
        let heading = super::parts::heading(&list, it.file_name.clone());
        let progress = || {
            view! {
                <section class="card">
                    <LiveProgress shop=it.shop.to_string() distribution=id.to_string() initial=Progress::of_upload(cx, &it) />
                </section>
            }
        };
        let cancel = if it.state == State::Draft { "members-discard" } else { "members-stop" };
        let cancel = (!it.is_finished()).then(|| {
            parts::confirmed(language, cancel, cx.uri.path().to_owned(), &[("command", "cancel")])
        });
        view! {
            {heading.badge(super::parts::badge(language, &it)).view()}
            {form.alert()}
            {it.unreadable.as_ref().map(|why| view! { <p class="notice bad" role="alert">{language.unreadable_members(why)}</p> })}
            {is_moving.then(progress)}
            {is_previewed.then(|| preview(form, &list, &it, &rows))}
            {it.is_finished().then(|| outcome::results(language, &it))}
            {(!is_moving).then(|| rows.problems(cx))}
            <div class="actions">{cancel}</div>
        }
        .into_any()
    }))
}

fn preview(form: Form, list: &MemberList, it: &MemberUpload, rows: &PreviewRows) -> AnyView {
    let (language, reading, hidden) = (form.language, reading(it), it.survey.hidden_rows);
    let note = match it.choice.skip_hidden || hidden == 0 {
        true => language.hidden_rows(hidden, true),
        false => {
            Some(language.fill("members-hidden-rows", &[("rows", language.count(hidden).into())]))
        }
    };
    let (hidden_rows, chooser) = (reading.hidden_rows(form, note), reading.chooser(form));
    if it.unreadable.is_some() {
        return view! { {hidden_rows} {chooser} }.into_any();
    }
    let figures =
        [("count-rows", it.rows), ("count-people", it.people()), ("count-problems", it.failed())];
    view! {
        <div class="split">
            <div class="stack">
                {parts::figures(language, &figures)}
                {hidden_rows}
                {rows.first(language)}
                {chooser}
            </div>
            {outcome::confirmation(form, list, it)}
        </div>
    }
    .into_any()
}
