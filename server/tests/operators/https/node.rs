//! Runs the binary with a domain. This is the only place that gives it one, and always with pebble
//! as its authority.

use std::net::SocketAddr;

use reqwest::{Certificate, Method, redirect::Policy, tls::TlsInfo};
use tempfile::TempDir;

use super::pebble::Pebble;
use crate::support::{
    App, Client, SECRET,
    binary::{Serving, dibs},
    eventually, free_port,
};

pub const DOMAIN: &str = "coupons.example";

pub struct Node {
    pub process: Serving,
    pub https: Client,
    pub https_address: SocketAddr,
    /// A visitor to what stands for port 80.
    pub http: Client,
    _folder: TempDir,
}

impl Node {
    pub async fn start(app: &App, pebble: &Pebble, http_port: u16, flags: &[&str]) -> Self {
        Self::with_secret(app, SECRET, pebble, http_port, flags).await
    }

    pub async fn with_secret(
        app: &App,
        secret: &str,
        pebble: &Pebble,
        http_port: u16,
        flags: &[&str],
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let https_address = SocketAddr::from(([127, 0, 0, 1], free_port()));
        let mut command = dibs(folder.path(), &["serve", "--domain", DOMAIN]);
        command.args(&pebble.flags).args(settings(app, secret)).args(flags);
        command.arg(format!("--https-listen={https_address}"));
        command.arg(format!("--http-listen=127.0.0.1:{http_port}"));
        let process = Serving::spawn(folder.path(), &mut command).await;
        // Each request gets a connection of its own, and so sees the certificate of the moment.
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            .resolve(DOMAIN, https_address)
            .pool_max_idle_per_host(0)
            .tls_info(true)
            .tls_certs_only([Certificate::from_pem(pebble.root.as_bytes()).unwrap()]);
        let client = client.build().unwrap();
        Self {
            https: Client::over(client.clone(), &process.url),
            http: Client::over(client, &format!("http://127.0.0.1:{http_port}")),
            process,
            https_address,
            _folder: folder,
        }
    }

    /// Returns the certificate that it serves, if a handshake works and pebble's root vouches for it.
    pub async fn certificate(&self) -> Option<Vec<u8>> {
        let response = self.https.request(Method::GET, "/healthz").send().await.ok()?;
        Some(response.extensions().get::<TlsInfo>()?.peer_certificate()?.to_vec())
    }

    /// Waits until it serves a certificate other than `old`, and returns that.
    pub async fn new_certificate(&self, old: &[u8]) -> Vec<u8> {
        let is_new = async || self.certificate().await.is_some_and(|served| served != old);
        eventually("a new certificate is served", is_new).await;
        self.certificate().await.unwrap()
    }

    /// Returns the same caller, pointed at the port that needs no certificate.
    pub fn without_tls(&self, caller: &Client) -> Client {
        caller.at(&self.process.word_after("also answers at "))
    }

    pub async fn logs(&self, words: &str) {
        eventually(words, async || self.process.printed().contains(words)).await;
    }
}

/// Returns the flags for the app's servers, with any secret.
pub fn settings(app: &App, secret: &str) -> Vec<String> {
    app.settings().iter().map(|word| word.replace(SECRET, secret)).collect()
}
