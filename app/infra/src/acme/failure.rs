//! Sorts the ways in which an order fails by what the operator must mend.

use std::{fmt, time::Duration};

use instant_acme::{Error, Problem};
use serde::{Deserialize, Serialize};

const MAX_DETAIL_CHARS: usize = 300;
/// The wait after a rate limit whose answer names none.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60 * 60);

/// Why an order failed. It is stored by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Dns,
    ClosedPort,
    OtherServer,
    RateLimited,
    Unavailable,
    Refused,
    /// The fault is on Dibs's side, such as in its settings.
    Local,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// The authority's own words, or those of the error.
    pub detail: String,
    /// How long the authority wants to be left alone.
    #[serde(skip)]
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub fn new(cause: Cause, detail: impl fmt::Display) -> Self {
        let detail = format!("{detail:#}").replace(char::is_control, " ");
        Self { cause, detail: detail.chars().take(MAX_DETAIL_CHARS).collect(), retry_after: None }
    }

    /// Sorts an error of the ACME library.
    pub(super) fn of(error: Error, retry_after: Option<Duration>) -> Self {
        let failure = match error {
            Error::Api(problem) => {
                let words = problem.detail.clone().unwrap_or_else(|| problem.to_string());
                Self::new(cause_of(&problem), words)
            }
            Error::Crypto | Error::KeyRejected => Self::new(Cause::Local, error),
            _ => Self::new(Cause::Unavailable, error),
        };
        let default_wait = (failure.cause == Cause::RateLimited).then_some(RATE_LIMIT_WAIT);
        Self { retry_after: retry_after.or(default_wait), ..failure }
    }
}

/// Sorts a problem by its type (RFC 8555, section 6.7), and by its words where a type covers
/// several causes.
fn cause_of(problem: &Problem) -> Cause {
    let kind = problem.r#type.as_deref().unwrap_or_default();
    let says = |words: &str| problem.detail.as_deref().is_some_and(|it| it.contains(words));
    match kind.trim_start_matches("urn:ietf:params:acme:error:") {
        "dns" => Cause::Dns,
        "connection" if says("could not resolve") => Cause::Dns,
        "connection" => Cause::ClosedPort,
        "incorrectResponse" | "tls" => Cause::OtherServer,
        "unauthorized" if says("acme-challenge") || says("key authorization") => Cause::OtherServer,
        "rateLimited" => Cause::RateLimited,
        "serverInternal" | "badNonce" => Cause::Unavailable,
        _ => Cause::Refused,
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            Cause::Dns => "DNS has no address for the name; point it at this server",
            Cause::ClosedPort => {
                "the authority could not reach port 80; open it, and check the name's address"
            }
            Cause::OtherServer => "another server answers on port 80 at the name's address",
            Cause::RateLimited => "a rate limit of the authority has been reached",
            Cause::Unavailable => "the authority could not be reached, or is failing",
            Cause::Refused => "the authority refused",
            Cause::Local => "Dibs could not make the order",
        };
        write!(formatter, "{cause} ({})", self.detail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn problems_are_sorted_by_cause_and_a_rate_limit_always_means_a_wait() {
        let failure = |kind: &str, detail: &str, retry_after: Option<Duration>| {
            let kind = format!("urn:ietf:params:acme:error:{kind}");
            let problem = serde_json::json!({ "type": kind, "detail": detail });
            Failure::of(Error::Api(serde_json::from_value(problem).unwrap()), retry_after)
        };
        for (kind, detail, cause) in [
            ("dns", "NXDOMAIN", Cause::Dns),
            ("connection", "could not resolve URL", Cause::Dns),
            ("connection", "connection refused", Cause::ClosedPort),
            ("unauthorized", "/.well-known/acme-challenge/x returned 404", Cause::OtherServer),
            ("unauthorized", "the account is deactivated", Cause::Refused),
            ("caa", "CAA record prevents issuance", Cause::Refused),
            ("serverInternal", "down", Cause::Unavailable),
        ] {
            let found = failure(kind, detail, None);
            assert_eq!((found.cause, &*found.detail, found.retry_after), (cause, detail, None));
        }
        let day = Duration::from_secs(86_400);
        assert_eq!(failure("rateLimited", "", None).retry_after, Some(RATE_LIMIT_WAIT));
        assert_eq!(failure("rateLimited", "", Some(day)).retry_after, Some(day));
    }
}
