//! Makes one call to Stripe's API, at the account's pace, and sorts its failures.

use std::{sync::Arc, time::Duration};

use reqwest::{Client, Method, header::CONTENT_TYPE};
use serde_json::Value;
use url::form_urlencoded::Serializer;

use crate::{cache::jittered, pace::Pace, payments::provider::Failure};

pub const URL: &str = "https://api.stripe.com";
/// The version that every request and the webhook endpoint are pinned to.
pub const VERSION: &str = "2026-12-16.endive";
/// The pauses before each retry of a call that was rate limited, or that collided with another
/// under the same idempotency key. This back-off is how several nodes share an account's rate
/// limit.
const PAUSES_MS: [u64; 4] = [250, 500, 1_000, 2_000];
const MAX_MESSAGE_CHARS: usize = 300;

pub struct Http {
    pub client: Result<Client, String>,
    pub url: String,
    pub secret_key: String,
    pub pace: Arc<Pace>,
}

pub type Fields<'a> = &'a [(&'a str, &'a str)];

impl Http {
    pub async fn get(&self, path: &str, query: Fields<'_>) -> Result<Value, Failure> {
        read(self.call(Method::GET, path, None, query).await?)
    }

    /// Gets an object, or `None` if Stripe says that it has no such thing.
    pub async fn find(&self, path: &str) -> Result<Option<Value>, Failure> {
        match self.call(Method::GET, path, None, &[]).await? {
            (404, body) if body["error"]["code"] == "resource_missing" => Ok(None),
            answer => read(answer).map(Some),
        }
    }

    pub async fn post(&self, path: &str, key: &str, form: Fields<'_>) -> Result<Value, Failure> {
        read(self.call(Method::POST, path, Some(key), form).await?)
    }

    pub async fn delete(&self, path: &str) -> Result<Value, Failure> {
        read(self.call(Method::DELETE, path, None, &[]).await?)
    }

    /// Returns the answer's status and body. The fields are a post's form, and otherwise the query.
    async fn call(
        &self,
        method: Method,
        path: &str,
        key: Option<&str>,
        fields: Fields<'_>,
    ) -> Result<(u16, Value), Failure> {
        let client = self.client.as_ref().map_err(|why| Failure::Unavailable(why.clone()))?;
        let encoded = Serializer::new(String::new()).extend_pairs(fields).finish();
        let url = match key.is_some() || encoded.is_empty() {
            true => format!("{}{path}", self.url),
            false => format!("{}{path}?{encoded}", self.url),
        };
        let mut pauses = PAUSES_MS.into_iter();
        loop {
            self.pace.take_turn().await;
            let mut request = client
                .request(method.clone(), &url)
                .bearer_auth(&self.secret_key)
                .header("Stripe-Version", VERSION);
            if let Some(key) = key {
                request = request
                    .header("Idempotency-Key", key)
                    .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
                    .body(encoded.clone());
            }
            let response = request.send().await.map_err(unavailable)?;
            let status = response.status().as_u16();
            let should_retry =
                response.headers().get("Stripe-Should-Retry").is_some_and(|it| it == "true");
            let body = response.bytes().await.map_err(unavailable)?;
            if !(matches!(status, 409 | 429) || (should_retry && status >= 400)) {
                return Ok((status, serde_json::from_slice(&body).unwrap_or_default()));
            }
            let pause = pauses.next().ok_or(Failure::Unavailable(format!("HTTP {status}")))?;
            tokio::time::sleep(jittered(Duration::from_millis(pause))).await;
        }
    }
}

fn unavailable(error: reqwest::Error) -> Failure {
    Failure::Unavailable(anyhow::Error::from(error.without_url()).root_cause().to_string())
}

/// Returns a successful answer's body. Only an error in Stripe's own form counts as its refusal.
fn read((status, body): (u16, Value)) -> Result<Value, Failure> {
    let error = &body["error"];
    let words = error["message"].as_str().or(error["code"].as_str());
    let message = words.map_or_else(
        || format!("HTTP {status}"),
        |words| words.chars().take(MAX_MESSAGE_CHARS).collect(),
    );
    match status {
        200..300 if body.is_object() => Ok(body),
        401 => Err(Failure::KeyRefused),
        500.. => Err(Failure::Broken(message)),
        _ if error["type"] == "idempotency_error" => Err(Failure::Broken(message)),
        400.. if error.is_object() => Err(Failure::Refused(message)),
        _ => Err(Failure::Unavailable(message)),
    }
}
