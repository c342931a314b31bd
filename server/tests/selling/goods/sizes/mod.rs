//! Tests of products with sizes and several pictures, of restocking an offer, and of stock alerts.

mod forms;
mod restocking;
mod selling;

use serde_json::{Value, json};

use crate::support::{SaleUnderTest, Shop};

/// Publishes a sale of one shoe, with one unit in each of two sizes and two more of each in stock.
async fn shoe_sale(shop: &Shop, fields: Value) -> SaleUnderTest {
    let sizes = json!([{ "label": "US 8" }, { "label": "US 9" }]);
    let shoe =
        json!({ "sku": "AIR", "name": "Air Runner", "price": 9000, "stock": 3, "sizes": sizes });
    shop.owner.post(&format!("{}/products", shop.path), shoe).await.expect(201);
    let sale = shop.draft_sale(&[("AIR-US8", 1, 1), ("AIR-US9", 1, 1)], fields).await;
    sale.step("publish").await.expect(200);
    sale
}
