//! Tests of who may take part in a drop or a sale, and the helpers that they share.

mod draws;
mod editing;
mod tickets;

use serde_json::{Value, json};

use crate::support::{Answer, App, Client, Shop};

struct ListUnderTest {
    id: String,
    owner: Client,
    path: String,
}

impl ListUnderTest {
    async fn new(shop: &Shop, holders: &[&str]) -> Self {
        let lists = format!("{}/member-lists", shop.path);
        let id = shop.owner.post(&lists, json!({ "name": "Gold" })).await.expect(201).field("id");
        let list = Self { path: format!("{lists}/{id}"), owner: shop.owner.clone(), id };
        for holder in holders {
            list.add(holder).await;
        }
        list
    }

    async fn add(&self, holder: &str) {
        let added = self.owner.put(&format!("{}/members/{holder}", self.path), json!({})).await;
        assert!(added.status < 300, "{}", added.text);
    }

    async fn remove(&self, holder: &str) {
        let removed = self.owner.delete(&format!("{}/members/{holder}", self.path)).await;
        assert!(removed.status < 300, "{}", removed.text);
    }

    /// Returns the fields of an offer for this list's members.
    fn fields(&self) -> Value {
        json!({ "who": "members", "member_list_id": self.id })
    }
}

/// Returns the session that a shop's sign-in link opens for its customer.
async fn customer(app: &App, shop: &Shop, id: &str) -> Client {
    let links = format!("{}/sign-in-links", shop.path);
    let token = shop.owner.post(&links, json!({ "customer": id })).await.expect(201).field("token");
    let opened = app.visitor().post("/session", json!({ "token": token })).await.expect(200);
    app.visitor().with_cookie(&opened.cookie())
}

/// Sums up the answer to a request for a ticket: `ok`, or what the caller needs.
fn outcome(answer: Answer) -> String {
    if answer.status == 201 { "ok".into() } else { answer.expect(403).field("needs") }
}
