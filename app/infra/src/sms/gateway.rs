//! The operator's own gateway. Both directions are JSON, signed as Standard Webhooks are.

use anyhow::Context;
use dibs_domain::refusal::Code;
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use reqwest::{Client, RequestBuilder, header::CONTENT_TYPE};
use serde::Deserialize;
use serde_json::json;
use standardwebhooks::{
    HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, Webhook,
};
use url::Url;

use super::{
    callback::{Callback, Reply},
    message::{Outcome, Sms, Unclear},
};
use crate::{Error, Result};

/// Standard Webhooks asks for a key of 24 bytes or more, which is this many characters of Base64.
const MIN_SECRET_CHARS: usize = 32;

pub struct Gateway {
    url: Url,
    signer: Webhook,
}

/// A text that the gateway has received.
#[derive(Deserialize)]
struct Incoming {
    from: String,
    body: String,
}

impl Gateway {
    /// Reads the gateway's address. The secret is its fragment, which is never sent.
    pub fn parse(mut url: Url) -> anyhow::Result<Self> {
        let secret = percent_decode_str(url.fragment().unwrap_or_default()).decode_utf8_lossy();
        let is_long = secret.trim_start_matches("whsec_").len() >= MIN_SECRET_CHARS;
        let signer = Webhook::new(&secret).ok().filter(|_| is_long).context(
            "it must end in `#whsec_` and a secret, such as `openssl rand -base64 32` prints",
        )?;
        url.set_fragment(None);
        Ok(Self { url, signer })
    }

    pub fn request(&self, http: &Client, sms: &Sms) -> Result<RequestBuilder> {
        let body = json!({
            "id": sms.id,
            "to": sms.to,
            "kind": sms.kind.name(),
            "body": sms.body,
            "variables": sms.variables_json(),
            "valid_seconds": sms.valid_seconds(),
        });
        let (body, sent_at) = (body.to_string(), Timestamp::now().as_second());
        let signature =
            self.signer.sign(&sms.id, sent_at, body.as_bytes()).map_err(Error::failed)?;
        Ok(http
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_ID, &sms.id)
            .header(HEADER_WEBHOOK_TIMESTAMP, sent_at.to_string())
            .header(HEADER_WEBHOOK_SIGNATURE, signature)
            .body(body))
    }

    /// Reads an incoming text, and returns what it asks for its number.
    pub fn read_callback(&self, callback: &Callback) -> Result<Option<(String, Reply)>, Code> {
        self.signer.verify(callback.body, callback.headers).map_err(|_| Code::Forbidden)?;
        let Incoming { from, body } =
            serde_json::from_slice(callback.body).map_err(|_| Code::Invalid)?;
        Ok(Reply::read(&body).map(|reply| (from, reply)))
    }
}

/// Reads the answer to a request to send.
pub fn outcome(status: u16) -> Result<Outcome, Unclear> {
    let words = format!("HTTP {status}");
    match status {
        200..300 => Ok(Outcome::Sent),
        409 => Ok(Outcome::Deferred(words)),
        410 => Ok(Outcome::Stopped),
        422 => Ok(Outcome::Refused(words)),
        _ => Outcome::by_status(status, words),
    }
}
