//! The results of a finished distribution.

use dibs_engine::{
    Paged,
    distributions::{self, Distribution, RowFailure},
    reports::mailings::Mailing,
    shops::ManagerAuth,
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::{kit::parts, mailings, paths};

pub fn view(cx: &RequestContext, it: &Distribution, failures: Paged<RowFailure>) -> AnyView {
    let language = cx.language;
    let download = |name: &str, count: u32| {
        let href = format!("{}/{name}.xlsx", paths::distribution(it));
        (count > 0 && !it.is_erased).then(|| view! { <a class="button" href=href>{language.say(&format!("download-{name}"))}</a> })
    };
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
                <h2>{language.say("failures")}</h2>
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
    view! {
        {parts::figures(language, &counts)}
        {(cx.site.is_loopback() && it.issued > 0).then(note)}
        {remarks.into_iter().flatten().map(|text| view! { <p class="hint">{text}</p> }).collect_view()}
        <div class="actions">{download("issued", it.issued)}{(!it.makes_codes()).then(|| download("failures", it.failed))}</div>
        <p class="hint">{language.say(hint)}</p>
        {(!it.makes_codes()).then(|| view! { <p class="hint">{language.fill(if it.is_erased { "list-erased" } else { "list-kept" }, &[("days", distributions::KEPT_DAYS.into())])}</p> })}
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

/// Renders the form that revokes the coupons of a distribution that was sent by mistake.
pub fn recall(cx: &RequestContext, it: &Distribution) -> AnyView {
    let language = cx.language;
    let key = if it.is_being_recalled() { "recall-running" } else { "recall-done" };
    let progress = || {
        view! { <p class="notice info" role="status">{language.fill(key, &[("count", language.count(it.revoked).into())])}</p> }
    };
    view! {
        {it.is_recalled.then(progress)}
        <details class="card">
            <summary>{language.say("recall")}</summary>
            <form class="stack" method="post">
                <p>{language.say("recall-warning")}</p>
                <p><button class="button danger" name="command" value="revoke">{language.say("recall-confirm")}</button></p>
            </form>
        </details>
    }
    .into_any()
}
