//! Tests of who counts as one person: mailboxes, numbers, guests who join, and shops' customers.

mod holders;
mod joining;
mod mailboxes;
mod shop_claims;

use serde_json::json;
use sqlx::{AssertSqlSafe, Executor, MySqlConnection};

use crate::support::{Answer, App, Checkout, Client, lines};

/// Signs in by a code, in place of `who`'s session.
async fn prove(app: &App, who: &Client, to: &str) -> Client {
    app.sign_in_by_code(who, to).await
}

async fn id_of(who: &Client) -> String {
    who.get("/account").await.expect(200).field("id")
}

/// Returns the codes in a wallet, newest first.
async fn wallet(who: &Client) -> Vec<String> {
    let coupons = who.get("/wallet").await.items();
    coupons.iter().map(|coupon| coupon["code"].as_str().unwrap().to_owned()).collect()
}

async fn quote(checkout: &Checkout, holder: &str, code: &str) -> Answer {
    checkout.quote(json!({ "codes": [code], "holder": holder, "lines": lines(&[1000]) })).await
}

/// Locks the rows that `from` names, until the connection rolls back.
async fn lock(app: &App, from: &str) -> MySqlConnection {
    let mut holder = app.mysql().await;
    let lock = format!("BEGIN; SELECT 1 FROM {from} FOR UPDATE");
    holder.execute(AssertSqlSafe(lock)).await.unwrap();
    holder
}

fn sorted_gists(answers: &[Answer]) -> Vec<String> {
    let mut gists = Vec::from_iter(answers.iter().map(Answer::gist));
    gists.sort();
    gists
}
