//! Turns the engine's errors into HTTP responses.

use std::{fmt, sync::LazyLock};

use axum::{
    Extension, Json,
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_TYPE, RETRY_AFTER},
    },
    response::{IntoResponse, Response},
};
use dibs_domain::{
    code::CouponCode,
    locale::Locale,
    refusal::{Code, Reason, Refusal},
    who::Who,
};
use dibs_engine::Error;
use serde::Serialize;
use strum::IntoEnumIterator;

use crate::Language;

/// Identifies a request, so that an error that a caller saw can be found in the log.
#[derive(Clone, Copy, Debug, Default)]
pub struct RequestId(pub u64);

impl fmt::Display for RequestId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// A handler's error. It travels in the response's extensions to the outermost middleware, which
/// knows the language and whether the caller wants JSON or a page.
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
    /// What a shopper must prove to take part in a drop or a sale.
    pub needs: Option<Who>,
    coupon_code: Option<CouponCode>,
    shortfall: Option<i64>,
    second_factor_token: Option<String>,
    retry_after_seconds: Option<i64>,
    request: RequestId,
}

#[derive(Serialize, utoipa::ToSchema)]
#[schema(as = Problem)]
pub struct ProblemBody {
    status: u16,
    title: &'static str,
    /// Stable, such as `sold_out`.
    code: &'static str,
    /// Names the cause, after the field if there is one.
    detail: String,
    /// The cause alone, to show to a person.
    message: String,
    request_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Which of a cart's codes was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    coupon_code: Option<CouponCode>,
    /// How much more must be spent.
    #[serde(skip_serializing_if = "Option::is_none")]
    shortfall: Option<i64>,
    /// What the caller must prove to take part in a drop or a sale.
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<Who>,
    /// The first step of signing in was right. Send this, with a code, to `/session/second-factor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    second_factor_token: Option<String>,
}

impl Problem {
    /// Translates an error for the caller. An internal failure is logged here, and only here.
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
                    needs: None,
                    coupon_code: None,
                    shortfall: None,
                    second_factor_token: None,
                    retry_after_seconds: None,
                    request,
                };
            }
        };
        metrics::counter!("dibs_refusals_total", "code" => <&str>::from(refusal.code)).increment(1);
        let retry_after_seconds = match (refusal.code, &refusal.reason) {
            (_, Some(Reason::TooManyTries { minutes })) => Some(minutes * 60),
            (_, Some(Reason::SecondFactorLocked { minutes })) => Some(minutes * 60),
            (_, Some(Reason::TooManyLoginCodes { minutes })) => Some(minutes * 60),
            (_, Some(Reason::TooManyLoginCodesToday { hours })) => Some(hours * 3_600),
            (_, Some(Reason::LowDiskSpace)) => Some(60),
            (Code::Busy | Code::RateLimited, _) => Some(1),
            _ => None,
        };
        Self {
            status: status(refusal.code),
            code: refusal.code.into(),
            detail: language.explain(refusal),
            field: refusal.field.clone(),
            needs: refusal.needs,
            coupon_code: refusal.coupon_code.clone(),
            shortfall: refusal.shortfall,
            second_factor_token: match &refusal.reason {
                Some(Reason::SecondFactorNeeded { token }) => Some(token.clone()),
                _ => None,
            },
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
        let named = self.field.as_ref().map(|field| format!("{field}: {}", self.detail));
        let body = ProblemBody {
            status: self.status.as_u16(),
            title: self.status.canonical_reason().unwrap_or_default(),
            code: self.code,
            detail: named.unwrap_or_else(|| self.detail.clone()),
            message: self.detail.clone(),
            request_id: self.request.to_string(),
            field: self.field.clone(),
            coupon_code: self.coupon_code.clone(),
            shortfall: self.shortfall,
            needs: self.needs,
            second_factor_token: self.second_factor_token.clone(),
        };
        self.mark(([(CONTENT_TYPE, "application/problem+json")], Json(body)))
    }
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::Forbidden | Code::BadTicket => StatusCode::FORBIDDEN,
        Code::NotFound | Code::UnknownCode => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::NotOpen
        | Code::Closed
        | Code::Paused
        | Code::LimitReached
        | Code::SoldOut
        | Code::Conflict
        | Code::CouponUsed
        | Code::CouponHeld
        | Code::CouponExpired
        | Code::CouponRevoked
        | Code::NotValidNow
        | Code::WrongBranch
        | Code::WrongHolder
        | Code::BelowMinimum
        | Code::NotApplicable
        | Code::NotStackable
        | Code::HoldExpired
        | Code::ExceedsOriginal => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
        Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
    }
}

/// Each code's message in English and in Chinese. They are looked up once, since most of a crowd is
/// told the same.
static CODE_MESSAGES: LazyLock<Vec<[String; 2]>> = LazyLock::new(|| {
    let say =
        |locale, code: Code| Language(locale).try_say(&format!("code-{}", <&str>::from(code)));
    let both =
        |code| [Locale::English, Locale::Chinese].map(|it| say(it, code).unwrap_or_default());
    Code::iter().map(both).collect()
});

impl Language {
    pub fn explain(self, refusal: &Refusal) -> String {
        match &refusal.reason {
            Some(reason) => self.translate_variant("reason", reason),
            None => {
                CODE_MESSAGES[refusal.code as usize][usize::from(self.0 == Locale::Chinese)].clone()
            }
        }
    }
}
