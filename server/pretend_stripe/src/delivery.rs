//! Signs events and posts them to webhook endpoints.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{body::Body, http::Request};
use hmac::{Hmac, KeyInit, Mac};
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use jiff::Timestamp;
use rand::seq::IndexedRandom;
use serde_json::Value;
use sha2::Sha256;
use tokio::{
    net::TcpStream,
    time::{sleep, timeout},
};
use url::{Position, Url};

/// The seconds before each try. In test mode Stripe tries again three times, over some hours.
const WAITS: [u64; 4] = [0, 1, 3, 9];
const TIMEOUT: Duration = Duration::from_secs(20);

/// An event on its way to one endpoint.
#[derive(Clone, Debug)]
pub struct Message {
    pub url: String,
    /// The endpoint's signing secret.
    pub secret: String,
    pub event: Value,
}

/// Sends messages. It connects only to the addresses that it was given, or else to loopback.
#[derive(Clone, Default)]
pub struct Sender {
    receivers: Arc<Mutex<Vec<SocketAddr>>>,
}

/// Returns the `Stripe-Signature` of a body that is sent at `time`, in Unix seconds.
pub fn signature(secret: &str, time: i64, body: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes any key");
    mac.update(format!("{time}.{body}").as_bytes());
    format!("t={time},v1={}", hex::encode(mac.finalize().into_bytes()))
}

impl Sender {
    pub fn set_receivers(&self, addresses: Vec<SocketAddr>) {
        *self.receivers.lock().unwrap_or_else(PoisonError::into_inner) = addresses;
    }

    /// Sends a message until it is answered with 2xx, or its tries are used up.
    pub async fn deliver(self, message: Message) {
        for wait in WAITS {
            sleep(Duration::from_secs(wait)).await;
            if let Ok(Some(200..300)) = timeout(TIMEOUT, self.send(&message)).await {
                return;
            }
        }
    }

    /// Signs a message and sends it once. Returns the answer's status, if one came.
    pub async fn send(&self, message: &Message) -> Option<u16> {
        // Stripe indents its events, so a receiver that signs what it has parsed gets it wrong.
        let (url, body) = (Url::parse(&message.url).ok()?, format!("{:#}", message.event));
        let signature = signature(&message.secret, Timestamp::now().as_second(), &body);
        let request = Request::post(&url[Position::BeforePath..])
            .header("host", &url[Position::BeforeHost..Position::AfterPort])
            .header("content-type", "application/json; charset=utf-8")
            .header("stripe-signature", signature)
            .body(Body::from(body))
            .ok()?;
        let stream = TcpStream::connect(self.address_for(&url)?).await.ok()?;
        let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await.ok()?;
        tokio::spawn(connection);
        Some(sender.send_request(request).await.ok()?.status().as_u16())
    }

    fn address_for(&self, url: &Url) -> Option<SocketAddr> {
        let receivers = self.receivers.lock().unwrap_or_else(PoisonError::into_inner);
        let named: Option<SocketAddr> = url[Position::BeforeHost..Position::AfterPort].parse().ok();
        receivers.choose(&mut rand::rng()).copied().or(named.filter(|it| it.ip().is_loopback()))
    }
}
