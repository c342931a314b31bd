//! The status page's sections on what went wrong: errors, drift and the last audit.

use std::cmp::Reverse;

use dibs_engine::{
    ErrorGroup,
    ops::{AuditResult, Drift, status::Status},
};
use dibs_web::RequestContext;
use jiff::SignedDuration;
use leptos::prelude::*;

use super::time::ago;
use crate::kit::parts;

const FRESH: SignedDuration = SignedDuration::from_hours(1);
const MAX_ERRORS: usize = 50;

/// Lists the errors of all nodes, each with its node's name.
fn troubles(it: &Status) -> impl Iterator<Item = (&String, &ErrorGroup)> {
    it.nodes.iter().flat_map(|heard| heard.node.troubles.iter().map(|one| (&heard.node.name, one)))
}

pub(super) fn has_fresh_errors(cx: &RequestContext, it: &Status) -> bool {
    troubles(it).any(|(_, trouble)| trouble.last_at + FRESH > cx.engine().now())
}

pub(super) fn errors(cx: &RequestContext, it: &Status) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let mut all = Vec::from_iter(troubles(it));
    all.sort_by_key(|(_, trouble)| Reverse(trouble.last_at));
    let row = |(node, trouble): (&String, &ErrorGroup)| {
        vec![
            trouble.message.clone().into_any(),
            trouble.count.into_any(),
            ago(language, now, trouble.last_at).into_any(),
            node.clone().into_any(),
            trouble.request.clone().into_any(),
        ]
    };
    let mailed = (!it.alert_addresses.is_empty())
        .then(|| language.fill("ops-mailed", &[("to", it.alert_addresses.join(", ").into())]));
    let headings = ["ops-error", "ops-times", "ops-last", "ops-node", "ops-request"];
    let cut = (all.len() > MAX_ERRORS)
        .then(|| parts::cut_off(language, "ops-latest-errors", MAX_ERRORS as u32));
    let table = section(
        cx,
        "ops-errors",
        mailed,
        &headings,
        all.into_iter().take(MAX_ERRORS).map(row).collect(),
    );
    view! { {table}{cut} }.into_any()
}

pub(super) fn drift(cx: &RequestContext, it: &Status) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let row = |drift: &Drift| {
        let name = language.say(&format!("ops-drift-{}", <&str>::from(drift.kind)));
        vec![
            name.into_any(),
            drift.repairs.into_any(),
            ago(language, now, drift.last_at).into_any(),
        ]
    };
    let (lead, headings) =
        (language.say("ops-drift-lead"), ["ops-name", "ops-repairs", "ops-last"]);
    section(cx, "ops-drift", Some(lead), &headings, it.drift.iter().map(row).collect())
}

fn section(
    cx: &RequestContext,
    name: &str,
    lead: Option<String>,
    headings: &[&str],
    rows: Vec<Vec<AnyView>>,
) -> AnyView {
    let list =
        parts::listing(cx, name, headings, dibs_engine::Paged { items: rows, next: None }, &[]);
    let lead = lead.map(|lead| view! { <p class="hint">{lead}</p> });
    view! { <section><h2>{cx.language.say(name)}</h2>{lead}{list}</section> }.into_any()
}

pub(super) fn audit(cx: &RequestContext, it: &Status) -> AnyView {
    let language = cx.language;
    let verdict = |AuditResult { finished_at, mismatches, .. }: &AuditResult| {
        let when = ago(language, cx.engine().now(), *finished_at);
        let key = if *mismatches == 0 { "ops-audit-clean" } else { "ops-audit-failed" };
        language.fill(key, &[("when", when.into()), ("count", (*mismatches).into())])
    };
    let named = it.last_audit.iter().flat_map(|audit| audit.named.clone());
    let cut = it.last_audit.as_ref().filter(|audit| audit.named.len() < audit.mismatches as usize);
    let cut =
        cut.map(|audit| parts::cut_off(language, "ops-first-mismatches", audit.named.len() as u32));
    let action = match it.is_auditing() {
        true => parts::badge("info", language.say("ops-audit-running")),
        false => view! { <form method="post"><button class="button">{language.say("ops-audit-run")}</button></form> }.into_any(),
    };
    view! {
        <section id="audit">
            <div class="heading"><h2>{language.say("ops-audit")}</h2>{action}</div>
            <div class="card">
                <p>{it.last_audit.as_ref().map_or_else(|| language.say("ops-audit-never"), verdict)}</p>
                <ul class="facts">{named.map(|mismatch| view! { <li>{mismatch}</li> }).collect_view()}</ul>
                {cut}
            </div>
        </section>
    }
    .into_any()
}
