//! Tests of changing size and withdrawing, and of their races with the closing.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;
use sqlx::{AssertSqlSafe, Executor};

use super::{ids, shoe};
use crate::{
    batches::until_blocked_in,
    draws::drop_draw,
    support::{Answer, App, Shop},
};

const KAI: &str = "email:kai@example.com";

#[tokio::test]
async fn a_person_has_one_entry_for_all_sizes_whose_id_and_exclusion_outlast_any_change() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let (_, [eight, nine]) = shoe(&shop, json!({})).await;
    let kai = app.sign_in_by_code(&app.visitor(), KAI).await;
    let tagged = app.sign_in_by_code(&app.visitor(), "email:kai+1@example.com").await;

    assert_eq!(eight.withdraw(&kai).await.gist(), "404 not_found");
    let mut both = join_all([eight.enter(&kai), nine.enter(&kai)]).await;
    both.sort_by_key(|answer| answer.status);
    let id = both[1].field("id");
    assert_eq!((both[0].status, both[1].status, both[0].field("id")), (200, 201, id.clone()));
    assert_eq!(nine.enter(&kai).await.expect(200).field("id"), id);
    assert_eq!(eight.mine(&kai).await.field("offer_id"), nine.id());
    assert_eq!(eight.enter(&tagged).await.gist(), "409 limit_reached");
    let page = kai.page(&eight.0).await.expect(200).text;
    assert!(page.contains("Your size: US 9") && page.contains("Change to US 8"));

    eight.exclude(&shop, &id).await.expect(204);
    assert_eq!(nine.mine(&kai).await.json["excluded"], false, "it could still be undone");
    for _ in 0..2 {
        let left = kai.submit(&format!("{}/entries/mine", eight.0), &[]).await.expect(303);
        assert!(kai.page(left.header("location")).await.text.contains("Your entry is withdrawn"));
    }
    assert_eq!(nine.mine(&kai).await.status, 404);
    assert!(nine.entrants(&shop, "").await.items().is_empty());
    let copy = kai.get("/account/export").await.expect(200).json;
    assert_eq!(copy["withdrawn_entries"][0]["id"], id);
    app.assert_books_balance().await;

    // Another spelling of the mailbox is the same person, and gets the same entry.
    assert_eq!(eight.enter(&tagged).await.expect(201).field("id"), id);
    eight.withdraw(&tagged).await.expect(204);
    assert_eq!(eight.enter(&kai).await.expect(201).field("id"), id);
    assert_eq!(ids(&nine.entrants(&shop, "only=excluded").await), [id]);

    let copy = kai.get("/account/export").await.expect(200).json;
    assert!(copy["draw_entries"][0]["network_hash"].is_string());
    let (_, code) = app.new_login_code(&kai, KAI).await;
    Answer::to(kai.api(Method::DELETE, "/account").json(&json!({ "code": code })))
        .await
        .expect(204);
    assert_eq!(app.count("SELECT COUNT(*) FROM entry_networks").await, 0);
    app.assert_books_balance().await;
}

/// Holds the lock on the row that `from` names until `request` waits for it. It then commits
/// `closing`, and returns the request's answer.
async fn overtaken(
    app: &App,
    from: &str,
    closing: &str,
    request: impl Future<Output = Answer>,
) -> String {
    let (mut holder, table) = (app.mysql().await, from.split(' ').next().unwrap());
    holder.execute(AssertSqlSafe(format!("BEGIN; SELECT 1 FROM {from} FOR UPDATE"))).await.unwrap();
    let close = async {
        until_blocked_in(app, &format!("INTO @locked FROM {table}")).await;
        holder.execute(AssertSqlSafe(format!("{closing}; COMMIT"))).await.unwrap();
    };
    tokio::join!(request, close).0.gist()
}

#[tokio::test]
async fn a_change_that_waits_for_the_lock_while_the_draw_closes_is_refused() {
    let app = App::start().await;
    let ((drop, draw), ana) = (drop_draw(&app, 1).await, app.shopper().await);
    let path = drop.path.split_once("/templates").unwrap().0.to_owned();
    let shop = Shop { owner: drop.owner.clone(), path };
    let entry = draw.enter(&ana).await.expect(201).field("id");
    let stock = format!("stock WHERE id = {}", drop.id);
    let close = "UPDATE templates SET closes_at = UTC_TIMESTAMP(3) - INTERVAL 1 SECOND";
    assert_eq!(overtaken(&app, &stock, close, draw.withdraw(&ana)).await, "409 closed");
    app.sql("UPDATE templates SET closes_at = UTC_TIMESTAMP(3) + INTERVAL 1 HOUR").await;
    assert_eq!(overtaken(&app, &stock, close, draw.exclude(&shop, &entry)).await, "409 closed");
    assert_eq!(draw.entrants(&shop, "").await.items()[0]["excluded"], false);
    let late = ana.submit(&format!("{}/entries/mine", draw.0), &[]).await.expect(303);
    assert!(ana.page(late.header("location")).await.text.contains("can no longer change"));

    // A size that is still open takes no entry from one that has been frozen.
    let (_, [eight, nine]) = shoe(&shop, json!({})).await;
    eight.enter(&ana).await.expect(201);
    let ticket = nine.ticket(&ana).await;
    let freeze =
        format!("UPDATE draws SET state = 'frozen', winners = 1 WHERE id = {}", eight.id());
    let moved = overtaken(&app, "flash_sales", &freeze, nine.send(&ana, &ticket)).await;
    assert_eq!(moved, "409 closed");
    assert_eq!(nine.mine(&ana).await.field("offer_id"), eight.id());
    app.assert_books_balance().await;
}
