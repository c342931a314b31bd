//! Shows how the nightly backup and audit stand, on the status page and on the page of backups.

use dibs_engine::ops::nightly::{LastBackup, Summary};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use super::{disks::size, paths::BACKUPS, time::ago};
use crate::kit::parts;

pub fn warnings(language: Language, it: &Summary) -> Vec<String> {
    let failed = |why: &str| language.fill("backup-failed", &[("why", why.into())]);
    let overdue =
        [("backup-overdue", it.is_backup_overdue), ("audit-overdue", it.is_audit_overdue)];
    let overdue = overdue.into_iter().filter(|(_, applies)| *applies);
    let failure = it.backup_failure.as_deref().map(failed);
    failure.into_iter().chain(overdue.map(|(key, _)| language.say(key))).collect()
}

/// Renders the last backup and what is switched on, with the button that takes one now.
pub fn section(cx: &RequestContext, it: &Summary) -> AnyView {
    let language = cx.language;
    let describe = |last: &LastBackup| {
        let when = ago(language, cx.engine().now(), last.finished_at);
        language.fill("backup-last", &[("when", when.into()), ("size", size(last.bytes).into())])
    };
    let last = it.last_backup.as_ref();
    let verdict = last.map_or_else(|| language.say("backup-never"), describe);
    let switch = |is_on: bool| Some(language.say(if is_on { "nightly-on" } else { "nightly-off" }));
    let facts = vec![
        ("backup-file", last.map(|last| last.path.clone())),
        ("ops-node", last.map(|last| last.node.clone()).filter(|node| !node.is_empty())),
        ("nightly-backup", switch(it.schedule.backs_up)),
        ("nightly-audit", switch(it.schedule.audits)),
    ];
    let action = match it.is_backing_up {
        true => parts::badge("info", language.say("backup-running")),
        false => view! {
            <form method="post" action=BACKUPS>
                <button class="button" name="now" value="on">{language.say("backup-now")}</button>
            </form>
        }
        .into_any(),
    };
    view! {
        <section id="backup">
            <div class="heading"><h2>{language.say("backup-last-heading")}</h2>{action}</div>
            <div class="card"><p>{verdict}</p>{parts::pairs(language, facts)}</div>
        </section>
    }
    .into_any()
}
