//! The page that imports branches from pasted lines or a file.

use axum::extract::Request;
use dibs_engine::shops::{ManagerAuth, branches::Imported};
use dibs_web::{BRANCHES_NAMED, ManagerSession, PastedBranches, Problem, RequestContext};
use leptos::prelude::*;

use super::list;
use crate::{
    PageResult, Section,
    kit::{form::Form, heading::Heading, links},
    layout,
};

pub(super) async fn show(cx: RequestContext, ManagerSession(auth): ManagerSession) -> PageResult {
    page(&cx, &auth, &PastedBranches::default(), None)
}

pub(super) async fn receive(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    request: Request,
) -> PageResult {
    let mut pasted = PastedBranches::default();
    match cx.upload_branches(&auth, request, None, &mut pasted).await {
        Ok(imported) => links::go(&with_outcome(&list::path(auth.shop().id), &imported)),
        Err(error) => page(&cx, &auth, &pasted, Some(&cx.problem(&error))),
    }
}

/// Adds to the list's path the query from which it reports the import.
fn with_outcome(path: &str, it: &Imported) -> String {
    let named = it.existing.iter().take(BRANCHES_NAMED).map(|branch| branch.id.to_string());
    let since = it.added.iter().map(|branch| branch.id).min();
    let pairs = [
        ("added", it.added.len().to_string()),
        ("since", since.map(|id| id.to_string()).unwrap_or_default()),
        ("existing", it.existing.len().to_string()),
        ("first_existing", Vec::from_iter(named).join(",")),
        ("closed", it.existing.iter().filter(|branch| branch.is_closed).count().to_string()),
        ("repeats", it.repeats.to_string()),
        ("headings", it.headings.to_string()),
    ];
    links::with_query(path, &pairs.each_ref().map(|(name, value)| (*name, value.as_str())))
}

fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    pasted: &PastedBranches,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    let frame = layout::frame(cx, auth, Section::Settings, "branches-import");
    Ok(frame.refused(problem).render(|| {
        let heading = Heading::new(language.say("branches-import"))
            .back(list::path(auth.shop().id), language.say("branches"))
            .lead(language.say("branches-import-lead"));
        view! {
            {heading.view()}
            <form class="card stack settings-column branch-import" method="post" enctype="multipart/form-data" novalidate>
                {form.alert()}
                {form.once(pasted.once.as_deref())}
                {form.field("names", "branches-import-names", &pasted.names).area()}
                {form.field("file", "branches-import-file", "").kind("file").input()}
                <div>{form.submit("branches-import-submit")}</div>
            </form>
        }
        .into_any()
    }))
}
