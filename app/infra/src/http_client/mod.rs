//! Posts to addresses that users typed, which must not become a way into the operator's network.

mod filter;

use std::{sync::OnceLock, time::Duration};

use dibs_domain::{refusal::Reason, text};
use ipnet::IpNet;
use reqwest::{Client, Response, header::CONTENT_TYPE, redirect::Policy};
use url::Url;

use self::filter::Filter;

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_BODY_BYTES: usize = 1_000;

/// Says when the start of an answer's body is read. The operator may have allowed posts to a
/// private range, but that does not allow merchants to read what those servers answer.
#[derive(Clone, Copy)]
pub enum ReadBody {
    Never,
    IfPublic,
    Always,
}

pub struct WebhookClient {
    filter: Filter,
    /// The client is made on first use, since it reads the system's certificates.
    client: OnceLock<Result<Client, String>>,
}

/// Chooses ring as the TLS provider. A process must choose before it makes an HTTP client. Choosing
/// again changes nothing.
#[allow(deprecated, reason = "mail uses ring too, and the other provider is a large C build")]
pub fn use_ring_for_tls() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

impl WebhookClient {
    /// Makes a client that reaches only public addresses, and the private ranges in `allowed`.
    pub fn new(allowed: &[IpNet]) -> Self {
        use_ring_for_tls();
        Self { filter: Filter(allowed.into()), client: OnceLock::new() }
    }

    /// Parses a URL, and refuses one whose host is plainly private. What a name resolves to can
    /// change, so that is checked at each connection instead.
    pub fn check(&self, typed: &str) -> Result<Url, Reason> {
        let url = text::web_address(typed)?;
        if self.filter.allows_host(&url) { Ok(url) } else { Err(Reason::PrivateAddress) }
    }

    /// Posts JSON, and returns the answer's status and what was read of its body, or why there was
    /// no answer.
    pub async fn post_json(
        &self,
        url: &str,
        headers: &[(&'static str, String)],
        body: String,
        read: ReadBody,
    ) -> Result<(u16, Option<String>), String> {
        let url = self.check(url).map_err(|_| filter::REFUSAL)?;
        let mut request = self.client()?.post(url).header(CONTENT_TYPE, "application/json");
        for (name, value) in headers {
            request = request.header(*name, value);
        }
        match request.body(body).send().await {
            Ok(response) => {
                let (status, peer) = (response.status().as_u16(), response.remote_addr());
                let may_read = match read {
                    ReadBody::Never => false,
                    ReadBody::IfPublic => peer.is_some_and(|peer| filter::is_public(peer.ip())),
                    ReadBody::Always => true,
                };
                Ok((status, if may_read { Some(start_of(response).await) } else { None }))
            }
            Err(error) => Err(anyhow::Error::from(error.without_url()).root_cause().to_string()),
        }
    }

    fn client(&self) -> Result<&Client, String> {
        // A redirect or a proxy would go around the filter.
        let build = || {
            let client = Client::builder().redirect(Policy::none()).no_proxy().timeout(TIMEOUT);
            let client = client.dns_resolver(self.filter.clone()).user_agent("Dibs");
            client.build().map_err(|error| format!("{:#}", anyhow::Error::from(error)))
        };
        self.client.get_or_init(build).as_ref().map_err(Clone::clone)
    }
}

/// Reads the start of a body as text. One that breaks off gives what has come.
async fn start_of(mut response: Response) -> String {
    let mut bytes = Vec::new();
    while bytes.len() < MAX_BODY_BYTES {
        let Ok(Some(chunk)) = response.chunk().await else { break };
        bytes.extend_from_slice(&chunk);
    }
    bytes.truncate(MAX_BODY_BYTES);
    String::from_utf8_lossy(&bytes).into_owned()
}
