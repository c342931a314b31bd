//! Helpers that sign in as a guest, or as a shop's customer.

use serde_json::json;

use super::{Answer, App, Client, Shop};

impl App {
    pub async fn guest(&self) -> Client {
        let visitor = self.visitor();
        visitor.with_cookie(&visitor.post("/guests", json!({})).await.expect(201).cookie())
    }
}

impl Shop {
    /// Makes a sign-in link. `next` may be empty.
    pub async fn sign_in_link(&self, customer: &str, next: &str) -> Answer {
        let body = json!({ "customer": customer, "next": next });
        self.owner.post(&format!("{}/sign-in-links", self.path), body).await
    }

    /// Signs in by a link as the customer who has this id in the shop's own system.
    pub async fn customer(&self, id: &str) -> Client {
        let token = self.sign_in_link(id, "").await.expect(201).field("token");
        let visitor = self.owner.with_cookie("");
        let opened = visitor.post("/session", json!({ "token": token })).await.expect(200);
        visitor.with_cookie(&opened.cookie())
    }
}
