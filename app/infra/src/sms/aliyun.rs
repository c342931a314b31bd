//! Aliyun's `SendSms`, which fills in a template that Aliyun has approved, and its V3 signature.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use dibs_domain::text_kind::TextKind;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Client, RequestBuilder, header::AUTHORIZATION};
use serde_json::Value;
use sha2::{Digest, Sha256};
use strum::IntoEnumIterator;
use url::{Position, Url};

use super::{
    message::{Outcome, Sms, Unclear},
    provider_url::ProviderUrl,
};

const ALGORITHM: &str = "ACS3-HMAC-SHA256";
/// Everything is percent-encoded but what RFC 3986 calls unreserved.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub struct Aliyun {
    endpoint: Url,
    key_id: String,
    secret: String,
    sign_name: String,
    /// The code of each template, by the name of its kind of text.
    templates: HashMap<String, String>,
}

impl Aliyun {
    pub fn parse(url: &Url) -> anyhow::Result<Self> {
        let known =
            Vec::from_iter(["sign"].into_iter().chain(TextKind::iter().map(TextKind::name)));
        let ProviderUrl { user, password, endpoint, mut options } = ProviderUrl::read(url, &known)?;
        let sign_name = options.remove("sign").context("it needs a sign name, as in ?sign=NAME")?;
        ensure!(
            options.contains_key(TextKind::Code.name()),
            "it needs a template for sign-in codes, as in &code=SMS_123456789"
        );
        Ok(Self { endpoint, key_id: user, secret: password, sign_name, templates: options })
    }

    pub fn template(&self, kind: TextKind) -> Option<&str> {
        self.templates.get(kind.name()).map(String::as_str)
    }

    pub fn request(&self, http: &Client, sms: &Sms) -> RequestBuilder {
        let variables = sms.variables_json().to_string();
        let query = query(&[
            ("PhoneNumbers", sms.to.trim_start_matches("+86").trim_start_matches('+')),
            ("SignName", &self.sign_name),
            ("TemplateCode", self.template(sms.kind).unwrap_or_default()),
            ("TemplateParam", &variables),
        ]);
        let date = Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
        let nonce = hex::encode(rand::random::<[u8; 16]>());
        let host = &self.endpoint[Position::BeforeHost..Position::AfterPort];
        let headers = headers(host, "SendSms", "2017-05-25", &date, &nonce);

        let mut url = self.endpoint.clone();
        url.set_query(Some(&query));
        let signed = authorization(&self.key_id, &self.secret, &query, &headers);
        let request = http.post(url).header(AUTHORIZATION, signed).header("content-length", "0");
        headers.into_iter().fold(request, |request, (name, value)| request.header(name, value))
    }
}

/// Reads the answer to a request to send. Only its code is kept, since its message may quote the
/// request.
pub fn outcome(status: u16, answer: &Value) -> Result<Outcome, Unclear> {
    let Some(code) = answer["Code"].as_str() else {
        let words = format!("HTTP {status}");
        return match status {
            200..300 => Ok(Outcome::Unconfirmed(words)),
            _ => Outcome::by_status(status, words),
        };
    };
    let words = code.to_owned();
    match code {
        "OK" => Ok(Outcome::Sent),
        "isv.MOBILE_NUMBER_ILLEGAL" | "isv.PARAM_NOT_SUPPORT_URL" => Ok(Outcome::Refused(words)),
        // This number has had its share for the minute, the hour or the day.
        "isv.BUSINESS_LIMIT_CONTROL" => Ok(Outcome::Deferred(words)),
        "isv.SMS_SIGNATURE_ILLEGAL"
        | "isv.SMS_TEMPLATE_ILLEGAL"
        | "isv.TEMPLATE_MISSING_PARAMETERS"
        | "isv.OUT_OF_SERVICE"
        | "isp.SYSTEM_ERROR" => Ok(Outcome::Blocked(words)),
        _ => Outcome::by_status(status, words),
    }
}

/// Writes a query as it is signed. `fields` must be sorted by name.
fn query(fields: &[(&str, &str)]) -> String {
    let field =
        |(name, value): &(&str, &str)| format!("{name}={}", utf8_percent_encode(value, ENCODED));
    Vec::from_iter(fields.iter().map(field)).join("&")
}

/// The headers that are signed, sorted by name.
type Headers = [(&'static str, String); 6];

fn headers(host: &str, action: &str, version: &str, date: &str, nonce: &str) -> Headers {
    [
        ("host", host.to_owned()),
        ("x-acs-action", action.to_owned()),
        ("x-acs-content-sha256", hash("")),
        ("x-acs-date", date.to_owned()),
        ("x-acs-signature-nonce", nonce.to_owned()),
        ("x-acs-version", version.to_owned()),
    ]
}

/// Signs a POST to `/` that has no body.
fn authorization(key_id: &str, secret: &str, query: &str, headers: &Headers) -> String {
    let lines = headers.each_ref().map(|(name, value)| format!("{name}:{value}\n")).concat();
    let names = headers.each_ref().map(|(name, _)| *name).join(";");
    let request = format!("POST\n/\n{query}\n{lines}\n{names}\n{}", hash(""));
    let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes any key");
    mac.update(format!("{ALGORITHM}\n{}", hash(&request)).as_bytes());
    let signature = hex::encode(mac.finalize().into_bytes());
    format!("{ALGORITHM} Credential={key_id},SignedHeaders={names},Signature={signature}")
}

fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_request_in_aliyuns_manual_gets_its_published_signature() {
        let image = "win2019_1809_x64_dtc_zh-cn_40G_alibase_20230811.vhd";
        let fields = query(&[("ImageId", image), ("RegionId", "cn-shanghai")]);
        let headers = headers(
            "ecs.cn-shanghai.aliyuncs.com",
            "RunInstances",
            "2014-05-26",
            "2023-10-26T10:22:32Z",
            "3156853299f313e23d1673dc12e1703d",
        );
        assert_eq!(
            authorization("YourAccessKeyId", "YourAccessKeySecret", &fields, &headers),
            "ACS3-HMAC-SHA256 Credential=YourAccessKeyId,SignedHeaders=host;x-acs-action;\
             x-acs-content-sha256;x-acs-date;x-acs-signature-nonce;x-acs-version,\
             Signature=06563a9e1b43f5dfe96b81484da74bceab24a1d853912eee15083a6f0f3283c0"
        );
        assert_eq!(query(&[("A", "a b~*+茶")]), "A=a%20b~%2A%2B%E8%8C%B6");
    }
}
