//! The till, made for a cashier's phone: scan, see what to charge, redeem.

mod coupon;
mod order;
mod receipt;

use axum::{Router, response::Response, routing::get};
use dibs_domain::{id::BranchId, staff::Power, till::Amounts};
use dibs_engine::{
    StaffAuth,
    flows::{
        checkout::till::{self, Sale},
        orders,
    },
};
use dibs_web::{Fields, Member, Params, Problem, Site, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        form::{Form, hidden},
        layout::Frame,
        links,
    },
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/till", get(show).post(submit))
        .route("/shops/{shop}/till/{id}", get(receipt::show).post(receipt::undo))
        .route("/shops/{shop}/till/orders/{id}", get(order::show).post(order::pay))
}

/// The till's form. Each step posts again all that the earlier steps gathered.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Posted {
    /// The step is empty to look up a code, then `charge`, then `redeem`.
    step: String,
    code: String,
    branch: String,
    #[serde(flatten)]
    amounts: Amounts,
    holder: String,
    once: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Whereabouts {
    branch: String,
}

async fn show(
    visit: Visit,
    Member(auth): Member,
    Params(Whereabouts { branch }): Params<Whereabouts>,
) -> Outcome {
    start(&visit, &auth, &Posted { branch, ..Posted::default() }, None).await
}

async fn submit(visit: Visit, Member(auth): Member, Fields(posted): Fields<Posted>) -> Outcome {
    let engine = visit.engine();
    if posted.step.is_empty() {
        match orders::by_code(engine, &auth, &posted.code).await.map(|mut found| found.items.pop())
        {
            Ok(Some(placed)) => return order::page(&visit, &auth, &placed, &posted, None).await,
            Err(error) if error.is_trouble() => {
                return start(&visit, &auth, &posted, Some(&visit.problem(&error))).await;
            }
            _ => {}
        }
    }
    let scan = async || {
        till::scan(engine, &auth, &posted.code, till::branch(&auth, &posted.branch)?).await
    };
    let mut scanned = match scan().await {
        Ok(scanned) => scanned,
        Err(error) if posted.step == "redeem" && error.is_trouble() => {
            return Ok(ask_again(&visit, &visit.problem(&error), &posted));
        }
        Err(error) => return start(&visit, &auth, &posted, Some(&visit.problem(&error))).await,
    };
    let sale = Sale { scanned: &scanned, amounts: &posted.amounts, customer: &posted.holder };
    let price = match (&*posted.step, &scanned.needs) {
        ("redeem", _) => {
            match till::redeem(engine, &auth, &sale, posted.once.as_deref().unwrap_or_default())
                .await
            {
                Ok(id) => return links::go(&format!("{}/{id}", path(&auth))),
                Err(error) if error.is_trouble() => {
                    return Ok(ask_again(&visit, &visit.problem(&error), &posted));
                }
                Err(error) => {
                    // Look the coupon up again, since another till may have just used it.
                    scanned = scan().await.unwrap_or(scanned);
                    Err(error)
                }
            }
        }
        (_, Err(refusal)) => Err(refusal.clone().into()),
        (step, _) if step == "charge" || scanned.asks_nothing() => {
            till::charge(engine, &auth, &sale).await.map(Some)
        }
        _ => Ok(None),
    };
    coupon::page(&visit, &auth, &scanned, &posted, price).await
}

/// Renders a form that repeats a request whose outcome is unknown, with the same idempotency key.
/// It needs no MySQL to render.
fn ask_again(visit: &Visit, problem: &Problem, posted: &Posted) -> Response {
    let (language, title) = (visit.language, visit.language.say("till"));
    let form = Form { language, problem: Some(problem) };
    Frame::bare(&visit.site, language, visit.uri.path(), title.clone())
        .with_script("till.js")
        .refused(form.problem)
        .render(|| {
            view! {
                <h1>{title}</h1>
                <form id="decide" class="stack" method="post">
                    {form.alert()}
                    {posted.gathered(&posted.step)}
                    {form.once(posted.once.as_deref())}
                    {decide(form, "grab-again")}
                </form>
            }
            .into_any()
        })
}

