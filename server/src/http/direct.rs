//! Serves the two server functions that a crowd calls, without the router.
//!
//! Its layers and Leptos's registry box and copy a request a dozen times, which costs more than a
//! ticket does. This path takes the same steps in one future. Any request that is at all unusual
//! goes through the router instead, which serves these functions too.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Instant};

use anyhow::anyhow;
use axum::{
    Json,
    body::HttpBody,
    http::{Method, Request, StatusCode, header::ORIGIN, request::Parts},
    response::{IntoResponse, Response},
};
use dibs_domain::refusal::Code;
use dibs_islands::grab::{FetchTicket, SubmitClaim};
use dibs_web::{
    CALLER, Failure, Peer, Problem, RequestContext, RequestId, RequestMeta, server_functions,
};
use futures_util::{FutureExt, future::BoxFuture};
use http_body_util::BodyExt;
use leptos::server_fn::ServerFn;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    admission::{Admission, SMALL_BODY_BYTES},
    cookies,
    min_rate_body::MinRateBody,
    outer_layer,
};
use crate::telemetry::metrics::RouteMetrics;

pub struct DirectCalls {
    admission: Arc<Admission>,
    tickets: RouteMetrics,
    claims: RouteMetrics,
}

#[derive(Clone, Copy)]
pub enum Function {
    Ticket,
    Claim,
}

impl Function {
    /// Returns the function that a request calls, if it has a small body and plainly does not come
    /// from another site.
    pub fn called_by(request: &Request<impl HttpBody>) -> Option<Self> {
        let function = match request.uri().path() {
            FetchTicket::PATH => Self::Ticket,
            SubmitClaim::PATH => Self::Claim,
            _ => return None,
        };
        let is_own = match request.headers().get("sec-fetch-site") {
            Some(site) => site == "same-origin",
            None => !request.headers().contains_key(ORIGIN),
        };
        let is_small = request.body().size_hint().upper().is_some_and(|it| it <= SMALL_BODY_BYTES);
        (request.method() == Method::POST && is_own && is_small).then_some(function)
    }
}

impl DirectCalls {
    pub fn new(admission: Arc<Admission>) -> Self {
        let [tickets, claims] =
            [FetchTicket::PATH, SubmitClaim::PATH].map(RouteMetrics::of_posts_to);
        Self { admission, tickets, claims }
    }

    pub fn serve(
        self: Arc<Self>,
        function: Function,
        peer: Peer,
        request: Request<MinRateBody>,
    ) -> BoxFuture<'static, Response> {
        match function {
            Function::Ticket => {
                Box::pin(self.answer::<FetchTicket>(|it| &it.tickets, peer, request))
            }
            Function::Claim => Box::pin(self.answer::<SubmitClaim>(|it| &it.claims, peer, request)),
        }
    }

    /// Does what the outer layer does for any other request.
    async fn answer<F>(
        self: Arc<Self>,
        metrics: fn(&Self) -> &RouteMetrics,
        peer: Peer,
        request: Request<MinRateBody>,
    ) -> Response
    where
        F: ServerFn<Output: Serialize> + DeserializeOwned,
    {
        let (began, (mut parts, body)) = (Instant::now(), request.into_parts());
        cookies::keep_ascii(&mut parts.headers);
        let meta = RequestMeta::new(RequestId(rand::random()), &parts.headers);
        let call = AssertUnwindSafe(self.call::<F>(&parts, body, peer, meta)).catch_unwind();
        let response =
            match call.await.unwrap_or_else(|_| Err(anyhow!("a request panicked").into())) {
                Ok(response) => response,
                Err(Failure(error)) => Problem::new(&error, meta.language(), meta.id).json(),
            };
        metrics(&self).count(response.status(), began.elapsed());
        outer_layer::add_headers(&self.admission.public_site, meta.id, response)
    }

    /// Does what admission and the function's route do.
    async fn call<F>(
        &self,
        parts: &Parts,
        body: MinRateBody,
        peer: Peer,
        meta: RequestMeta,
    ) -> Result<Response, Failure>
    where
        F: ServerFn<Output: Serialize> + DeserializeOwned,
    {
        let cx = RequestContext::of(parts, &self.admission.public_site, Some(peer), meta).await;
        let (class, _) = self.admission.check_rates(parts, &cx)?;
        let body = body.collect().await;
        let body =
            body.map_err(|error| Failure::rejected(StatusCode::BAD_REQUEST, error.to_string()))?;
        let _permits = self.admission.permits.take(class, (None, None), false)?;
        let body = body.to_bytes();
        // Leptos's reader is much slower, and takes a few more spellings, such as an empty number.
        let as_leptos_would = |_| serde_qs::Config::new(5, false).deserialize_bytes::<F>(&body);
        let arguments = serde_urlencoded::from_bytes(&body).or_else(as_leptos_would);
        let arguments = arguments.map_err(|_| Code::Invalid)?;

        let answer = server_functions::with_cookie(async {
            match arguments.run_body().await {
                Ok(answer) => Json(answer).into_response(),
                Err(_) => unreachable!("refusals and failures come back as values"),
            }
        });
        let answer = std::pin::pin!(CALLER.scope(cx, answer));
        Ok(self.admission.throttle_of(class).run(answer).await)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_small_post_from_this_site_or_from_no_browser_skips_the_router() {
        for (method, path, (name, value), bytes, is_direct) in [
            ("POST", "/fn/grab", ("sec-fetch-site", "same-origin"), 100, true),
            ("POST", "/fn/ticket", ("accept", "*/*"), 100, true),
            ("POST", "/fn/grab", ("sec-fetch-site", "same-site"), 100, false),
            ("POST", "/fn/grab", ("origin", "https://elsewhere.example"), 100, false),
            ("POST", "/fn/grab", ("accept", "*/*"), 9_000, false),
            ("POST", "/fn/challenge", ("accept", "*/*"), 100, false),
            ("GET", "/fn/grab", ("accept", "*/*"), 0, false),
        ] {
            let request = Request::builder().method(method).uri(path).header(name, value);
            let request = request.body("x".repeat(bytes)).expect("it is well formed");
            assert_eq!(
                Function::called_by(&request).is_some(),
                is_direct,
                "{path} {name}: {value}"
            );
        }
    }
}
