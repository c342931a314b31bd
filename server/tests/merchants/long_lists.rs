//! Tests that no list is cut off silently: each has a next page or a search, or says where it stops.

use serde_json::json;

use crate::support::{App, Client};

/// Copies a table's newest row `count` times under higher ids. `changes` are further
/// assignments, in which `id` is the copy's.
async fn copy_newest(app: &App, table: &str, count: u32, changes: &str) {
    let copy =
        format!("UPDATE copy SET id = id + 1{changes}; INSERT INTO {table} SELECT * FROM copy;");
    let start =
        format!("CREATE TEMPORARY TABLE copy AS SELECT * FROM {table} ORDER BY id DESC LIMIT 1;");
    app.sql(&format!("{start} BEGIN; {} COMMIT", copy.repeat(count as usize))).await;
}

/// Counts how often `item` occurs on each page of a list, following its last link to a next page.
async fn count_by_page(reader: &Client, path: &str, item: &str) -> Vec<usize> {
    let (mut counts, mut next) = (Vec::new(), Some(path.to_owned()));
    while let Some(path) = next {
        let page = reader.page(&path).await.expect(200).text;
        counts.push(page.matches(item).count());
        let link =
            page.rsplit_once("rel=\"next\"").and_then(|(before, _)| before.rsplit_once("href=\""));
        next = link.and_then(|(_, rest)| Some(rest.split_once('"')?.0.replace("&amp;", "&")));
    }
    counts
}

#[tokio::test]
async fn a_template_behind_a_thousand_newer_ones_can_be_sent_and_repeated() {
    let app = App::start().await;
    let shop = app.shop().await;
    let old = shop.publish(json!({ "name": "Oldest" })).await;
    shop.publish(json!({ "name": "Newer" })).await;
    copy_newest(&app, "templates", 1_000, "").await;
    copy_newest(&app, "stock", 1_000, "").await;
    let page =
        async |path: &str| shop.owner.page(&format!("{}/{path}", shop.path)).await.expect(200).text;

    let first = page("distributions/new").await;
    assert!(first.contains("Only the newest 100 ") && first.contains("type=\"search\""));
    assert!(page("series/new").await.contains("Only the newest 1,000"));
    let chosen = format!("new?template={}", old.id);
    for path in [
        "distributions/new?q=oldes".into(),
        format!("distributions/{chosen}"),
        format!("series/{chosen}"),
    ] {
        assert!(page(&path).await.contains(&format!("value=\"{}\" selected", old.id)), "{path}");
    }
    assert!(page("distributions/new?q=none").await.contains("has that in its name"));

    app.sql("UPDATE templates SET state = 'ended' WHERE name = 'Newer'").await;
    let only = page("distributions/new").await;
    assert!(only.contains("Oldest") && !only.contains("Only the newest"));
}

#[tokio::test]
async fn open_invitations_have_a_next_page() {
    let app = App::start().await;
    let shop = app.shop().await;
    for _ in 0..101 {
        let path = format!("{}/invitations", shop.path);
        shop.owner.post(&path, json!({ "role": "cashier" })).await.expect(201);
    }
    let staff = format!("{}/staff", shop.path);
    assert_eq!(count_by_page(&shop.owner, &staff, "value=\"withdraw\"").await, [100, 1]);
}

#[tokio::test]
async fn a_shops_public_page_has_a_next_page_of_sales() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("A", 100).await.expect(201);
    for _ in 0..61 {
        shop.draft_sale(&[("A", 1, 1)], json!({})).await.step("publish").await.expect(200);
    }
    let path = shop.path.replace("/shops/", "/drops/by/");
    assert_eq!(count_by_page(&app.visitor(), &path, "Shoe A").await, [60, 1]);
}

#[tokio::test]
async fn a_customers_orders_have_a_next_page_and_cancelled_ones_hide_no_other() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let sale = shop.sale(&[("A", 500, 500)], json!({})).await;
    let first = sale.buy(&ana, 0, 1).await.expect(201).field("id");
    copy_newest(&app, "orders", 100, ", ticket = NULL, code = id").await;
    let search = format!("{}/coupons?q={}", shop.path, ana.get("/account").await.field("username"));
    assert_eq!(count_by_page(&shop.owner, &search, "/orders/").await, [50, 50, 1]);

    let offer = async || ana.page(&format!("/offers/{}", sale.offers[0])).await.text;
    assert!(offer().await.contains("your newest 100 orders"));
    app.sql(&format!("UPDATE orders SET state = 'cancelled' WHERE id > {first}")).await;
    assert!(offer().await.contains(&first) && !offer().await.contains("your newest"));
}

#[tokio::test]
async fn a_list_with_no_next_page_says_where_it_stops() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "stock": 21, "per_person": 21 })).await;
    for _ in 0..21 {
        drop.grab(&shop.owner).await.expect(201);
    }
    assert!(shop.owner.page(&format!("/drops/{}", drop.id)).await.text.contains("your newest 20."));

    shop.product("A", 1).await.expect(201);
    copy_newest(&app, "products", 1_000, ", sku = id").await;
    copy_newest(&app, "stock", 1_000, "").await;
    let editor = shop.owner.page(&format!("{}/flash-sales/new", shop.path)).await.text;
    assert!(editor.contains("Only the newest 1,000 products"));

    app.sql(
        r#"INSERT INTO audits (finished_at, mismatches, named)
               VALUES (UTC_TIMESTAMP(3), 3, '["one", "two"]')"#,
    )
    .await;
    let operator = app.shopper().await;
    app.sql("UPDATE accounts SET is_operator = TRUE").await;
    assert!(operator.page("/operator").await.text.contains("These are the first 2."));
}
