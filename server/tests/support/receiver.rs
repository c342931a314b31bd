//! A webhook receiver on loopback. `/ok` accepts a message, `/flaky` only from the second try,
//! `/moved` redirects to `/ok`, and `/stuck` never answers. `/flaky` refuses with a long page.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use serde_json::{Value, json};

use super::{Answer, App, Shop, eventually};

#[derive(Clone)]
pub struct Call {
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
}

#[derive(Clone)]
pub struct Receiver {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Receiver {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let receiver = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            calls: Arc::default(),
        };
        let own = receiver.clone();
        let take = async move |Path(path): Path<String>, headers: HeaderMap, body: String| {
            own.calls.lock().unwrap().push(Call { path: path.clone(), headers, body });
            let status = match &*path {
                "stuck" => std::future::pending().await,
                "moved" => StatusCode::TEMPORARY_REDIRECT,
                "flaky" if own.calls("flaky").len() == 1 => StatusCode::INTERNAL_SERVER_ERROR,
                _ => StatusCode::NO_CONTENT,
            };
            let said =
                if status.is_server_error() { "<b>Oops</b>".repeat(500) } else { String::new() };
            (status, [("location", "/ok")], said)
        };
        tokio::spawn(
            axum::serve(listener, Router::new().route("/{path}", post(take))).into_future(),
        );
        receiver
    }

    /// Starts a receiver, and a node with workers that is allowed to reach it.
    pub async fn with_app() -> (Self, App) {
        (Self::start().await, App::start_with(Self::allow).await.with_workers())
    }

    /// Lets a node reach receivers.
    pub fn allow(options: &mut dibs_engine::Options) {
        options.webhook_networks = vec!["127.0.0.1/32".parse().unwrap()];
    }

    pub async fn subscribe(&self, shop: &Shop, path: &str, events: &[&str]) -> Answer {
        let webhook = json!({ "url": format!("{}/{path}", self.url), "events": events });
        shop.owner.post(&format!("{}/webhooks", shop.path), webhook).await
    }

    pub fn calls(&self, path: &str) -> Vec<Call> {
        self.calls.lock().unwrap().iter().filter(|call| call.path == path).cloned().collect()
    }

    /// Waits until `/ok` has received that many items of an event type, and returns them grouped by
    /// message.
    pub async fn messages(&self, kind: &str, items: usize) -> Vec<Vec<Value>> {
        let so_far = || -> Vec<Vec<Value>> {
            let bodies = self
                .calls("ok")
                .into_iter()
                .map(|call| serde_json::from_str::<Value>(&call.body).unwrap());
            bodies
                .filter(|body| body["type"] == kind)
                .map(|body| body["items"].as_array().unwrap().clone())
                .collect()
        };
        eventually(kind, async || so_far().iter().map(Vec::len).sum::<usize>() >= items).await;
        so_far()
    }

    pub async fn item(&self, kind: &str) -> Value {
        self.messages(kind, 1).await.concat().remove(0)
    }
}
