//! Tests of the quotas on numbers of things, and of deleting a draft.

use futures_util::future::join_all;
use serde_json::json;

use super::copy_newest;
use crate::support::{Answer, App, DropUnderTest, Shop};

/// Asks for one more row of a table.
async fn add(shop: &Shop, drop: &DropUnderTest, table: &str, number: u32) -> Answer {
    let (owner, path) = (&shop.owner, &shop.path);
    match table {
        "api_keys" => owner.post(&format!("{path}/api-keys"), json!({ "name": "Till" })).await,
        "invitations" => {
            owner.post(&format!("{path}/invitations"), json!({ "role": "cashier" })).await
        }
        "products" => shop.product(&format!("P{number}"), 1).await,
        "flash_sales" => shop.schedule(&[("P0", 1, 1)], json!({})).await,
        "templates" => shop.create(json!({})).await,
        "distributions" => drop.upload("email\na@x.example", &[("draft", "true")]).await,
        _ => owner.post("/shops", Shop::input()).await,
    }
}

/// Sends five requests at once for the last two places, and checks what the others are told.
async fn race(shop: &Shop, drop: &DropUnderTest, table: &str, advice: &str) {
    let answers = join_all((1..=5).map(|number| add(shop, drop, table, number))).await;
    let refused = Vec::from_iter(answers.iter().filter(|answer| answer.status >= 300));
    assert_eq!(refused.len(), 3, "{table}");
    for answer in refused {
        assert!(answer.status == 409 && answer.text.contains(advice), "{}", answer.text);
    }
}

#[tokio::test]
async fn each_quota_is_exact_in_a_race_and_says_how_to_make_room() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({})).await;
    for (table, max, advice, freeing) in [
        ("api_keys", 5_000, "Revoke one", Some(("api-keys", None))),
        ("invitations", 5_000, "Withdraw one", Some(("invitations", None))),
        ("products", 100_000, "Rename and restock", None),
        ("flash_sales", 10_000, "cancel one", Some(("flash-sales", Some("cancel")))),
        ("templates", 10_000, "Delete this draft", Some(("templates", None))),
        ("distributions", 10_000, "Discard one", Some(("distributions", Some("cancel")))),
    ] {
        let first = add(&shop, &drop, table, 0).await.field("id");
        copy_newest(&app, table, max - 3).await;
        race(&shop, &drop, table, advice).await;
        let Some((route, verb)) = freeing else { continue };
        let path = format!("{}/{route}/{first}", shop.path);
        let freed = match verb {
            Some(verb) => shop.owner.post(&format!("{path}/{verb}"), json!({})).await,
            None => shop.owner.delete(&path).await,
        };
        assert!(freed.status < 300, "{table}: {}", freed.text);
        assert!(add(&shop, &drop, table, 6).await.status < 300, "{table}");
    }

    // A shop that is past a quota, as one from release 1 may be, keeps what it has.
    app.sql("UPDATE templates SET state = 'draft' WHERE state = 'published'").await;
    drop.edit(json!({ "name": "Brunch" })).await.expect(200);
    drop.step("publish").await.expect(200);

    copy_newest(&app, "shops", 97).await;
    app.sql(
        "INSERT INTO staff (shop_id, account_id, role) \
         SELECT id, account_id, 'owner' FROM shops, (SELECT * FROM staff LIMIT 1) AS own WHERE id <= 97",
    )
    .await;
    race(&shop, &drop, "shops", "100 shops").await;
    let mut for_owner = Shop::input();
    for_owner["owner"] = shop.owner.get("/account").await.field("username").into();
    app.operator().await.post("/shops", for_owner).await.expect(201);
}

#[tokio::test]
async fn only_a_draft_that_nothing_names_can_be_deleted() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (live, spare) = (shop.publish(json!({})).await, shop.draft(json!({})).await);
    let listed = shop.draft(json!({ "audience": "private" })).await;
    listed.upload("email\na@x.example", &[("draft", "true")]).await.expect(202);
    let model = shop.draft(json!({})).await;
    let plan = json!({ "template_id": model.id, "cron": "@daily", "stock": 1, "open_minutes": 60 });
    shop.owner.post(&format!("{}/series", shop.path), plan).await.expect(201);
    for kept in [&live, &listed, &model] {
        assert_eq!(shop.owner.delete(&kept.path).await.gist(), "409 conflict");
    }

    assert!(shop.owner.page(&spare.path).await.text.contains("Delete this draft"));
    for _double_tap in 0..2 {
        let answer = shop.owner.submit(&spare.path, &[("command", "delete")]).await.expect(303);
        assert!(shop.owner.page(answer.header("location")).await.text.contains("was deleted"));
    }
    shop.owner.get(&spare.path).await.expect(404);
    assert_eq!(app.count(&format!("SELECT COUNT(*) FROM stock WHERE id = {}", spare.id)).await, 0);
    app.assert_books_balance().await;
}
