//! A minimal HTTP/1.1 client sends the benchmarks' requests, over one keep-alive connection each.

use std::time::Duration;

use anyhow::{Result, ensure};
use http::{HeaderMap, Request, StatusCode, header::SET_COOKIE, response::Parts};
use http_body_util::{BodyExt, Full};
use hyper::{body::Bytes, client::conn::http1};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::{net::TcpStream, time::timeout};

pub const FORM: &str = "application/x-www-form-urlencoded";
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Connection {
    sender: http1::SendRequest<Full<Bytes>>,
    host: String,
}

impl Connection {
    pub async fn open(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(Self { sender, host: address.to_owned() })
    }

    /// Sends a request and returns the response's body. A status other than 2xx is an error.
    pub async fn send(
        &mut self,
        method: &str,
        path: &str,
        credential: &str,
        content: (&str, Bytes),
    ) -> Result<Bytes> {
        let (status, body) = self.send_unchecked(method, path, credential, content).await?;
        ensure!(status.is_success(), "{path} answered {status}: {body:?}");
        Ok(body)
    }

    /// Posts a request as [`Self::send`] does, and also returns the cookie that the response sets.
    pub async fn send_for_cookie(
        &mut self,
        path: &str,
        credential: &str,
        content: (&str, Bytes),
    ) -> Result<(Option<String>, Bytes)> {
        let (head, body) = self.exchange("POST", path, credential, content).await?;
        ensure!(head.status.is_success(), "{path} answered {}: {body:?}", head.status);
        Ok((cookie_set_by(&head.headers), body))
    }

    /// Sends a request and returns the status and body, whatever the status. `credential` is a
    /// cookie, or an API key that starts with `Bearer `.
    pub async fn send_unchecked(
        &mut self,
        method: &str,
        path: &str,
        credential: &str,
        content: (&str, Bytes),
    ) -> Result<(StatusCode, Bytes)> {
        let (head, body) = self.exchange(method, path, credential, content).await?;
        Ok((head.status, body))
    }

    async fn exchange(
        &mut self,
        method: &str,
        path: &str,
        credential: &str,
        (content_type, body): (&str, Bytes),
    ) -> Result<(Parts, Bytes)> {
        let request = Request::builder().method(method).uri(path).header("host", &self.host);
        let header = if credential.starts_with("Bearer ") { "authorization" } else { "cookie" };
        let request = request.header(header, credential).header("content-type", content_type);
        self.sender.ready().await?;
        let response =
            timeout(TIMEOUT, self.sender.send_request(request.body(Full::new(body))?)).await??;
        let (head, body) = response.into_parts();
        Ok((head, body.collect().await?.to_bytes()))
    }

    pub async fn json(
        &mut self,
        method: &str,
        path: &str,
        credential: &str,
        body: &Value,
    ) -> Result<Value> {
        let body = ("application/json", body.to_string().into());
        Ok(serde_json::from_slice(&self.send(method, path, credential, body).await?)?)
    }
}

/// Returns the cookie that a response sets, as a browser would send it back.
pub fn cookie_set_by(headers: &HeaderMap) -> Option<String> {
    Some(headers.get(SET_COOKIE)?.to_str().ok()?.split(';').next()?.to_owned())
}
