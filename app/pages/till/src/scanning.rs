//! The till between two customers: the form that takes a code, and the choice of a branch.

use axum::response::Response;
use dibs_domain::text;
use dibs_engine::checkout::till;
use dibs_web::{FormBody, Problem, QueryParams};
use leptos::prelude::*;

use crate::{
    PageResult,
    form::Entered,
    kit::{
        branches,
        form::{Form, hidden},
        icons::Icon,
        links,
    },
    station::Station,
};

/// Renders the till's first page, with the reason if a code or a branch was refused.
pub fn start(station: &Station, entered: &Entered, problem: Option<&Problem>) -> Response {
    let form = Form { language: station.cx.language, problem };
    let field = problem.and_then(|problem| problem.field.as_deref());
    let is_wrong_branch = field == Some("branch");
    let asks_branch = station.has_choice() && (station.branch.is_none() || is_wrong_branch);
    let is_beside_field = field == Some("code") || (is_wrong_branch && asks_branch);
    station.render(problem, || {
        let branch = match asks_branch {
            true => picker(form, station, &entered.branch),
            false => hidden(&[("branch", station.branch_field().as_str())]),
        };
        // A wrong code is shown outside the field, so that the next scan is not appended to it.
        let tried = text::filled(&entered.code).filter(|_| problem.is_some() && !is_wrong_branch);
        let tried = tried.map(|code| form.language.fill("till-tried", &[("code", code.into())]));
        let kept = if is_wrong_branch || problem.is_none() { entered.code.as_str() } else { "" };
        view! {
            {problem.filter(|_| !is_beside_field).map(|it| view! { <p class="notice bad" role="alert">{it.detail.clone()}</p> })}
            <div class="till-ready">
                {Icon::Scan.view()}
                <p>{tried.unwrap_or_else(|| form.language.say("till-ready"))}</p>
            </div>
            {scan_form(form, station, branch, kept)}
        }
        .into_any()
    })
}

/// Renders the form for the next customer's code, under a result.
pub fn next_code(station: &Station) -> AnyView {
    let branch = hidden(&[("branch", station.branch_field().as_str())]);
    scan_form(Form { language: station.cx.language, problem: None }, station, branch, "")
}

/// Renders the form that takes a code. Its field has the focus, since a USB scanner types into it
/// and presses Enter. The form sticks to the bottom of the screen, so that focus scrolls nothing away.
fn scan_form(form: Form, station: &Station, branch: AnyView, code: &str) -> AnyView {
    let language = form.language;
    let look_up = view! { <button class="button">{language.say("till-look")}</button> };
    let offers = (!station.offers.is_empty()).then(|| {
        view! { <a class="button" href=station.link("", &[("step", "offers")])>{language.say("till-automatic")}</a> }
    });
    view! {
        <form class="card till-dock" action=station.path() novalidate>
            {branch}
            <video id="camera" class="camera" playsinline hidden></video>
            {form.field("code", "field-till-code", code).autocomplete("one-time-code").focused().unit(look_up).input()}
            <p id="camera-failed" class="notice small warning" role="alert" hidden>{language.say("camera-failed")}</p>
            <p id="camera-needs-https" class="hint" hidden>{language.say("camera-needs-https")}</p>
            <button id="scan" type="button" class="button primary big" hidden>{Icon::Scan.view()}{language.say("till-scan")}</button>
            {offers}
        </form>
    }
    .into_any()
}

fn picker(form: Form, station: &Station, typed: &str) -> AnyView {
    let nothing = if station.auth.works_at(None) { "till-no-branch" } else { "choose" };
    branches::pick_one(form, &station.auth, "field-till-branch", nothing, typed)
}

pub async fn show_branch(
    mut station: Station,
    QueryParams(entered): QueryParams<Entered>,
) -> Response {
    if !station.has_choice() {
        return station.go("", &[]);
    }
    // A refusal by `set_branch` comes back here with what was typed, and is found again.
    let error = station.enter(&entered.branch).err().filter(|_| !entered.refused.is_empty());
    let problem = error.map(|error| station.cx.problem(&error));
    let form = Form { language: station.cx.language, problem: problem.as_ref() };
    let typed = if problem.is_some() { entered.branch } else { station.branch_field() };
    station.render(form.problem, || {
        view! {
            <form class="card stack" method="post" novalidate>
                {picker(form, &station, &typed)}
                <p class="hint">{form.language.say("till-branch-kept")}</p>
                <button class="button primary big">{form.language.say("till-branch-save")}</button>
            </form>
        }
        .into_any()
    })
}

pub async fn set_branch(mut station: Station, FormBody(entered): FormBody<Entered>) -> PageResult {
    match till::branch(&station.auth, &entered.branch) {
        Ok(branch) => {
            station.branch = branch;
            Ok(station.go("", &[]))
        }
        Err(_) => {
            let query = [("branch", entered.branch.as_str()), ("refused", "invalid")];
            links::go(&links::with_query(station.cx.uri.path(), &query))
        }
    }
}
