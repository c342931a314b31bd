//! One distribution's page, which changes with its state.

use dibs_domain::{
    id::{DistributionId, MailingId},
    refusal::Code,
};
use dibs_engine::{
    coupons::templates,
    distributions::{self, Distribution, Sending, State},
    reports::mailings,
    shops::ManagerAuth,
};
use dibs_islands::{LiveProgress, Progress};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::{form::Posted, preview::Preview, results, texting::TextCount};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    list_preview::{PreviewRows, Reading},
    offer_parts, paths,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<DistributionId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, &place, &Posted::default(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<DistributionId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    match perform(&cx, &auth, id, &posted).await {
        Ok(()) => links::go(cx.uri.path()),
        Err(error) => {
            page(&cx, &auth, id, &PageQuery::default(), &posted, Some(&cx.problem(&error))).await
        }
    }
}

async fn perform(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: DistributionId,
    posted: &Posted,
) -> dibs_engine::Result<()> {
    let engine = cx.engine();
    match posted.command.as_str() {
        command @ ("choose" | "skip-hidden" | "include-hidden") => {
            let it = distributions::get(&engine.distributions, auth, id).await?;
            let reading = Reading { choice: &it.choice, survey: &it.survey };
            let choice = reading.chosen(command, &posted.sheet, &posted.column)?;
            distributions::choose(&engine.distributions, auth, id, choice).await
        }
        "send" => {
            let sending = Sending {
                send_at: Some(posted.send_at.clone()),
                notify: posted.notify.is_some(),
                text: posted.text.is_some(),
                version: posted.version.clone(),
            };
            distributions::send(&engine.distributions, auth, id, &sending, None).await
        }
        "cancel" => distributions::cancel(&engine.distributions, auth, id, None).await,
        "erase" => distributions::erase(&engine.distributions, auth, id).await,
        "stop-mail" => distributions::stop_mail(&engine.distributions, auth, id).await,
        "revoke" => distributions::revoke(&engine.distributions, auth, id, None).await,
        _ => Err(Code::Invalid.into()),
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: DistributionId,
    place: &PageQuery,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (engine, language, shop) = (cx.engine(), cx.language, auth.shop());
    let it = distributions::get(&engine.distributions, auth, id).await?;
    let stocked = templates::get(&engine.coupons, auth, it.template).await?;
    let is_previewed = it.state == State::Draft && it.is_read;
    let rows = if is_previewed { Some(PreviewRows::load(cx, &it, place).await?) } else { None };
    let failures = distributions::failures(&engine.distributions, &it, place.page(25)?).await?;
    let is_moving = (!is_previewed && !it.is_finished()) || it.is_being_recalled();
    let is_waiting = it.is_read && it.status(engine.now()) == "scheduled";
    let send_time = it.send_at.unwrap_or_default().max(engine.now());
    let is_too_late = (is_previewed || is_waiting) && !stocked.template.can_be_sent(send_time);
    let mailing = mailings::get(&engine.reports, auth, MailingId(id.0)).await?;
    let texts =
        if is_previewed { TextCount::of(cx, shop, &it).await? } else { TextCount::default() };
    let form = Form { language, problem };

    let frame =
        Frame::staff(cx, auth, Section::Offers, title(cx, &it)).with_islands().refused(problem);
    Ok(frame.reloading(is_moving.then_some(if is_waiting { 30 } else { 3 })).render(|| {
        let cancel = match it.state {
            State::Draft => Some("discard"),
            State::Sending => Some("stop-sending"),
            _ => None,
        };
        let cancel = cancel.map(|name| parts::confirmed(language, name, paths::distribution(&it), &[("command", "cancel")]));
        let recall = (it.issued > 0).then(|| parts::confirmed(language, "recall", paths::distribution(&it), &[("command", "revoke")]));
        let is_erasable = it.is_finished() && it.rows > 0 && !it.is_erased && !it.makes_codes();
        let erase = if it.member_list.is_some() { "erase-workbooks" } else { "erase-list" };
        let erase = is_erasable.then(|| parts::confirmed(language, erase, paths::distribution(&it), &[("command", "erase")]));
        let mut heading = offer_parts::heading(language, shop.id, title(cx, &it), badge(cx, &it));
        if it.is_finished() && it.issued > 0 && !it.is_erased {
            let workbook = format!("{}/issued.xlsx", paths::distribution(&it));
            heading = heading.main_action(workbook, Icon::Download, language.say("download-issued"));
        }
        let progress = || {
            let at = it.send_at.filter(|_| is_waiting && !is_too_late);
            view! {
                <section class="card">
                    {at.map(|at| view! { <h2>{language.fill("sends-at", &[("time", language.time(at, shop).into())])}</h2> })}
                    <LiveProgress shop=shop.id.to_string() distribution=id.to_string() initial=Progress::of(cx, &it) />
                </section>
            }
        };
        let preview = Preview { cx, form, shop, it: &it, stocked: &stocked, posted, texts };
        view! {
            {heading.view()}
            <p class="lead">{language.say("offers-of-coupon")}" "<a href=links::template(shop.id, it.template)>{stocked.template.spec.name.clone()}</a></p>
            {form.alert()}
            {it.unreadable.as_ref().map(|why| view! { <p class="notice bad" role="alert">{language.unreadable(why)}</p> })}
            {is_too_late.then(|| view! { <p class="notice bad">{language.say("list-too-late")}</p> })}
            {it.is_recalled.then(|| results::recalled(cx, &it))}
            {is_moving.then(progress)}
            {rows.as_ref().map(|rows| preview.view(rows))}
            {(it.is_finished() && it.rows > 0).then(|| results::view(cx, &it, failures))}
            {results::mail(cx, auth, &it, &mailing)}
            // Stopping a list may be urgent, so these are not folded away.
            <div class="actions">{cancel}{recall}{erase}</div>
        }
        .into_any()
    }))
}

fn title(cx: &RequestContext, it: &Distribution) -> String {
    match it.makes_codes() {
        true => cx.language.fill("codes-title", &[("count", cx.language.count(it.rows).into())]),
        false => it.file_name.clone(),
    }
}

fn badge(cx: &RequestContext, it: &Distribution) -> AnyView {
    let status = if it.is_recalled { "recalled" } else { it.status(cx.engine().now()) };
    let tone = match status {
        "done" => "good",
        "failed" => "bad",
        "scheduled" | "running" => "info",
        _ => "plain",
    };
    parts::badge(tone, cx.language.say(&format!("distribution-{status}")))
}
