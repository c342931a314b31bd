//! Helpers for products, deductions, sales and orders.

use serde_json::{Value, json};

use super::{Answer, App, Checkout, Client, Shop, in_minutes};

#[derive(Clone)]
pub struct SaleUnderTest {
    pub owner: Client,
    pub path: String,
    pub offers: Vec<String>,
}

pub fn units(lines: &[(&str, i64)]) -> Value {
    json!({ "lines": Value::from_iter(lines.iter().map(|(sku, n)| json!({ "sku": sku, "quantity": n }))) })
}

impl Shop {
    pub async fn product(&self, sku: &str, stock: i64) -> Answer {
        let product =
            json!({ "sku": sku, "name": format!("Shoe {sku}"), "price": 9000, "stock": stock });
        self.owner.post(&format!("{}/products", self.path), product).await
    }

    pub async fn available(&self, sku: &str) -> i64 {
        self.owner.get(&format!("{}/products/{sku}", self.path)).await.number("available")
    }

    pub async fn restock(&self, sku: &str, quantity: i64) -> Answer {
        self.owner
            .post(&format!("{}/products/{sku}/restock", self.path), json!({ "quantity": quantity }))
            .await
    }

    /// Creates a draft sale whose window has begun. Each offer is a SKU, its stock and its
    /// per-person limit, and `fields` override the defaults.
    pub async fn schedule(&self, offers: &[(&str, i64, i64)], fields: Value) -> Answer {
        let offer = |(sku, stock, most): &(&str, i64, i64)| json!({ "sku": sku, "price": 5000, "stock": stock, "per_person": most });
        let mut sale = json!({
            "name": "Friday", "opens_at": in_minutes(-1), "closes_at": in_minutes(60),
            "pay_within_seconds": 600, "offers": Value::from_iter(offers.iter().map(offer)),
        });
        sale.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.owner.post(&format!("{}/flash-sales", self.path), sale).await
    }

    pub async fn draft_sale(&self, offers: &[(&str, i64, i64)], fields: Value) -> SaleUnderTest {
        let made = self.schedule(offers, fields).await.expect(201);
        let offers = made.json["offers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|offer| offer["id"].as_str().unwrap().into());
        SaleUnderTest {
            owner: self.owner.clone(),
            path: format!("{}/flash-sales/{}", self.path, made.field("id")),
            offers: offers.collect(),
        }
    }

    /// Publishes a sale of new products, each with ten more units than are offered.
    pub async fn sale(&self, offers: &[(&str, i64, i64)], fields: Value) -> SaleUnderTest {
        for (sku, stock, _) in offers {
            self.product(sku, stock + 10).await.expect(201);
        }
        let sale = self.draft_sale(offers, fields).await;
        sale.step("publish").await.expect(200);
        sale
    }
}

impl SaleUnderTest {
    pub async fn step(&self, step: &str) -> Answer {
        self.owner.post(&format!("{}/{step}", self.path), json!({})).await
    }

    pub async fn sold(&self, offer: usize) -> i64 {
        self.owner.get(&self.path).await.json["offers"][offer]["sold"].as_i64().unwrap()
    }

    pub async fn ticket(&self, shopper: &Client, offer: usize) -> Answer {
        shopper.post(&format!("/offers/{}/tickets", self.offers[offer]), json!({})).await
    }

    pub async fn order(
        &self,
        shopper: &Client,
        offer: usize,
        ticket: &str,
        quantity: i64,
    ) -> Answer {
        shopper
            .post(
                &format!("/offers/{}/orders", self.offers[offer]),
                json!({ "ticket": ticket, "quantity": quantity }),
            )
            .await
    }

    pub async fn buy(&self, shopper: &Client, offer: usize, quantity: i64) -> Answer {
        self.order(
            shopper,
            offer,
            &self.ticket(shopper, offer).await.expect(201).field("ticket"),
            quantity,
        )
        .await
    }
}

impl Checkout {
    /// Sends a deduction or a return. `path` is the deduction's reference, or
    /// `{ref}/returns/{ref}`.
    pub async fn deduct(&self, path: &str, lines: &[(&str, i64)]) -> Answer {
        self.client.put(&format!("{}/deductions/{path}", self.shop), units(lines)).await
    }

    /// Settles an order. `how` is `pay X` with the payment's reference, `cancel` or `refund`.
    pub async fn settle(&self, order: &Answer, how: &str) -> Answer {
        let (verb, body) = how
            .split_once(' ')
            .map_or((how, json!({})), |(verb, name)| (verb, json!({ "payment_ref": name })));
        self.client.post(&format!("{}/orders/{}/{verb}", self.shop, order.field("id")), body).await
    }

    pub async fn order_status(&self, order: &Answer) -> String {
        self.client
            .get(&format!("{}/orders/{}", self.shop, order.field("id")))
            .await
            .field("status")
    }
}

impl App {
    pub async fn make_late(&self, order: &Answer) {
        let id = order.field("id");
        self.sql(&format!(
            "UPDATE orders SET expires_at = created_at, lapses_at = created_at WHERE id = {id}"
        ))
        .await;
    }

    /// Makes an order overdue, and waits for a worker to expire it and give its units back.
    pub async fn lapse(&self, order: &Answer) {
        self.make_late(order).await;
        let expired = format!(
            "SELECT COUNT(*) FROM orders WHERE state = 'expired' AND id = {}",
            order.field("id")
        );
        super::eventually("the order lapsed", async || self.count(&expired).await == 1).await;
    }
}
