//! The till, made for a cashier's phone: scan, see what to charge, redeem.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod coupon;
mod form;
mod layout;
mod order;
mod paths;
mod receipt;

use axum::{Router, routing::get};
use dibs_engine::{
    checkout::till::{self, Sale},
    goods::orders,
    shops::StaffAuth,
};
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::{FormBody, Problem, QueryParams, RequestContext, Site, StaffSession};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    form::{Posted, ask_again, scan_form},
    kit::{form::Form, links},
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/till", get(show).post(submit))
        .route("/shops/{shop}/till/{id}", get(receipt::show).post(receipt::undo))
        .route("/shops/{shop}/till/orders/{id}", get(order::show).post(order::hand_over))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BranchQuery {
    branch: String,
}

async fn show(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    QueryParams(BranchQuery { branch }): QueryParams<BranchQuery>,
) -> PageResult {
    start(&cx, &auth, &Posted { branch, ..Posted::default() }, None).await
}

async fn submit(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let engine = cx.engine();
    if posted.step.is_empty() {
        match orders::by_code(&engine.goods, &auth, &posted.code)
            .await
            .map(|mut found| found.items.pop())
        {
            Ok(Some(placed)) => return order::page(&cx, &auth, &placed, &posted, None).await,
            Err(error) if error.is_transient() => {
                return start(&cx, &auth, &posted, Some(&cx.problem(&error))).await;
            }
            _ => {}
        }
    }
    let scan = async || {
        till::scan(&engine.checkout, &auth, &posted.code, till::branch(&auth, &posted.branch)?)
            .await
    };
    let mut scanned = match scan().await {
        Ok(scanned) => scanned,
        Err(error) if posted.step == "redeem" && error.is_transient() => {
            return Ok(ask_again(&cx, &cx.problem(&error), &posted));
        }
        Err(error) => return start(&cx, &auth, &posted, Some(&cx.problem(&error))).await,
    };
    let sale = Sale { scanned: &scanned, amounts: &posted.amounts, customer: &posted.holder };
    let price = match (&*posted.step, &scanned.needs) {
        ("redeem", _) => {
            match till::redeem(
                &engine.checkout,
                &auth,
                &sale,
                posted.once.as_deref().unwrap_or_default(),
            )
            .await
            {
                Ok(id) => return links::go(&format!("{}/{id}", paths::till(&auth))),
                Err(error) if error.is_transient() => {
                    return Ok(ask_again(&cx, &cx.problem(&error), &posted));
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
            till::charge(&engine.checkout, &auth, &sale).await.map(Some)
        }
        _ => Ok(None),
    };
    coupon::page(&cx, &auth, &scanned, &posted, price).await
}

async fn start(
    cx: &RequestContext,
    auth: &StaffAuth,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let form = Form { language: cx.language, problem };
    let unplaced = problem.filter(|problem| problem.field.is_none());
    Ok(layout::frame(cx, auth).refused(problem).render(|| {
        view! {
            {layout::header(cx, auth)}
            {Form { problem: unplaced, ..form }.alert()}
            {scan_form(form, auth, posted)}
        }
        .into_any()
    }))
}
