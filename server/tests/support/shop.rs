//! Helpers that set up a shop, its staff and its drops.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Answer, App, Client, eventually};

pub struct Shop {
    pub owner: Client,
    /// The shop's path, `/shops/{id}`, which is the same in the API and in the pages.
    pub path: String,
}

#[derive(Clone)]
pub struct DropUnderTest {
    pub id: String,
    pub owner: Client,
    pub path: String,
}

impl Shop {
    pub fn input() -> Value {
        json!({ "name": "Café", "currency": "USD", "time_zone": "America/New_York", "country": "US" })
    }

    pub async fn open(owner: Client) -> Self {
        let id = owner.post("/shops", Self::input()).await.expect(201).field("id");
        Self { owner, path: format!("/shops/{id}") }
    }

    /// Invites a new account to the staff, and returns it once it has accepted.
    pub async fn hire(&self, app: &App, invitation: Value) -> Client {
        let link = self
            .owner
            .post(&format!("{}/invitations", self.path), invitation)
            .await
            .expect(201)
            .field("link");
        let person = app.shopper().await;
        person.submit(link.strip_prefix(&app.url).unwrap(), &[]).await.expect(303);
        person
    }

    pub async fn branch(&self, name: &str) -> String {
        self.owner
            .post(&format!("{}/branches", self.path), json!({ "name": name }))
            .await
            .expect(201)
            .field("id")
    }

    /// Issues a coupon from a new template, and returns its code.
    pub async fn coupon(&self, fields: Value) -> String {
        self.publish(fields).await.give("email:ana@example.com").await.expect(201).field("code")
    }

    pub async fn status_of(&self, code: &str) -> String {
        let found = self.owner.get(&format!("{}/coupons?code={code}", self.path)).await.items();
        found[0]["status"].as_str().unwrap().to_owned()
    }

    /// Creates a template. `fields` override the defaults.
    pub async fn create(&self, fields: Value) -> Answer {
        let discount = json!({ "kind": "amount", "amount": 300 });
        let mut body =
            json!({ "name": "Lunch", "discount": discount, "stock": 10, "per_person": 1 });
        body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.owner.post(&format!("{}/templates", self.path), body).await
    }

    pub async fn draft(&self, fields: Value) -> DropUnderTest {
        let id = self.create(fields).await.expect(201).field("id");
        DropUnderTest {
            path: format!("{}/templates/{id}", self.path),
            owner: self.owner.clone(),
            id,
        }
    }

    pub async fn publish(&self, fields: Value) -> DropUnderTest {
        let drop = self.draft(fields).await;
        drop.step("publish").await.expect(200);
        drop
    }
}

impl DropUnderTest {
    pub async fn step(&self, step: &str) -> Answer {
        self.owner.post(&format!("{}/{step}", self.path), json!({})).await
    }

    pub async fn give(&self, holder: &str) -> Answer {
        self.give_as(&rand::random::<u64>().to_string(), holder).await
    }

    pub async fn give_as(&self, reference: &str, holder: &str) -> Answer {
        let path =
            self.path.replace(&format!("templates/{}", self.id), &format!("coupons/{reference}"));
        self.owner.put(&path, json!({ "template_id": self.id, "holder": holder })).await
    }

    pub async fn edit(&self, fields: Value) -> Answer {
        self.owner.patch(&self.path, fields).await
    }

    /// Moves the closing to a moment from now, and waits for it. A slow request finds that moment
    /// passed, and is made again.
    pub async fn close(&self) {
        let soon =
            || json!({ "closes_at": (Timestamp::now() + Duration::from_millis(300)).to_string() });
        eventually("the closing was moved", async || self.edit(soon()).await.status == 200).await;
        eventually("it closed", async || self.stored().await["phase"] == "closed").await;
    }

    pub async fn restock(&self, quantity: i64) -> Answer {
        self.owner.post(&format!("{}/restock", self.path), json!({ "quantity": quantity })).await
    }

    pub async fn stored(&self) -> Value {
        self.owner.get(&self.path).await.expect(200).json
    }

    pub async fn ask_ticket(&self, shopper: &Client) -> Answer {
        shopper.post(&format!("/drops/{}/tickets", self.id), json!({})).await
    }

    pub async fn ticket(&self, shopper: &Client) -> String {
        self.ask_ticket(shopper).await.expect(201).field("ticket")
    }

    pub async fn claim(&self, shopper: &Client, ticket: &str) -> Answer {
        shopper.post(&format!("/drops/{}/claims", self.id), json!({ "ticket": ticket })).await
    }

    pub async fn grab(&self, shopper: &Client) -> Answer {
        self.claim(shopper, &self.ticket(shopper).await).await
    }
}
