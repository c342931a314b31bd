//! Receives both shops' mail and webhook messages on loopback. What the quiet shop waits for is
//! reported to it, and the greedy shop's is counted.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    routing::post,
};
use hyper::body::Bytes;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::oneshot,
};

use super::counts::{Count, Counts};
use crate::baseline;

/// This is ten times the default, so that the greedy shop's mail is a load and not only a backlog.
const MAILS_PER_SECOND: &str = "100";
/// Every address of [`crate::lists::address`] ends with this.
const LIST_DOMAIN: &str = "@example.com";

/// The receivers are an SMTP server and an HTTP server, which run on threads of their own.
#[derive(Clone)]
pub struct Receivers {
    smtp_url: String,
    http_address: String,
    arrivals: Arc<Arrivals>,
}

#[derive(Default)]
struct Arrivals {
    /// Holds whom to tell of a mail to an address, or of an event about a template of a name.
    awaited: Mutex<HashMap<String, oneshot::Sender<()>>>,
    counts: Counts,
}

impl Receivers {
    pub fn start() -> Result<Self> {
        let smtp = std::net::TcpListener::bind("127.0.0.1:0")?;
        smtp.set_nonblocking(true)?;
        let smtp_url = format!("smtp://{}?tls=none", smtp.local_addr()?);
        let arrivals = Arc::new(Arrivals::default());
        let state = arrivals.clone();
        let http_address = baseline::serve_in_background(async move {
            tokio::spawn(serve_smtp(TcpListener::from_std(smtp)?, state.clone()));
            Ok(Router::new()
                .route("/quiet", post(quiet_message))
                .route("/greedy", post(greedy_message))
                .layer(DefaultBodyLimit::disable())
                .with_state(state))
        })?;
        Ok(Self { smtp_url, http_address, arrivals })
    }

    /// Returns the settings with which a node sends to these receivers.
    pub fn settings(&self) -> [(&str, &str); 2] {
        [("DIBS_SMTP_URL", self.smtp_url.as_str()), ("DIBS_MAIL_RATE", MAILS_PER_SECOND)]
    }

    /// Returns the URL for the webhook of a shop, which is `quiet` or `greedy`.
    pub(super) fn webhook_url(&self, shop: &str) -> String {
        format!("http://{}/{shop}", self.http_address)
    }

    /// Starts to wait for a mail to the address `name`, or an event about the template of that name.
    pub(super) fn expect(&self, name: &str) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        self.arrivals.awaited().insert(name.to_owned(), sender);
        receiver
    }

    pub(super) fn counts(&self) -> &Counts {
        &self.arrivals.counts
    }
}

impl Arrivals {
    fn awaited(&self) -> MutexGuard<'_, HashMap<String, oneshot::Sender<()>>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self, name: &str) {
        if let Some(sender) = self.awaited().remove(name) {
            _ = sender.send(());
        }
    }
}

async fn quiet_message(State(arrivals): State<Arc<Arrivals>>, Json(message): Json<Value>) {
    let items = message["items"].as_array().into_iter().flatten();
    items.filter_map(|item| item["name"].as_str()).for_each(|name| arrivals.announce(name));
}

async fn greedy_message(State(arrivals): State<Arc<Arrivals>>, _body: Bytes) {
    arrivals.counts.add(Count::Webhooks, 1);
}

async fn serve_smtp(listener: TcpListener, arrivals: Arc<Arrivals>) {
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(accept_mails(stream, arrivals.clone()));
    }
}

/// Accepts every mail on one connection, until the client closes it. It offers no extensions.
async fn accept_mails(stream: TcpStream, arrivals: Arc<Arrivals>) -> Result<()> {
    stream.set_nodelay(true)?;
    let (reader, mut writer) = stream.into_split();
    let (mut lines, mut recipient) = (BufReader::new(reader).lines(), String::new());
    writer.write_all(b"220 localhost\r\n").await?;
    while let Some(command) = lines.next_line().await? {
        if let Some(address) = command.strip_prefix("RCPT TO:") {
            recipient = address.trim_matches(['<', '>']).to_owned();
        } else if command == "DATA" {
            writer.write_all(b"354 Go on\r\n").await?;
            while lines.next_line().await?.context("a mail was cut short")? != "." {}
            arrivals.announce(&recipient);
            arrivals.counts.add(Count::Mails, recipient.ends_with(LIST_DOMAIN).into());
        }
        let reply = if command == "QUIT" { "221 Bye\r\n" } else { "250 OK\r\n" };
        writer.write_all(reply.as_bytes()).await?;
    }
    Ok(())
}