impl Posted {
    fn gathered(&self, step: &str) -> AnyView {
        hidden(&[
            ("step", step),
            ("code", &self.code),
            ("branch", &self.branch),
            ("bill", &self.amounts.bill),
            ("eligible", &self.amounts.eligible),
            ("holder", &self.holder),
        ])
    }
}

async fn start(
    visit: &Visit,
    auth: &StaffAuth,
    posted: &Posted,
    problem: Option<&Problem>,
) -> Outcome {
    let form = Form { language: visit.language, problem };
    let unplaced = problem.filter(|problem| problem.field.is_none());
    Ok(frame(visit).await?.refused(problem).render(|| {
        view! {
            {header(visit, auth)}
            {Form { problem: unplaced, ..form }.alert()}
            {scan_form(form, auth, posted)}
        }
        .into_any()
    }))
}

fn path(auth: &StaffAuth) -> String {
    format!("{}/till", links::shop(auth.shop().id))
}

async fn frame(visit: &Visit) -> dibs_engine::Result<Frame> {
    Ok(Frame::new(visit, visit.language.say("till")).await?.with_script("till.js"))
}

fn header(visit: &Visit, auth: &StaffAuth) -> AnyView {
    let (language, shop) = (visit.language, auth.shop());
    let branch =
        auth.branch().and_then(|id| shop.branch(id)).map(|branch| format!(" · {}", branch.name));
    let back = || view! { <a href=links::shop(shop.id)>{language.say("back-to-shop")}</a> };
    view! {
        <div class="heading">
            <div><h1>{language.say("till")}</h1><p class="hint">{shop.name.clone()}{branch}</p></div>
            {auth.may(Power::Manage).then(back)}
        </div>
    }
    .into_any()
}

/// Renders the form that takes a code. Its field has the focus, since a USB scanner types into it
/// and presses Enter.
fn scan_form(form: Form, auth: &StaffAuth, posted: &Posted) -> AnyView {
    let language = form.language;
    let branches: Vec<_> =
        auth.shop().open_branches().map(|b| (b.id.to_string(), b.name.clone())).collect();
    let must_choose = auth.branch().is_none() && !branches.is_empty();
    // Show a wrong code outside the field, so that the next scan is not appended to it.
    let wrong = form.problem.filter(|_| !posted.code.trim().is_empty()).map(|_| {
        view! { <p class="hint">{language.fill("till-tried", &[("code", posted.code.trim().into())])}</p> }
    });
    view! {
        <form class="card stack" method="post" action=path(auth) novalidate>
            {must_choose.then(|| form.field("branch", "field-till-branch", &posted.branch).select(branches))}
            <button id="scan" type="button" class="button primary big" hidden>{language.say("till-scan")}</button>
            <video id="camera" class="camera" playsinline hidden></video>
            <p id="camera-failed" class="notice warning" role="alert" hidden>{language.say("camera-failed")}</p>
            <p id="camera-needs-https" class="hint" hidden>{language.say("camera-needs-https")}</p>
            {form.field("code", "field-till-code", "").autocomplete("one-time-code").focused().input()}
            {wrong}
            <button class="button">{language.say("till-look")}</button>
        </form>
    }
    .into_any()
}

/// Returns the path of the till for the next customer, at the same branch.
fn next_path(auth: &StaffAuth, branch: Option<BranchId>) -> String {
    let branch = branch.filter(|_| auth.branch().is_none()).map(|id| id.to_string());
    links::with_query(&path(auth), &[("branch", &branch.unwrap_or_default())])
}

/// Renders the button that commits. With the wasm, its form is retried until an answer comes.
fn decide(form: Form, label: &str) -> AnyView {
    view! {
        <p id="retrying" class="notice warning" role="alert" hidden>{form.language.say("till-retrying")}</p>
        <button id="decide-button" class="button primary big">{form.language.say(label)}</button>
    }
    .into_any()
}
