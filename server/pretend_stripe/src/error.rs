//! A refusal, in the shape that Stripe gives it.

use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Error>;

pub struct Error {
    pub status: u16,
    kind: &'static str,
    code: Option<&'static str>,
    param: Option<String>,
    message: String,
}

impl Error {
    pub fn new(status: u16, message: &str) -> Self {
        let kind = if status >= 500 { "api_error" } else { "invalid_request_error" };
        Self { status, kind, code: None, param: None, message: message.into() }
    }

    /// Refuses a request for one of its parameters.
    pub fn invalid(param: &str, message: &str) -> Self {
        Self { param: Some(param.into()), ..Self::new(400, &format!("{param}: {message}")) }
    }

    pub fn missing(id: &str) -> Self {
        Self::new(404, &format!("No such object: '{id}'")).code("resource_missing")
    }

    pub fn idempotency(status: u16, message: &str) -> Self {
        Self { kind: "idempotency_error", ..Self::new(status, message) }
    }

    pub fn code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    /// True if the request failed validation, so that its idempotency key stays unused.
    pub fn is_about_a_parameter(&self) -> bool {
        self.param.is_some()
    }

    pub fn body(&self) -> Value {
        let Self { kind, code, param, message, .. } = self;
        json!({ "error": { "type": kind, "code": code, "param": param, "message": message } })
    }
}
