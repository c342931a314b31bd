//! Tests of orders that are shipped.

mod addresses;
mod packing;

use serde_json::{Value, json};

use crate::support::{Answer, App, Checkout, Client, SaleUnderTest, Shop};

/// A shop whose one sale ships to the US and Britain for $7.
struct Shipper {
    app: App,
    shop: Shop,
    checkout: Checkout,
    sale: SaleUnderTest,
}

fn address(street: &str) -> Value {
    json!({ "name": "Ana Ruiz", "lines": [street], "city": "Albany", "region": "NY", "postal_code": "12207", "country": "US" })
}

/// Returns the path of an order for its buyer.
fn own(order: &Answer) -> String {
    format!("/orders/{}", order.field("id"))
}

impl Shipper {
    async fn start(app: App) -> Self {
        let shop = app.shop().await;
        let fields =
            json!({ "delivery": "shipping", "shipping_fee": 700, "ships_to": ["us", "UK"] });
        let (sale, checkout) = (shop.sale(&[("A", 9, 3)], fields).await, shop.checkout().await);
        Self { app, shop, checkout, sale }
    }

    /// Returns the path of an order for its shop.
    fn path(&self, order: &Answer) -> String {
        format!("{}{}", self.shop.path, own(order))
    }

    async fn unpaid(&self, buyer: &Client, street: &str) -> Answer {
        let order = self.sale.buy(buyer, 0, 1).await.expect(201);
        buyer.put(&format!("{}/address", own(&order)), address(street)).await.expect(200)
    }

    async fn paid(&self, buyer: &Client, street: &str) -> Answer {
        self.checkout.settle(&self.unpaid(buyer, street).await, "pay 1").await.expect(200)
    }

    async fn fulfil(&self, order: &Answer, body: Value) -> Answer {
        self.checkout.client.post(&format!("{}/fulfil", self.path(order)), body).await
    }

    async fn stored(&self, order: &Answer) -> Value {
        self.shop.owner.get(&self.path(order)).await.expect(200).json
    }
}
