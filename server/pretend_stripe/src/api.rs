//! Takes a request to the API through authentication, the rate limit, its idempotency key and the
//! faults.

use std::{env, fs::File, io, io::Write, sync::Arc};

use axum::{
    Json,
    body::{Body, Bytes},
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use futures_util::stream;
use serde_json::json;

use crate::{
    account::VERSION,
    error::{Error, Result},
    faults::{Moment, take_first},
    handlers::{self, Call},
    limits::Answer,
    operation::Operation,
    params::Params,
    state::Shared,
};

/// This variable names a file to which each request is appended, as a line of JSON without its key.
const LOG_VARIABLE: &str = "PRETEND_STRIPE_LOG";
const FORM: &str = "application/x-www-form-urlencoded";

pub async fn handle(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let form = format!("{}&{body}", uri.query().unwrap_or_default());
    let form = form.trim_matches('&');
    log(&method, uri.path(), form);
    let Some((operation, id)) = Operation::of(method.as_str(), uri.path()) else {
        return respond((404, Error::new(404, "Unrecognized request URL.").body()));
    };
    if !body.is_empty() && !header(&headers, "content-type").is_some_and(|it| it.starts_with(FORM))
    {
        return respond((400, Error::new(400, "The body must be a form.").body()));
    }
    let call = Call { operation, id: id.into(), params: Params::parse(form) };
    // As at Stripe, a call runs to its end even if the caller hangs up.
    let finished = tokio::spawn(async move {
        let answer = answer(&shared, call, &headers, method == Method::POST).await;
        let answer = answer.unwrap_or_else(|error| (error.status, error.body()));
        let mut state = shared.lock();
        *state.counts.entry((operation, answer.0)).or_default() += 1;
        let is_lost = answer.0 == 200
            && take_first(&mut state.faults.lost_answers, |it| *it == operation).is_some();
        (!is_lost).then_some(answer)
    });
    match finished.await {
        Ok(Some(answer)) => respond(answer),
        _ => {
            let failure = Err::<Bytes, _>(io::Error::other("the answer is lost"));
            Body::from_stream(stream::iter([failure])).into_response()
        }
    }
}

async fn answer(shared: &Shared, call: Call, headers: &HeaderMap, is_post: bool) -> Result<Answer> {
    let bearer = header(headers, "authorization").and_then(|it| it.strip_prefix("Bearer "));
    let (key, operation) = (bearer.unwrap_or_default(), call.operation);
    let idempotency_key = header(headers, "idempotency-key").filter(|_| is_post);
    let delay = {
        let mut state = shared.lock();
        let (delay, limit) = (state.faults.delay, state.faults.calls_per_second);
        if state.faults.is_down {
            return Err(Error::new(503, "The service is unavailable."));
        }
        let account = state.account(key)?;
        // Stripe would use the account's default version, which a client must not depend on.
        if header(headers, "stripe-version") != Some(VERSION) {
            return Err(Error::new(400, &format!("Stripe-Version must be {VERSION}.")));
        }
        account.rate_limit.admit(limit.unwrap_or(if account.is_live { 100 } else { 25 }))?;
        let request = (format!("{operation:?} {}", call.id), call.params.clone());
        if let Some(idempotency_key) = idempotency_key
            && let Some(first) = account.idempotency_keys.begin(idempotency_key, request)?
        {
            return Ok(first);
        }
        delay
    };
    tokio::time::sleep(delay).await;
    let mut outcome = pass(shared, operation, Moment::Before).await.and_then(|()| {
        shared.change(|state| {
            let are_refunds_pending = state.faults.are_refunds_pending;
            handlers::run(state.account(key)?, &call, are_refunds_pending, &shared.pages_url)
        })
    });
    if outcome.is_ok() {
        outcome = pass(shared, operation, Moment::After).await.and(outcome);
    }
    if let Some(idempotency_key) = idempotency_key {
        shared.lock().account(key)?.idempotency_keys.finish(idempotency_key, &outcome);
    }
    outcome.map(|body| (200, body))
}

/// Waits at a breakpoint, if one is set at this place, and then fails if a fault says so.
async fn pass(shared: &Shared, operation: Operation, moment: Moment) -> Result<()> {
    let place = (operation, moment);
    let breakpoint = take_first(&mut shared.lock().breakpoints, |it| it.place == place);
    if let Some(breakpoint) = breakpoint {
        breakpoint.wait().await;
    }
    let error = take_first(&mut shared.lock().faults.errors, |it| *it == place);
    error.map_or(Ok(()), |_| Err(Error::new(500, "An unknown error occurred.")))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn respond((status, body): Answer) -> Response {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (status, Json(body)).into_response()
}

fn log(method: &Method, path: &str, form: &str) {
    let Some(file) = env::var_os(LOG_VARIABLE) else { return };
    let line = format!("{}\n", json!({ "method": method.as_str(), "path": path, "form": form }));
    let opened = File::options().create(true).append(true).open(file);
    if let Err(error) = opened.and_then(|mut file| file.write_all(line.as_bytes())) {
        eprintln!("{LOG_VARIABLE}: {error}");
    }
}
