//! The results of a finished distribution.

use dibs_engine::{
    Paged,
    distributions::{self, Distribution, RowFailure},
    reports::mailings::Mailing,
    shops::ManagerAuth,
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::{kit::parts, mailings, offer_parts, paths};

pub fn view(cx: &RequestContext, it: &Distribution, failures: Paged<RowFailure>) -> AnyView {
    let language = cx.language;
    let has_workbook = it.failed > 0 && !it.is_erased && !it.makes_codes();
    let workbook = format!("{}/failures.xlsx", paths::distribution(it));
    let download = has_workbook.then(|| offer_parts::link(language, "download-failures", workbook));
    let note = || view! { <p class="notice info small">{language.say("loopback-links")}</p> };
    let remarks = [
        language.hidden_rows(it.survey.hidden_rows, true).filter(|_| it.choice.skip_hidden),
        language.opted_out(it.survey.opted_out).filter(|_| it.issued > 0),
    ];
    let row = |RowFailure { row, value, code }| {
        vec![row.into_any(), value.into_any(), language.say(&format!("failure-{code}")).into_any()]
    };
    let rows = failures.items.into_iter().map(row).collect();
    let table = || {
        view! {
            <section>
                <div class="heading"><h2>{language.say("failures")}</h2>{download}</div>
                {parts::table(language, "failures", &["column-row", "column-cells", "column-reason"], rows)}
                {parts::more(cx, failures.next, &[])}
            </section>
        }
    };
    let mut counts =
        vec![("count-rows", it.rows), ("count-issued", it.standing()), ("count-failed", it.failed)];
    counts.extend(it.is_recalled.then_some(("status-revoked", it.revoked)));
    let hint = match (it.is_recalled, it.makes_codes()) {
        (true, _) => "download-recalled-hint",
        (false, true) => "download-codes-hint",
        (false, false) => "download-hint",
    };
    let retention = match (it.is_erased, it.member_list.is_some()) {
        (false, false) => "list-kept",
        (true, false) => "list-erased",
        (false, true) => "list-kept-members",
        (true, true) => "list-erased-members",
    };
    view! {
        {parts::figures(language, &counts)}
        {(cx.site.is_loopback() && it.issued > 0).then(note)}
        {remarks.into_iter().flatten().map(|text| view! { <p class="hint">{text}</p> }).collect_view()}
        <p class="hint">{language.say(hint)}</p>
        {(!it.makes_codes()).then(|| view! { <p class="hint">{language.fill(retention, &[("days", distributions::KEPT_DAYS.into())])}</p> })}
        {(it.failed > 0).then(table)}
    }
    .into_any()
}

/// Renders what became of the list's mail, with the button that stops the rest.
pub fn mail(
    cx: &RequestContext,
    auth: &ManagerAuth,
    it: &Distribution,
    mailing: &Mailing,
) -> AnyView {
    let stop = || {
        parts::confirmed(
            cx.language,
            "mailing-stop",
            paths::distribution(it),
            &[("command", "stop-mail")],
        )
    };
    let is_waiting = mailing.counts.is_some_and(|counts| counts.waiting > 0);
    mailings::card(cx, auth, mailing, is_waiting.then(stop).into_any())
}

/// Says how far the revoking of a distribution's coupons has got.
pub fn recalled(cx: &RequestContext, it: &Distribution) -> AnyView {
    let key = if it.is_being_recalled() { "recall-running" } else { "recall-done" };
    let text = cx.language.fill(key, &[("count", cx.language.count(it.revoked).into())]);
    view! { <p class="notice info" role="status">{text}</p> }.into_any()
}
