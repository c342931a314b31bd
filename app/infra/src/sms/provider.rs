//! Chooses the provider that a URL names, and makes one exchange with it.

use anyhow::bail;
use dibs_domain::{refusal::Code, text_kind::TextKind};
use reqwest::{Client, RequestBuilder, Response};
use serde_json::Value;
use url::Url;

use super::{
    aliyun::{self, Aliyun},
    callback::{Callback, Reply},
    gateway::{self, Gateway},
    message::{Outcome, Sms, Unclear},
    twilio::{self, Twilio},
};
use crate::{Result, TestAnswer};

const MAX_ANSWER_BYTES: usize = 64 << 10;
/// The fields of an answer in which providers say what came of a text.
const ANSWER_FIELDS: [&str; 6] = ["status", "code", "Code", "message", "Message", "error"];

pub enum Provider {
    Twilio(Twilio),
    Aliyun(Aliyun),
    Gateway(Gateway),
}

impl Provider {
    pub fn parse(url: &str, callback_url: Option<String>) -> anyhow::Result<Self> {
        let url = Url::parse(url)?;
        Ok(match url.scheme() {
            "twilio" => Self::Twilio(Twilio::parse(&url, callback_url)?),
            "aliyun" => Self::Aliyun(Aliyun::parse(&url)?),
            "https" | "http" => Self::Gateway(Gateway::parse(url)?),
            _ => bail!("it must be `file:`, or begin with twilio://, aliyun:// or https://"),
        })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Twilio(_) => "twilio",
            Self::Aliyun(_) => "aliyun",
            Self::Gateway(_) => "gateway",
        }
    }

    pub fn stop_blocks_codes(&self) -> bool {
        matches!(self, Self::Twilio(twilio) if twilio.has_one_sender())
    }

    pub fn offers(&self, kind: TextKind) -> bool {
        if let Self::Aliyun(aliyun) = self { aliyun.template(kind).is_some() } else { true }
    }

    pub async fn send(&self, http: &Client, sms: &Sms) -> Result<Result<Outcome, Unclear>> {
        Ok(match self.request(http, sms)?.send().await {
            Ok(response) => self.outcome(response.status().as_u16(), &read_json(response).await),
            Err(error) => Ok(unanswered(error)),
        })
    }

    /// Sends a text, and returns the provider's answer in more detail than the log may have.
    pub async fn test(&self, http: &Client, sms: &Sms) -> Result<TestAnswer> {
        let response = match self.request(http, sms)?.send().await {
            Ok(response) => response,
            Err(error) => return Ok(TestAnswer::new(false, &cause(error))),
        };
        let status = response.status().as_u16();
        let answer = read_json(response).await;
        let mut words = format!("HTTP {status}");
        for name in ANSWER_FIELDS {
            match &answer[name] {
                Value::String(text) => words += &format!(", {name}: {text}"),
                Value::Number(number) => words += &format!(", {name}: {number}"),
                _ => {}
            }
        }
        Ok(TestAnswer::new(self.outcome(status, &answer) == Ok(Outcome::Sent), &words))
    }

    fn request(&self, http: &Client, sms: &Sms) -> Result<RequestBuilder> {
        match self {
            Self::Twilio(twilio) => Ok(twilio.request(http, sms)),
            Self::Aliyun(aliyun) => Ok(aliyun.request(http, sms)),
            Self::Gateway(gateway) => gateway.request(http, sms),
        }
    }

    fn outcome(&self, status: u16, answer: &Value) -> Result<Outcome, Unclear> {
        match self {
            Self::Twilio(_) => twilio::outcome(status, answer),
            Self::Aliyun(_) => aliyun::outcome(status, answer),
            Self::Gateway(_) => gateway::outcome(status),
        }
    }

    pub fn read_callback(&self, callback: &Callback) -> Result<Option<(String, Reply)>, Code> {
        match self {
            Self::Twilio(twilio) => twilio.read_callback(callback),
            Self::Aliyun(_) => Err(Code::NotFound),
            Self::Gateway(gateway) => gateway.read_callback(callback),
        }
    }
}

/// Judges a request that got no answer. Only one that never left is certain to have sent nothing.
fn unanswered(error: reqwest::Error) -> Outcome {
    let never_left = error.is_connect() || error.is_builder();
    let words = cause(error);
    if never_left { Outcome::Blocked(words) } else { Outcome::Unconfirmed(words) }
}

fn cause(error: reqwest::Error) -> String {
    anyhow::Error::from(error.without_url()).root_cause().to_string()
}

/// Reads an answer's body. One that is cut short, too long or no JSON gives `null`.
async fn read_json(mut response: Response) -> Value {
    let mut body = Vec::new();
    while body.len() < MAX_ANSWER_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&body).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_url_is_explained_without_its_secret() {
        for (url, complaint) in [
            ("twilio://AC1:hunter2@api.twilio.com", "needs a sender"),
            ("twilio://AC1:hunter2@api.twilio.com?from=+1555&hunter2", "can only be from"),
            ("twilio://hunter2@api.twilio.com?from=+1555", "id:secret@"),
            ("aliyun://id:hunter2@dysmsapi.aliyuncs.com?sign=A&coupon=SMS_1", "sign-in codes"),
            ("aliyun://id:hunter2@x.example?sign=A&code=SMS_1&endpoint=hunter2", "endpoint"),
            ("https://x.example/sms#hunter2", "whsec_"),
            ("hunter2://x.example", "must be `file:`"),
        ] {
            let error = format!("{:#}", Provider::parse(url, None).err().unwrap());
            assert!(error.contains(complaint) && !error.contains("hunter2"), "{error}");
        }
    }
}
