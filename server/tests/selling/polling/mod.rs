//! Tests of the lists' filters, by which a shop makes up for a missed webhook.

mod events;
mod filters;

use serde_json::Value;

use crate::support::Shop;

/// Returns the items on all the pages of one of a shop's lists. `list` ends in a query.
async fn read_all(shop: &Shop, list: &str) -> Vec<Value> {
    let (mut items, mut after) = (Vec::new(), String::new());
    loop {
        let page = shop.owner.get(&format!("{}/{list}&after={after}", shop.path)).await.expect(200);
        items.extend(page.items());
        match page.json["next"].as_str() {
            Some(next) => after = next.to_owned(),
            None => return items,
        }
    }
}

/// Returns the ids of what [`read_all`] does.
async fn ids(shop: &Shop, list: &str) -> Vec<String> {
    let items = read_all(shop, list).await;
    items.iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect()
}

/// Returns the statements that make a coupon expire now, with the timer that it has to itself.
fn expire(id: &str) -> String {
    format!(
        "SET @now = UTC_TIMESTAMP(3); UPDATE coupons SET expires_at = @now WHERE id = {id}; \
         UPDATE coupon_lots SET due_at = @now WHERE first_coupon = {id}"
    )
}
