//! Says what an upload will do to its list, and afterwards what it did.

use dibs_engine::shops::members::{
    MemberList,
    uploads::{KEPT_DAYS, MemberUpload, State},
};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{form::Form, parts};

/// Renders the form that loads a previewed file.
pub fn confirmation(form: Form, list: &MemberList, it: &MemberUpload) -> AnyView {
    let (language, survey) = (form.language, &it.survey);
    let (effect, label) = match it.replaces {
        true => ("members-will-replace", "members-confirm-replace"),
        false => ("members-will-add", "members-confirm-add"),
    };
    let counts = [
        ("people", language.count(it.people()).into()),
        ("members", language.count(list.members).into()),
        ("refusals", language.count(survey.opted_out).into()),
    ];
    let sheets = Vec::from_iter(survey.other_lists.iter().map(|at| survey.sheets[*at].clone()));
    let warnings = [
        (it.replaces && it.people() < list.members / 2)
            .then(|| language.fill("members-will-shrink", &counts)),
        (!sheets.is_empty()).then(|| {
            language.fill("members-other-sheets", &[("sheets", language.list(&sheets).into())])
        }),
        (survey.opted_out > 0).then(|| language.fill("members-opted-out", &counts)),
    ];
    let warning = |text| view! { <p class="notice warning small">{text}</p> };
    view! {
        <form class="card stack" method="post">
            <p>{language.say(effect)}</p>
            {form.version(None, &it.version())}
            {warnings.into_iter().flatten().map(warning).collect_view()}
            <button class="button primary" name="command" value="confirm">{language.say(label)}</button>
        </form>
    }
    .into_any()
}

/// Renders the results of an upload that has ended.
pub fn results(language: Language, it: &MemberUpload) -> AnyView {
    let (tone, summary) = match it.state {
        State::Done if it.replaces => ("good", "members-were-replaced"),
        State::Done => ("good", "members-were-added"),
        _ if it.loaded > 0 => ("warning", "members-partly-added"),
        _ => ("info", "members-unchanged"),
    };
    let added = if it.replaces { "members-people" } else { "members-count-new" };
    let figures = [("count-rows", it.rows), (added, it.added), ("count-failed", it.failed())];
    view! {
        <p class=format!("notice {tone}") role="status">{language.say(summary)}</p>
        {(it.loaded > 0).then(|| parts::figures(language, &figures))}
        <p class="hint">{language.fill("members-upload-kept", &[("days", KEPT_DAYS.into())])}</p>
    }
    .into_any()
}
