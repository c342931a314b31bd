//! Twilio's Messages API, and its signed callbacks.

use std::collections::BTreeSet;

use anyhow::Context;
use base64::prelude::*;
use dibs_domain::{refusal::Code, text_kind::TextKind};
use hmac::{Hmac, KeyInit, Mac};
use reqwest::{Client, RequestBuilder, header::CONTENT_TYPE};
use serde_json::Value;
use sha1::Sha1;
use url::{Position, Url, form_urlencoded};

use super::{
    callback::{Callback, Reply},
    message::{Outcome, Sms, Unclear},
    provider_url::ProviderUrl,
};

/// The error for a recipient who has replied STOP.
const OPTED_OUT: u64 = 21610;
/// The errors for a bad number, a country that the account has not enabled, and no mobile.
const RECIPIENT_ERRORS: [u64; 3] = [21211, 21408, 21614];
/// The error for an account that may not yet text the public.
const TRIAL_ACCOUNT: u64 = 21608;

/// A form's fields, in the order in which Twilio signs them.
type Fields = BTreeSet<(String, String)>;

pub struct Twilio {
    messages_url: Url,
    account: String,
    token: String,
    /// A number, a sender's name, or the id of a messaging service.
    from: String,
    /// The sender of codes. A STOP blocks only the sender that it was sent to.
    code_from: Option<String>,
    callback_url: Option<String>,
}

impl Twilio {
    pub fn parse(url: &Url, callback_url: Option<String>) -> anyhow::Result<Self> {
        let ProviderUrl { user, password, endpoint, mut options } =
            ProviderUrl::read(url, &["from", "code_from"])?;
        Ok(Self {
            messages_url: endpoint.join(&format!("2010-04-01/Accounts/{user}/Messages.json"))?,
            account: user,
            token: password,
            from: options.remove("from").context("it needs a sender, as in ?from=+15551234567")?,
            code_from: options.remove("code_from"),
            callback_url,
        })
    }

    pub fn has_one_sender(&self) -> bool {
        self.code_from.as_ref().is_none_or(|sender| *sender == self.from)
    }

    pub fn request(&self, http: &Client, sms: &Sms) -> RequestBuilder {
        let own_sender = self.code_from.as_ref().filter(|_| sms.kind == TextKind::Code);
        let from = own_sender.unwrap_or(&self.from);
        let is_service = from.starts_with("MG") && from.len() == 34;
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("To", &sms.to).append_pair("Body", &sms.body);
        form.append_pair(if is_service { "MessagingServiceSid" } else { "From" }, from);
        if let Some(seconds) = sms.valid_seconds() {
            form.append_pair("ValidityPeriod", &seconds.to_string());
        }
        if let Some(url) = &self.callback_url {
            form.append_pair("StatusCallback", url);
        }
        http.post(self.messages_url.clone())
            .basic_auth(&self.account, Some(&self.token))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(form.finish())
    }

    /// Reads an incoming text or a report on an outgoing one, and returns what it asks for a number.
    pub fn read_callback(&self, callback: &Callback) -> Result<Option<(String, Reply)>, Code> {
        let fields: Fields = form_urlencoded::parse(callback.body).into_owned().collect();
        let header = callback.headers.get("x-twilio-signature").ok_or(Code::Forbidden)?;
        let signature = BASE64_STANDARD.decode(header.as_bytes()).map_err(|_| Code::Forbidden)?;
        if !is_signed(&self.token, callback.url, &fields, &signature) {
            return Err(Code::Forbidden);
        }
        let field = |name: &str| fields.iter().find(|it| it.0 == name).map(|it| it.1.clone());
        if field("ErrorCode") == Some(OPTED_OUT.to_string()) {
            return Ok(field("To").map(|number| (number, Reply::Stop)));
        }
        // Twilio names the kind of a reply if the account has keywords of its own.
        let reply = field("OptOutType").or_else(|| field("Body"));
        Ok(field("From").zip(reply.as_deref().and_then(Reply::read)))
    }
}

/// Reads the answer to a request to send.
pub fn outcome(status: u16, answer: &Value) -> Result<Outcome, Unclear> {
    let Some(code) = answer["code"].as_u64() else {
        return match status {
            200..300 => Ok(Outcome::Sent),
            _ => Outcome::by_status(status, format!("HTTP {status}")),
        };
    };
    // The message may quote the number or the account's id, and both have digits.
    let message = answer["message"].as_str().unwrap_or_default().split_whitespace();
    let message = message.filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    let words = format!("{code} {}", Vec::from_iter(message).join(" "));
    match code {
        OPTED_OUT => Ok(Outcome::Stopped),
        TRIAL_ACCOUNT => Ok(Outcome::Blocked(words)),
        _ if RECIPIENT_ERRORS.contains(&code) => Ok(Outcome::Refused(words)),
        _ => Outcome::by_status(status, words),
    }
}

/// Checks a signature. Twilio signs an address sometimes with its port and sometimes without.
fn is_signed(token: &str, url: &str, fields: &Fields, signature: &[u8]) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let (start, end) = (&url[..Position::AfterHost], &url[Position::BeforePath..]);
    let port = url.port_or_known_default().unwrap_or_default();
    [format!("{start}{end}"), format!("{start}:{port}{end}")].iter().any(|url| {
        let mut mac = Hmac::<Sha1>::new_from_slice(token.as_bytes()).expect("HMAC takes any key");
        mac.update(url.as_bytes());
        for (name, value) in fields {
            mac.update(name.as_bytes());
            mac.update(value.as_bytes());
        }
        mac.verify_slice(signature).is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_in_twilios_own_tests_is_accepted_and_no_other() {
        let form = b"To=%2B18005551212&CallSid=CA1234567890ABCDE&Caller=%2B14158675309\
            &Digits=1234&From=%2B14158675309";
        let mut fields: Fields = form_urlencoded::parse(form).into_owned().collect();
        let signature = BASE64_STANDARD.decode("RSOYDt4T1cUTdK1PDd93/VVr8B8=").unwrap();
        let url = "https://mycompany.com/myapp.php?foo=1&bar=2";
        assert!(is_signed("12345", url, &fields, &signature));
        assert!(is_signed("12345", &url.replace(".com", ".com:8443"), &fields, &signature));
        assert!(!is_signed("12346", url, &fields, &signature));
        fields.insert(("Body".into(), "START".into()));
        assert!(!is_signed("12345", url, &fields, &signature));
    }
}
