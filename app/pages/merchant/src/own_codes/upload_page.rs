//! One upload's page, which shows its progress and then its results.

use dibs_domain::id::{OwnCodeUploadId, ShopId, TemplateId};
use dibs_engine::{
    Paged,
    coupons::own_codes::{self, Failure, KEPT_DAYS, OwnCodeUpload, State},
    shops::ManagerAuth,
};
use dibs_islands::{LiveProgress, Progress};
use dibs_web::{Language, ManagerSession, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::parts::{badge, purpose};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

type Path = PathParams<(ShopId, TemplateId, OwnCodeUploadId)>;

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, template, id)): Path,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let it = cx.own_code_upload(&auth, template, id).await?;
    page(&cx, &auth, &it, &place, None).await
}

pub(super) async fn cancel(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, template, id)): Path,
) -> PageResult {
    let it = cx.own_code_upload(&auth, template, id).await?;
    let Err(error) = own_codes::cancel(&cx.engine().coupons, &it).await else {
        return links::go(cx.uri.path());
    };
    let it = cx.own_code_upload(&auth, template, id).await?;
    page(&cx, &auth, &it, &PageQuery::default(), Some(&cx.problem(&error))).await
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    it: &OwnCodeUpload,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, is_running) = (cx.language, it.state == State::Running);
    let skipped = own_codes::failures(&cx.engine().coupons, it, place.page(100)?).await?;
    let frame = Frame::staff(cx, auth, Section::Offers, it.file_name.clone());
    Ok(frame.with_islands().refused(problem).reloading(is_running.then_some(3)).render(|| {
        let offer = links::template(it.shop, it.template);
        let heading = Heading::new(it.file_name.clone())
            .back(paths::own_codes(it.shop, it.template), language.say("own-codes"))
            .badge(badge(language, it))
            .lead(language.say(purpose(it.marks_used)))
            .action(
                view! { <a class="button" href=offer>{language.say("own-codes-to-offer")}</a> },
            );
        view! {
            {heading.view()}
            {Form { language, problem }.alert()}
            {if is_running { progress(cx, it) } else { results(language, it) }}
            {(!is_running && it.failed > 0).then(|| skipped_rows(cx, &skipped))}
        }
        .into_any()
    }))
}

fn progress(cx: &RequestContext, it: &OwnCodeUpload) -> AnyView {
    let stop = parts::confirmed(cx.language, "own-codes-stop", cx.uri.path().to_owned(), &[]);
    view! {
        <section class="card">
            <LiveProgress shop=it.shop.to_string() distribution=it.id.to_string() initial=Progress::of_own_codes(cx, it) />
        </section>
        <div class="actions">{stop}</div>
    }
    .into_any()
}

fn results(language: Language, it: &OwnCodeUpload) -> AnyView {
    let has_changed = it.added + it.marked + it.withdrawn > 0;
    let (tone, summary) = match (&it.unreadable, it.state) {
        (Some(why), _) => ("bad", language.unreadable_codes(why)),
        _ if !has_changed => ("info", language.say("own-codes-unchanged")),
        (_, State::Done) => ("good", language.say(&format!("{}-done", purpose(it.marks_used)))),
        _ => ("warning", language.say("own-codes-partly")),
    };
    let mut figures = vec![("count-rows", it.rows)];
    if it.marks_used {
        figures.extend([("own-codes-marked", it.marked), ("own-codes-withdrawn", it.withdrawn)]);
    } else {
        figures.push(("own-codes-added", it.added));
    }
    figures.push(("own-codes-skipped", it.failed));
    view! {
        <p class=format!("notice {tone}") role="status">{summary}</p>
        {(it.rows > 0).then(|| parts::figures(language, &figures))}
    }
    .into_any()
}

fn skipped_rows(cx: &RequestContext, skipped: &Paged<Failure>) -> AnyView {
    let (language, title) = (cx.language, "own-codes-skipped-rows");
    let line = |it: &Failure| {
        let code = view! { <span class="code own-code">{it.value.clone()}</span> };
        let reason = language.say(&format!("own-codes-fault-{}", <&str>::from(it.fault)));
        vec![it.row.into_any(), code.into_any(), reason.into_any()]
    };
    let lines = Vec::from_iter(skipped.items.iter().map(line));
    let headings = ["column-row", "column-code", "column-reason"];
    let table = (!lines.is_empty()).then(|| parts::table(language, title, &headings, lines));
    view! {
        <section>
            <h2>{language.say(title)}</h2>
            <p class="hint">{language.fill("own-codes-kept", &[("days", KEPT_DAYS.into())])}</p>
            {table}
            {parts::more(cx, skipped.next, &[])}
        </section>
    }
    .into_any()
}
