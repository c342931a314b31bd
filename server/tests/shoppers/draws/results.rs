//! Tests that a draw cannot be run by mistake, and that its public result stays true.

use serde_json::json;

use super::drop_draw;
use crate::support::{App, eventually, in_minutes};

#[tokio::test]
async fn a_draws_closing_cannot_be_moved_into_the_past() {
    let app = App::start().await;
    let (drop, _) = drop_draw(&app, 1).await;
    let refused = drop.edit(json!({ "closes_at": in_minutes(-1) })).await;
    assert_eq!(refused.gist(), "422 invalid closes_at");
    assert_eq!(drop.stored().await["phase"], "open");
    drop.close().await;
    drop.edit(json!({ "name": "Brunch" })).await.expect(200);
}

#[tokio::test]
async fn a_draw_with_no_stock_is_not_published() {
    let app = App::start().await;
    let shop = app.shop().await;
    let fields = json!({ "allocation": "draw", "stock": 0, "opens_at": in_minutes(30), "closes_at": in_minutes(60) });
    let drop = shop.draft(fields).await;
    assert_eq!(drop.step("publish").await.gist(), "422 invalid stock");
    drop.restock(1).await.expect(200);
    drop.step("publish").await.expect(200);
    assert_eq!(drop.edit(json!({ "stock": 0 })).await.gist(), "422 invalid stock");

    let form = "name=Tea&kind=free_item&audience=drop&allocation=draw&stock=0&per_person=1&closes_at=2999-01-01&publish=yes";
    let form = Vec::from_iter(form.split('&').filter_map(|pair| pair.split_once('=')));
    let page = shop.owner.submit(&format!("{}/templates/new", shop.path), &form).await.expect(422);
    assert!(page.text.contains("at least one coupon"));
    assert_eq!(app.count("SELECT COUNT(*) FROM templates").await, 1);
}

#[tokio::test]
async fn the_public_list_keeps_the_first_result_and_shows_who_has_won_since() {
    let app = App::start().await.with_workers();
    let ((drop, draw), shoppers) = (drop_draw(&app, 1).await, app.shoppers(4).await);
    draw.enter_all(&shoppers).await;
    drop.close().await;
    draw.drawn(&app).await;
    let line = draw.by_rank(&shoppers).await;
    let second = line[1].get("/account").await.field("id");
    app.sql(&format!("UPDATE accounts SET is_disabled = TRUE WHERE id = {second}")).await;
    let (shop, _) = drop.path.split_once("/templates").unwrap();
    let coupon = draw.mine(&line[0]).await.field("coupon_id");
    drop.owner.post(&format!("{shop}/coupons/{coupon}/revoke"), json!({})).await.expect(200);
    draw.expect(&line[2..], "won waiting1").await;

    let list = app.visitor().get(&format!("{}/draw/entries", draw.0)).await.items();
    assert_eq!(
        json!(Vec::from_iter(list.iter().map(|it| [&it["won"], &it["state"]]))),
        json!([[true, "lapsed"], [false, "passed_over"], [false, "won"], [false, "waiting"]])
    );
    eventually("both were counted", async || {
        let summary = draw.draw(&app).await;
        (summary.number("winners"), summary.number("winners_so_far")) == (1, 2)
    })
    .await;
    let page = app.visitor().page(&format!("{}/draw", draw.0)).await.text;
    for words in ["Winners at closing", "Winners so far", "Won at closing", "Lapsed", "Won since"] {
        assert_eq!(page.matches(&format!(">{words}<")).count(), 1, "{words}");
    }
}
