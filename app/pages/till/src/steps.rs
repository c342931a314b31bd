//! Takes a code from its look-up to its redemption. Only the last step is a post.

use axum::{http::HeaderMap, response::Response};
use dibs_domain::{refusal::Code, text};
use dibs_engine::{
    Error, Result,
    checkout::{
        by_customer,
        till::{self, Sale, Scanned},
    },
    goods::orders,
};
use dibs_web::{FormBody, QueryParams};

use crate::{
    automatic, coupon, customer,
    form::{Entered, ask_again},
    order, scanning,
    station::Station,
};

/// Shows a step. A link on another site only fills the code in, since wrong codes count against the
/// cashier, and that site could otherwise use up her tries.
pub async fn show(
    mut station: Station,
    headers: HeaderMap,
    QueryParams(entered): QueryParams<Entered>,
) -> Response {
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site");
    if is_foreign && !entered.code.is_empty() {
        _ = station.enter(&entered.branch);
        return scanning::start(&station, &entered, None);
    }
    look_up(station, &entered).await
}

pub async fn submit(mut station: Station, FormBody(entered): FormBody<Entered>) -> Response {
    if entered.step != "redeem" {
        return look_up(station, &entered).await;
    }
    let outcome = async {
        station.enter(&entered.branch)?;
        let scanned = scan(&station, &entered).await?;
        let (sale, once) = (sale(&scanned, &entered), entered.once.as_deref().unwrap_or_default());
        till::redeem(&station.cx.engine().checkout, &station.auth, &sale, once).await
    };
    let outcome = outcome.await;
    let error = match outcome {
        Ok(id) => return station.go(&format!("/{id}"), &[]),
        Err(error) => error,
    };
    let (problem, mut step) = (station.cx.problem(&error), entered.sale("charge"));
    if error.is_transient() {
        return ask_again(&station, &problem, &entered, &station.link("", &step));
    }
    if problem.field.as_deref() == Some("branch") {
        return scanning::start(&station, &entered, Some(&problem));
    }
    if entered.redirects {
        step.push(("refused", problem.code));
        return station.go("", &step);
    }
    // Look the coupon up again, since another till may have just used it.
    match scan(&station, &entered).await {
        Ok(scanned) => coupon::page(&station, &scanned, &entered, Err(error)),
        Err(_) => scanning::start(&station, &entered, Some(&problem)),
    }
}

/// Shows what a code is, and what to charge once enough has been entered. A phone number, an address or
/// a customer id shows that customer's coupons. It changes nothing but the cashier's rate counters.
async fn look_up(mut station: Station, entered: &Entered) -> Response {
    let placed = station.enter(&entered.branch);
    let refuse =
        |error: Error| scanning::start(&station, entered, Some(&station.cx.problem(&error)));
    match (placed, text::filled(&entered.code).or(text::filled(&entered.offer))) {
        (Err(error), code) if code.is_some() || !entered.branch.is_empty() => return refuse(error),
        (_, None) if entered.step == "offers" && !station.offers.is_empty() => {
            return automatic::page(&station);
        }
        (_, None) => return scanning::start(&station, entered, None),
        _ => {}
    }
    let (engine, auth) = (station.cx.engine(), &station.auth);
    if entered.step.is_empty() && entered.offer.is_empty() {
        let found = orders::by_code(&engine.goods, auth, &entered.code).await;
        match found.map(|mut found| found.items.pop()) {
            Ok(Some(placed)) => return order::page(&station, &placed, entered, None),
            Err(error) if error.is_transient() => return refuse(error),
            _ => {}
        }
        match by_customer::find(&engine.checkout, auth, &entered.code, station.branch).await {
            Ok(Some(found)) => return customer::page(&station, &found),
            Ok(None) => {}
            Err(error) => return refuse(error),
        }
    }
    let scanned = match scan(&station, entered).await {
        Ok(scanned) => scanned,
        Err(error) => return refuse(error),
    };
    let price = match &scanned.needs {
        Err(refusal) => Err(refusal.clone().into()),
        Ok(_) if entered.step == "charge" || scanned.asks_nothing() => {
            till::charge(&engine.checkout, auth, &sale(&scanned, entered)).await.map(Some)
        }
        Ok(_) => Ok(None),
    };
    coupon::page(&station, &scanned, entered, price)
}

async fn scan(station: &Station, entered: &Entered) -> Result<Scanned> {
    let (checkout, auth) = (&station.cx.engine().checkout, &station.auth);
    match text::filled(&entered.offer) {
        Some(id) => {
            till::pick(checkout, auth, id.parse().map_err(|_| Code::NotFound)?, station.branch)
                .await
        }
        None => till::scan(checkout, auth, &entered.code, station.branch).await,
    }
}

fn sale<'a>(scanned: &'a Scanned, entered: &'a Entered) -> Sale<'a> {
    Sale { scanned, amounts: &entered.amounts, customer: &entered.holder }
}
