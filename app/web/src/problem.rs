//! Turns the engine's errors into what a caller is told.

use std::fmt;

use axum::{
    Extension, Json,
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_TYPE, RETRY_AFTER},
    },
    response::{IntoResponse, Response},
};
use dibs_domain::refusal::{Code, Reason, Refusal};
use dibs_engine::Error;
use serde_json::json;

use crate::Language;

/// Ties what a caller saw to a line in the log.
#[derive(Clone, Copy, Debug, Default)]
pub struct RequestId(pub u64);

impl fmt::Display for RequestId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// A handler's error. It travels in the response to the outermost layer, which knows the language
/// and whether the caller reads JSON or pages.
#[derive(Clone, Debug)]
pub struct Failure(pub Error);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, Extension(self)).into_response()
    }
}

/// An error in the caller's language, with nothing in it that they should not see.
#[derive(Clone, Debug)]
pub struct Problem {
    pub status: StatusCode,
    pub code: &'static str,
    pub detail: String,
    pub field: Option<String>,
    retry_after_seconds: Option<i64>,
    request: RequestId,
}

impl Problem {
    /// A failure of the machinery is logged here, and only here.
    pub fn new(error: &Error, language: Language, request: RequestId) -> Self {
        let refusal = match error {
            Error::Refused(refusal) => refusal,
            Error::Failed(cause) => {
                tracing::error!(%request, "{cause:#}");
                return Self {
                    status: StatusCode::INTERNAL_SERVER_ERROR,
                    code: "internal",
                    detail: language.fill("code-internal", &[("id", request.to_string().into())]),
                    field: None,
                    retry_after_seconds: None,
                    request,
                };
            }
        };
        let retry_after_seconds = match (refusal.code, &refusal.reason) {
            (_, Some(Reason::TooManyTries { minutes })) => Some(minutes * 60),
            (Code::Busy | Code::RateLimited, _) => Some(1),
            _ => None,
        };
        Self {
            status: status(refusal.code),
            code: refusal.code.into(),
            detail: language.explain(refusal),
            field: refusal.field.clone(),
            retry_after_seconds,
            request,
        }
    }

    /// Gives `response` this problem's status and headers.
    pub fn mark(&self, response: impl IntoResponse) -> Response {
        let retry_after = self.retry_after_seconds.map(|n| [(RETRY_AFTER, HeaderValue::from(n))]);
        (self.status, retry_after, response).into_response()
    }

    pub fn json(&self) -> Response {
        let mut body = json!({
            "status": self.status.as_u16(),
            "title": self.status.canonical_reason(),
            "code": self.code,
            "detail": self.detail,
            "message": self.detail,
            "request_id": self.request.to_string(),
        });
        if let Some(field) = &self.field {
            body["detail"] = format!("{field}: {}", self.detail).into();
            body["field"] = field.as_str().into();
        }
        self.mark(([(CONTENT_TYPE, "application/problem+json")], Json(body)))
    }
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::Forbidden | Code::BadTicket => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::NotOpen
        | Code::Closed
        | Code::Paused
        | Code::LimitReached
        | Code::SoldOut
        | Code::Conflict => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
        Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
    }
}

impl Language {
    pub fn explain(self, refusal: &Refusal) -> String {
        match &refusal.reason {
            Some(reason) => self.particular("reason", reason),
            None => self.say(&format!("code-{}", <&str>::from(refusal.code))),
        }
    }
}
