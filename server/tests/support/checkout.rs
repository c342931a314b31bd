//! Helpers that act as a shop's online checkout, calling with an API key.

use serde_json::{Value, json};

use super::{Answer, App, Client, DropUnderTest, Shop};

#[derive(Clone)]
pub struct Checkout {
    pub client: Client,
    pub shop: String,
}

/// Builds cart lines of one unit at each price, with the ids `a`, `b`, … and the SKUs `A`, `B`, ….
pub fn lines(prices: &[i64]) -> Value {
    let line = |(id, price): (char, &i64)| json!({ "id": id, "sku": id.to_ascii_uppercase(), "quantity": 1, "unit_price": price });
    ('a'..).zip(prices).map(line).collect()
}

pub fn cart(codes: &[&str], prices: &[i64]) -> Value {
    json!({ "codes": codes, "lines": lines(prices) })
}

impl Shop {
    pub async fn key(&self, scope: &str) -> Client {
        let made = self
            .owner
            .post(&format!("{}/api-keys", self.path), json!({ "name": "Web shop", "scope": scope }))
            .await;
        self.owner.with_key(&made.expect(201).field("key"))
    }

    /// Publishes an automatic offer with no limit per person. `fields` override the defaults.
    pub async fn automatic(&self, fields: Value) -> DropUnderTest {
        let mut all = json!({ "audience": "automatic", "per_person": null, "stock": 1000 });
        all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.publish(all).await
    }

    pub async fn checkout(&self) -> Checkout {
        Checkout { client: self.key("checkout").await, shop: self.path.clone() }
    }
}

impl App {
    pub async fn with_checkout() -> (Self, Shop, Checkout) {
        let app = Self::start().await;
        let shop = app.shop().await;
        let checkout = shop.checkout().await;
        (app, shop, checkout)
    }

    /// Moves every hold's expiry earlier by `seconds`, as if that time had passed.
    pub async fn age_holds(&self, seconds: u32) {
        let earlier = format!("SET held_until = held_until - INTERVAL {seconds} SECOND");
        self.sql(&format!("BEGIN; UPDATE redemptions {earlier}; UPDATE coupons {earlier}; COMMIT"))
            .await;
    }

    pub async fn expire(&self, code: &str) {
        self.sql(&format!(
            "UPDATE coupons SET issued_at = issued_at - INTERVAL 1 DAY, \
             expires_at = UTC_TIMESTAMP(3) - INTERVAL 1 SECOND WHERE code = '{code}'"
        ))
        .await;
    }
}

impl Checkout {
    pub fn path(&self, order: &str) -> String {
        format!("{}/redemptions/{order}", self.shop)
    }

    pub async fn quote(&self, cart: Value) -> Answer {
        self.client.post(&format!("{}/quotes", self.shop), cart).await
    }

    pub async fn hold(&self, order: &str, cart: Value) -> Answer {
        self.client.put(&self.path(order), cart).await
    }

    /// Ends a hold. `how` is `confirm` or `release`.
    pub async fn end(&self, order: &str, how: &str) -> Answer {
        self.client.post(&format!("{}/{how}", self.path(order)), json!({})).await
    }

    pub async fn buy(&self, order: &str, cart: Value) -> Answer {
        self.hold(order, cart).await.expect(201);
        self.end(order, "confirm").await.expect(200)
    }

    pub async fn refund(&self, order: &str, name: &str, lines: &[(&str, i64)]) -> Answer {
        let lines: Value = lines.iter().map(|(id, n)| json!({ "id": id, "quantity": n })).collect();
        self.client
            .put(&format!("{}/refunds/{name}", self.path(order)), json!({ "lines": lines }))
            .await
    }

    pub async fn status(&self, order: &str) -> String {
        self.client.get(&self.path(order)).await.expect(200).field("status")
    }
}

impl App {
    /// Runs each statement that damages one table, checks that the audit reports it, and restores
    /// the table.
    pub async fn assert_audit_names(&self, cases: &[(&str, &str)]) {
        for (damage, complaint) in cases {
            self.assert_books_balance().await;
            let table =
                damage.split(' ').find(|word| word.starts_with(char::is_lowercase)).unwrap();
            self.sql(&format!("CREATE TABLE sound AS SELECT * FROM {table}; {damage}")).await;
            let mismatches = self.mismatches().await;
            assert!(
                mismatches.iter().any(|line| line.contains(complaint)),
                "{damage}: {mismatches:?}"
            );
            self.sql(&format!(
                "SET foreign_key_checks = 0; DELETE FROM {table}; INSERT INTO {table} SELECT * FROM sound; DROP TABLE sound"
            ))
            .await;
        }
    }
}
