//! Requests that may get any answer, or none.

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

/// Longer than any freeze, so that what a thawed node answers is recorded too.
const PATIENCE: Duration = Duration::from_secs(20);

/// Sending one again is safe: each carries its ticket, its reference or its key.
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
    /// The status, and the JSON or else the text.
    Success(u16, Value),
    Refused(String),
    Busy,
    /// The connection broke, or the client hung up.
    Silence,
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
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Busy | Self::Silence)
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
        let answer = timeout(PATIENCE, self.exchange(address, call)).await;
        answer.ok().and_then(Result::ok).unwrap_or(Answer::Silence)
    }

    async fn exchange(&self, address: &str, call: &Call) -> Result<Answer> {
        let request = Request::builder()
            .method(call.method)
            .uri(format!("http://{address}{}", call.path))
            .header("cookie", &call.cookie)
            .header("idempotency-key", &call.key)
            .header("content-type", call.content_type);
        let response = self.0.request(request.body(Full::new(call.body.clone()))?).await?;
        let (status, body) = (response.status().as_u16(), response.collect().await?.to_bytes());
        let body = serde_json::from_slice(&body)
            .unwrap_or_else(|_| Value::from(String::from_utf8_lossy(&body)));
        Ok(match (status, body["code"].as_str()) {
            (..300, _) => Answer::Success(status, body),
            (503, _) => Answer::Busy,
            (_, Some(code)) => Answer::Refused(code.to_owned()),
            (_, None) => Answer::Refused(status.to_string()),
        })
    }
}

/// Sends the request but for its last `missing` bytes, and closes the connection after `wait`.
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
