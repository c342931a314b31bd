//! Tests of raffles: one entry for all sizes, withdrawals, exclusions, and the winners' time to pay.

mod entering;
mod excluding;
mod winning;

use serde_json::{Value, json};

use super::DrawUnderTest;
use crate::support::{Answer, Client, Shop};

/// Publishes a draw of one pair in each of two sizes, and returns the sale's path and the draws.
/// `fields` are added to the sale's.
async fn shoe(shop: &Shop, mut fields: Value) -> (String, [DrawUnderTest; 2]) {
    let sizes = json!([{ "label": "US 8" }, { "label": "US 9" }]);
    let product =
        json!({ "sku": "AIR", "name": "Air Runner", "price": 9000, "stock": 3, "sizes": sizes });
    shop.owner.post(&format!("{}/products", shop.path), product).await.expect(201);
    fields["allocation"] = json!("draw");
    let sale = shop.draft_sale(&[("AIR-US8", 1, 1), ("AIR-US9", 1, 1)], fields).await;
    sale.step("publish").await.expect(200);
    let draws = [0, 1].map(|size| DrawUnderTest(format!("/offers/{}", sale.offers[size])));
    (sale.path, draws)
}

impl DrawUnderTest {
    fn id(&self) -> &str {
        self.0.rsplit('/').next().unwrap()
    }

    async fn enter(&self, shopper: &Client) -> Answer {
        self.send(shopper, &self.ticket(shopper).await).await
    }

    async fn withdraw(&self, shopper: &Client) -> Answer {
        shopper.delete(&format!("{}/entries/mine", self.0)).await
    }

    /// Returns the path of the shop's list of entrants, which the page and the API share.
    fn entrants_path(&self, shop: &Shop) -> String {
        format!("{}/draws/{}/entrants", shop.path, self.id())
    }

    fn exclusion_path(&self, shop: &Shop, entry: &str) -> String {
        format!("{}/draws/{}/exclusions/{entry}", shop.path, self.id())
    }

    async fn entrants(&self, shop: &Shop, query: &str) -> Answer {
        shop.owner.get(&format!("{}?{query}", self.entrants_path(shop))).await.expect(200)
    }

    async fn exclude(&self, shop: &Shop, entry: &str) -> Answer {
        shop.owner.put(&self.exclusion_path(shop, entry), json!({})).await
    }
}

/// Returns the ids in a page of a list, in ascending order.
fn ids(page: &Answer) -> Vec<String> {
    sorted(page.items().iter().map(|item| item["id"].as_str().unwrap()))
}

fn sorted(ids: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut ids = Vec::from_iter(ids.into_iter().map(|id| id.to_string()));
    ids.sort_by_key(|id| id.parse::<u64>().unwrap());
    ids
}
