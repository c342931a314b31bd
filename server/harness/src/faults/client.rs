//! The fault run's HTTP client treats every outcome as an answer to record, even a broken
//! connection.

use std::time::Duration;

use anyhow::Result;
use http::Request;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper_util::{
    client::legacy::{self, connect::HttpConnector},
    rt::TokioExecutor,
};
use serde_json::Value;
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    time::{sleep, timeout},
};

use crate::http::cookie_set_by;

/// The timeout is longer than any freeze, so that a node's answer after it resumes is recorded too.
const TIMEOUT: Duration = Duration::from_secs(20);

/// A call is an HTTP request that is safe to send again, because it carries a ticket, a reference
/// or an idempotency key, or at worst makes a guest or a code that nobody uses.
#[derive(Clone)]
pub struct Call {
    pub method: &'static str,
    pub path: String,
    pub cookie: String,
    pub key: String,
    pub content_type: &'static str,
    pub body: Bytes,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A success holds the status and the body: as JSON if it parses, else as a string. A cookie
    /// that the response sets is added to a JSON object, as `cookie`.
    Success(u16, Value),
    /// A refusal holds the error's code, or the status if the body has no code.
    Refused(String),
    /// The node answered 503, so the outcome is unknown.
    Busy,
    /// The connection broke or timed out, or the client hung up, so the outcome is unknown.
    NoResponse,
}

impl Call {
    pub fn new(method: &'static str, path: &str, cookie: &str, body: &Value) -> Self {
        let (path, cookie, body) = (path.to_owned(), cookie.to_owned(), body.to_string().into());
        let key = rand::random::<u64>().to_string();
        Self { method, path, cookie, key, content_type: "application/json", body }
    }

    pub fn get(path: &str, cookie: &str) -> Self {
        Self { body: Bytes::new(), ..Self::new("GET", path, cookie, &Value::Null) }
    }
}

impl Answer {
    /// Returns true if the answer tells whether the request took effect.
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Busy | Self::NoResponse)
    }

    pub fn body(&self) -> Option<&Value> {
        if let Self::Success(_, body) = self { Some(body) } else { None }
    }
}

pub struct Client(legacy::Client<HttpConnector, Full<Bytes>>);

impl Client {
    pub fn new() -> Self {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        Self(legacy::Client::builder(TokioExecutor::new()).build(connector))
    }

    pub async fn send(&self, address: &str, call: &Call) -> Answer {
        let answer = timeout(TIMEOUT, self.exchange(address, call)).await;
        answer.ok().and_then(Result::ok).unwrap_or(Answer::NoResponse)
    }

    async fn exchange(&self, address: &str, call: &Call) -> Result<Answer> {
        let request = Request::builder()
            .method(call.method)
            .uri(format!("http://{address}{}", call.path))
            .header("cookie", &call.cookie)
            .header("idempotency-key", &call.key)
            .header("content-type", call.content_type);
        let response = self.0.request(request.body(Full::new(call.body.clone()))?).await?;
        let cookie = cookie_set_by(response.headers());
        let (status, body) = (response.status().as_u16(), response.collect().await?.to_bytes());
        let mut body: Value = serde_json::from_slice(&body)
            .unwrap_or_else(|_| Value::from(String::from_utf8_lossy(&body)));
        if let (Some(fields), Some(cookie)) = (body.as_object_mut(), cookie) {
            fields.insert("cookie".into(), cookie.into());
        }
        Ok(match (status, body["code"].as_str()) {
            (..300, _) => Answer::Success(status, body),
            (503, _) => Answer::Busy,
            (_, Some(code)) => Answer::Refused(code.to_owned()),
            (_, None) => Answer::Refused(status.to_string()),
        })
    }
}

/// Sends all of the request except its last `missing` bytes, and closes the connection after `wait`
/// without reading the answer.
pub async fn hang_up(address: &str, call: &Call, missing: usize, wait: Duration) -> Result<()> {
    let Call { method, path, cookie, key, content_type, body } = call;
    let head = format!(
        "{method} {path} HTTP/1.1\r\nhost: {address}\r\ncookie: {cookie}\r\nidempotency-key: {key}\r\n\
         content-type: {content_type}\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    let (request, mut stream) =
        ([head.as_bytes(), body].concat(), TcpStream::connect(address).await?);
    stream.write_all(&request[..request.len() - missing]).await?;
    sleep(wait).await;
    Ok(())
}
