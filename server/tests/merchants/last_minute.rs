//! Tests the count of a template's last minute.

use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn the_last_minute_counts_the_coupons_that_were_issued_in_it() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.publish(json!({ "stock": 5_000 })).await;
    let old = drop.give("customer:1").await.expect(201).field("id");
    app.sql(&format!("UPDATE coupons SET id = 1 WHERE id = {old}")).await;
    let list = String::from_iter((0..1_203).map(|n| format!("n{n}@example.com\n")));
    assert_eq!(drop.send(list, &[]).await.outcome().await, "done: 1203 + 0 of 1203");
    let page = drop.owner.page(&drop.path).await.text.replace("<!>", "");
    assert!(page.contains("<dt>Issued</dt><dd>1,204</dd>"), "{page}");
    assert!(page.contains("<dt>Last minute</dt><dd>1,203</dd>"), "{page}");
}
