//! Stand-ins for Twilio, Aliyun and a gateway, on loopback. Each checks its own kind of credentials,
//! with none of Dibs's code.
//!
//! A number's last four digits choose the answer: `0400` is refused, `0410` has replied STOP, and
//! `0504` is taken but never answered.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use axum::{
    Json, Router,
    extract::{RawQuery, State},
    http::{HeaderMap, StatusCode},
    routing::post,
};
use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::support::eventually;

pub const SECRET: &str = "the-providers-secret-for-these-tests";

type Reply = (StatusCode, Json<Value>);

#[derive(Clone, Default)]
pub struct StandIn {
    endpoint: String,
    /// Each properly signed request, as its number and its fields.
    requests: Arc<Mutex<Vec<(String, Value)>>>,
    is_out_of_credit: Arc<AtomicBool>,
}

impl StandIn {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let stand_in = Self { endpoint, ..Self::default() };
        let routes: Router = Router::new()
            .route("/2010-04-01/Accounts/AC123/Messages.json", post(twilio))
            .route("/", post(aliyun))
            .route("/sms", post(gateway))
            .with_state(stand_in.clone());
        tokio::spawn(axum::serve(listener, routes).into_future());
        stand_in
    }

    pub fn twilio_url(&self) -> String {
        let senders = "from=+15005550006&code_from=%2B15005550007";
        format!("twilio://AC123:{SECRET}@twilio.invalid?{senders}&endpoint={}", self.endpoint)
    }

    /// It has templates for codes and coupons only.
    pub fn aliyun_url(&self) -> String {
        let options = "sign=茶馆&code=SMS_1&coupon=SMS_2";
        format!("aliyun://LTAI:{SECRET}@aliyun.invalid?{options}&endpoint={}", self.endpoint)
    }

    pub fn gateway_url(&self) -> String {
        format!("{}/sms#whsec_{}", self.endpoint, BASE64_STANDARD.encode(SECRET))
    }

    /// Has Aliyun turn every text down, or take them again.
    pub fn run_out_of_credit(&self, is_out: bool) {
        self.is_out_of_credit.store(is_out, SeqCst);
    }

    pub fn requests(&self, number: &str) -> Vec<Value> {
        let all = self.requests.lock().unwrap();
        all.iter().filter(|(to, _)| to == number).map(|(_, fields)| fields.clone()).collect()
    }

    /// Waits until a number has had this many requests, and returns the last of them.
    pub async fn nth(&self, number: &str, count: usize) -> Value {
        eventually("the provider was asked", async || self.requests(number).len() >= count).await;
        self.requests(number).remove(count - 1)
    }

    /// Records a request, and returns the last four digits of the number in its field `to`.
    async fn take(&self, fields: Value, to: &str) -> String {
        let number = fields[to].as_str().unwrap().to_owned();
        let ending = number[number.len() - 4..].to_owned();
        self.requests.lock().unwrap().push((number, fields));
        if ending == "0504" {
            std::future::pending::<()>().await;
        }
        ending
    }
}

fn reply(status: u16, body: Value) -> Reply {
    (StatusCode::from_u16(status).unwrap(), Json(body))
}

fn form(text: &str) -> BTreeMap<String, String> {
    url::form_urlencoded::parse(text.as_bytes()).into_owned().collect()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).map_or("", |value| value.to_str().unwrap())
}

fn hmac_sha256(text: &str) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

async fn twilio(State(own): State<StandIn>, headers: HeaderMap, body: String) -> Reply {
    let expected = format!("Basic {}", BASE64_STANDARD.encode(format!("AC123:{SECRET}")));
    if header(&headers, "authorization") != expected {
        return reply(401, json!({ "code": 20003, "message": "Authenticate" }));
    }
    let fields = form(&body);
    match own.take(json!(fields), "To").await.as_str() {
        "0400" => {
            let message = format!("The 'To' number {} is not valid.", fields["To"]);
            reply(400, json!({ "code": 21211, "message": message }))
        }
        "0410" => reply(400, json!({ "code": 21610, "message": "Unsubscribed recipient" })),
        _ => reply(201, json!({ "sid": "SM1", "status": "queued" })),
    }
}

/// Signs a callback as Twilio does.
pub fn twilio_signature(url: &str, fields: &[(&str, &str)]) -> String {
    let mut mac = Hmac::<Sha1>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(url);
    for (name, value) in BTreeMap::from_iter(fields.iter().copied()) {
        mac = mac.chain_update(name).chain_update(value);
    }
    BASE64_STANDARD.encode(mac.finalize().into_bytes())
}

async fn aliyun(
    State(own): State<StandIn>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Reply {
    let (fields, hash) = (form(&query.unwrap()), |text: &str| hex::encode(Sha256::digest(text)));
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let pair = |(name, value): (&String, &String)| {
        format!("{name}={}", String::from_iter(value.bytes().map(encode)))
    };
    let query = Vec::from_iter(fields.iter().map(pair)).join("&");
    let mut names = Vec::from_iter(headers.keys().map(|name| name.as_str()));
    names.retain(|name| *name == "host" || name.starts_with("x-acs-"));
    names.sort_unstable();
    let lines = Vec::from_iter(names.iter().map(|it| format!("{it}:{}\n", header(&headers, it))));
    let names = names.join(";");
    let request = format!("POST\n/\n{query}\n{}\n{names}\n{}", lines.concat(), hash(""));
    let signature = hex::encode(hmac_sha256(&format!("ACS3-HMAC-SHA256\n{}", hash(&request))));
    let expected =
        format!("ACS3-HMAC-SHA256 Credential=LTAI,SignedHeaders={names},Signature={signature}");
    let call = [header(&headers, "x-acs-action"), header(&headers, "x-acs-version")];
    if header(&headers, "authorization") != expected || call != ["SendSms", "2017-05-25"] {
        return reply(400, json!({ "Code": "SignatureDoesNotMatch" }));
    }
    if own.is_out_of_credit.load(SeqCst) {
        return reply(200, json!({ "Code": "isv.OUT_OF_SERVICE" }));
    }
    let has_link = fields["TemplateParam"].contains("://");
    let code = match own.take(json!(fields), "PhoneNumbers").await.as_str() {
        _ if has_link => "isv.PARAM_NOT_SUPPORT_URL",
        "0400" => "isv.MOBILE_NUMBER_ILLEGAL",
        _ => "OK",
    };
    reply(200, json!({ "Code": code }))
}

/// Signs a message as Standard Webhooks says.
pub fn gateway_signature(id: &str, time: &str, body: &str) -> String {
    format!("v1,{}", BASE64_STANDARD.encode(hmac_sha256(&format!("{id}.{time}.{body}"))))
}

async fn gateway(State(own): State<StandIn>, headers: HeaderMap, body: String) -> Reply {
    let (id, time) = (header(&headers, "webhook-id"), header(&headers, "webhook-timestamp"));
    if header(&headers, "webhook-signature") != gateway_signature(id, time, &body) {
        return reply(401, Value::Null);
    }
    let fields: Value = serde_json::from_str(&body).unwrap();
    let status = match own.take(fields, "to").await.as_str() {
        "0400" => 422,
        "0410" => 410,
        _ => 202,
    };
    reply(status, Value::Null)
}
