//! Helpers that sign in with a code. They read its digits from MySQL, so they need no worker.

use std::net::Ipv4Addr;

use dibs_engine::identity::{contacts, login_codes};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Answer, App, Client};

impl App {
    /// Signs in to `to`, such as `email:a@b.example`, in place of the client's session.
    pub async fn sign_in_by_code(&self, client: &Client, to: &str) -> Client {
        let (id, code) = self.new_login_code(client, to).await;
        client.with_cookie(&client.submit_login_code(&id, &code).await.expect(200).cookie())
    }

    /// Asks for a code, and returns its id and its digits.
    pub async fn new_login_code(&self, client: &Client, to: &str) -> (String, String) {
        let id = client.request_login_code(to).await.expect(202).field("id");
        let code = self.code_with_id(&id).await;
        (id, code)
    }

    /// Returns the digits of the newest code for an address or a number.
    pub async fn code_for(&self, to: &str) -> String {
        let select = sqlx::query_scalar(
            "SELECT seed FROM login_codes WHERE recipient = ? ORDER BY created_at DESC, id DESC LIMIT 1",
        );
        let select = select.bind(contacts::read(to, "US").unwrap().to_string().into_bytes());
        let seed: Vec<u8> = select.fetch_one(&mut self.mysql().await).await.unwrap();
        login_codes::digits(&self.options.secret, &seed)
    }

    pub async fn code_with_id(&self, id: &str) -> String {
        let select = sqlx::query_scalar("SELECT seed FROM login_codes WHERE id = ?").bind(row(id));
        let seed: Vec<u8> = select.fetch_one(&mut self.mysql().await).await.unwrap();
        login_codes::digits(&self.options.secret, &seed)
    }

    /// Makes a code older by this many seconds.
    pub async fn age_login_code(&self, id: &str, seconds: u32) {
        let older = ["created_at", "sent_at", "used_at"]
            .map(|column| format!("{column} = {column} - INTERVAL {seconds} SECOND"));
        self.sql(&format!("UPDATE login_codes SET {} WHERE id = {}", older.join(", "), row(id)))
            .await;
    }
}

/// Returns the row that a code's id starts with.
fn row(id: &str) -> u64 {
    u64::from_str_radix(&id[..16], 16).unwrap()
}

impl Client {
    /// Asks for a code from a network of its own, as one person in a crowd would.
    pub async fn request_login_code(&self, to: &str) -> Answer {
        let network = Ipv4Addr::from_bits((10 << 24) | (rand::random::<u32>() >> 8));
        self.request_login_code_from(&network.to_string(), json!({ "to": to })).await
    }

    pub async fn request_login_code_from(&self, network: &str, body: Value) -> Answer {
        let request = self.api(Method::POST, "/login-codes").header("x-forwarded-for", network);
        Answer::to(request.json(&body)).await
    }

    pub async fn submit_login_code(&self, id: &str, code: &str) -> Answer {
        self.post(&format!("/login-codes/{id}/session"), json!({ "code": code })).await
    }
}
