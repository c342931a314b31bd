//! Carries the ACME library's requests to the authority.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{Request, Response, header::RETRY_AFTER};
use http_body_util::BodyExt;
use instant_acme::{BodyWrapper, BytesResponse, Error, HttpClient};
use reqwest::{Body, Certificate, redirect::Policy};

use crate::http_client::use_ring_for_tls;

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct AcmeOptions {
    pub domain: String,
    /// The URL of the authority's directory.
    pub authority: String,
    /// The PEM roots that replace the system's, for the connection to the authority.
    pub roots: Option<Vec<u8>>,
}

/// Sends the requests of one order. Clones share what it has heard.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    /// How long a refusal asked Dibs to wait. The library drops that header.
    retry_after: Arc<OnceLock<Duration>>,
}

impl Client {
    pub fn new(options: &AcmeOptions) -> reqwest::Result<Self> {
        use_ring_for_tls();
        let mut builder =
            reqwest::Client::builder().redirect(Policy::none()).no_proxy().timeout(TIMEOUT);
        if let Some(roots) = &options.roots {
            builder = builder.tls_certs_only(Certificate::from_pem_bundle(roots)?);
        }
        Ok(Self { http: builder.https_only(true).build()?, retry_after: Arc::default() })
    }

    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after.get().copied()
    }

    async fn send(self, request: Request<BodyWrapper<Bytes>>) -> reqwest::Result<BytesResponse> {
        let (parts, body) = request.into_parts();
        let Ok(body) = body.collect().await;
        let request = Request::from_parts(parts, body.to_bytes());
        let response = self.http.execute(reqwest::Request::try_from(request)?).await?;
        let header = response.headers().get(RETRY_AFTER);
        let seconds = header.and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
        if let Some(seconds) = seconds.filter(|_| !response.status().is_success()) {
            _ = self.retry_after.set(Duration::from_secs(seconds));
        }
        Ok(BytesResponse::from(Response::<Body>::from(response)))
    }
}

impl HttpClient for Client {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> BoxFuture<'static, Result<BytesResponse, Error>> {
        let client = self.clone();
        Box::pin(async move {
            client.send(request).await.map_err(|error| {
                Error::Other(anyhow::Error::from(error).root_cause().to_string().into())
            })
        })
    }
}
