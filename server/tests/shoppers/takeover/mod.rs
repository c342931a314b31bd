//! Tests of the guards against getting into, keeping a hold on, or learning about another's account.

mod lockout;
mod strangers;

use reqwest::Method;
use serde_json::Value;

use crate::support::{Answer, Client};

const KAI: &str = "kai@x.example";

async fn account_of(who: &Client) -> String {
    who.get("/account").await.expect(200).field("id")
}

async fn delete(who: &Client, path: &str, proof: Value) -> Answer {
    Answer::to(who.api(Method::DELETE, path).json(&proof)).await
}
