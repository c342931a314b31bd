//! The client with which a crowd posts its forms. It shares two cores with what it measures, so it
//! does no more than write a request and read an answer of known length.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use hyper::body::Bytes;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::TcpStream,
};
use tokio_rustls::TlsConnector;

use crate::http::FORM;

/// The name of a node that serves HTTPS. Nothing looks it up.
pub const DOMAIN: &str = "coupons.example";
const MAX_HEADERS: usize = 24;
/// Most answers fit in a buffer of this size.
const BUFFER_BYTES: usize = 1_024;

trait Stream: AsyncRead + AsyncWrite + Unpin {}

impl<S: AsyncRead + AsyncWrite + Unpin> Stream for S {}

pub struct CrowdConnection {
    stream: Box<dyn Stream>,
    host: String,
    buffer: Vec<u8>,
}

pub struct Answer {
    pub body: Bytes,
    /// The cookie that it sets, as a browser would send it back.
    pub cookie: Option<String>,
}

impl CrowdConnection {
    pub async fn open(address: &str, tls: Option<&TlsConnector>) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let stream: Box<dyn Stream> = match tls {
            Some(tls) => Box::new(Box::pin(tls.connect(DOMAIN.try_into()?, stream)).await?),
            None => Box::new(stream),
        };
        Ok(Self { stream, host: address.to_owned(), buffer: Vec::with_capacity(BUFFER_BYTES) })
    }

    /// Posts a form. A status other than 2xx is an error.
    pub async fn post(&mut self, path: &str, cookie: &str, form: &str) -> Result<Answer> {
        let Self { stream, host, buffer } = self;
        buffer.clear();
        write!(
            buffer,
            "POST {path} HTTP/1.1\r\nhost: {host}\r\ncookie: {cookie}\r\ncontent-type: {FORM}\r\n\
             content-length: {}\r\n\r\n{form}",
            form.len()
        )?;
        stream.write_all(buffer).await?;
        buffer.clear();
        loop {
            ensure!(stream.read_buf(buffer).await? > 0, "{path} closed the connection");
            if let Some(answer) = parse(buffer).with_context(|| format!("from {path}"))? {
                return Ok(answer);
            }
        }
    }
}

/// Returns `None` until the whole answer has come.
fn parse(received: &[u8]) -> Result<Option<Answer>> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut head = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(start) = head.parse(received)? else { return Ok(None) };
    let header = |name: &str| {
        str::from_utf8(head.headers.iter().find(|header| header.name == name)?.value).ok()
    };
    let length: usize = header("content-length").context("an answer has no length")?.parse()?;
    let Some(body) = received.get(start..start + length) else { return Ok(None) };
    let body = Bytes::copy_from_slice(body);
    ensure!(matches!(head.code, Some(200..300)), "the answer was {:?}: {body:?}", head.code);
    let cookie = header("set-cookie").and_then(|value| value.split(';').next()).map(String::from);
    Ok(Some(Answer { body, cookie }))
}
