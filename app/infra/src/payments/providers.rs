//! A node's HTTP client for payment providers, and the pace of each account's calls.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use reqwest::{Client, redirect::Policy};

use super::{
    provider::{Credentials, Provider},
    stripe::{self, Http, Stripe},
};
use crate::{http_client::use_ring_for_tls, pace::Pace};

/// The demo's key, which leads to its stand-in for Stripe and is never sent anywhere else.
pub const PRETEND_KEY: &str = "sk_test_pretend";
const TIMEOUT: Duration = Duration::from_secs(15);
/// An idle connection is used again only for this long, since routers forget them silently.
const MAX_IDLE: Duration = Duration::from_secs(20);
const PACE_IDLE: Duration = Duration::from_secs(600);

pub struct Providers {
    stripe_url: Option<String>,
    pretend_url: OnceLock<String>,
    /// The client is made on first use, since it reads the system's certificates.
    client: OnceLock<Result<Client, String>>,
    paces: moka::sync::Cache<(u64, Duration), Arc<Pace>>,
}

impl Providers {
    /// `stripe_url` replaces Stripe's own address.
    pub fn new(stripe_url: Option<&str>) -> Self {
        Self {
            stripe_url: stripe_url.map(|url| url.trim_end_matches('/').to_owned()),
            pretend_url: OnceLock::new(),
            client: OnceLock::new(),
            paces: moka::sync::Cache::builder().time_to_idle(PACE_IDLE).build(),
        }
    }

    /// Names the address of the demo's stand-in.
    pub fn pretend_at(&self, url: &str) {
        _ = self.pretend_url.set(url.to_owned());
    }

    /// True if the provider would post to this address. Stripe itself posts only by HTTPS.
    pub fn can_post_to(&self, url: &str) -> bool {
        self.stripe_url.is_some() || url.starts_with("https://")
    }

    /// Returns the account that has these credentials. All calls for one `owner` share a pace.
    pub fn account(&self, owner: u64, credentials: Credentials) -> Box<dyn Provider> {
        let gap = stripe::gap_between_calls(&credentials.key);
        let url = match credentials.key.as_str() {
            PRETEND_KEY => self.pretend_url.get().map(String::as_str),
            _ => Some(self.stripe_url.as_deref().unwrap_or(stripe::URL)),
        };
        let http = Http {
            client: match url {
                Some(_) => self.client.get_or_init(new_client).clone(),
                None => Err("this node does not run the demo".into()),
            },
            url: url.unwrap_or_default().to_owned(),
            secret_key: credentials.key,
            pace: self.paces.get_with((owner, gap), || Arc::new(Pace::new(gap))),
        };
        Box::new(Stripe { http, endpoint: credentials.endpoint })
    }
}

fn new_client() -> Result<Client, String> {
    use_ring_for_tls();
    // A redirect would carry a secret key to an address that the operator did not name.
    let client = Client::builder().redirect(Policy::none()).no_proxy().user_agent("Dibs");
    let client = client.timeout(TIMEOUT).connect_timeout(TIMEOUT / 2).pool_idle_timeout(MAX_IDLE);
    client.build().map_err(|error| format!("{:#}", anyhow::Error::from(error)))
}
