//! Tests of recurring drops.

mod next_drop;
mod stopping;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{Answer, App, DropUnderTest, Shop, eventually, in_minutes};

async fn start(shop: &Shop, fields: Value) -> Answer {
    let mut body =
        json!({ "template_id": shop.draft(json!({})).await.id, "stock": 7, "open_minutes": 60 });
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    shop.owner.post(&format!("{}/series", shop.path), body).await
}

/// Returns a daily schedule, in the shop's zone, for the time of day this many hours from now.
fn daily(hours: i64) -> Value {
    let time = (Timestamp::now() + SignedDuration::from_hours(hours))
        .to_zoned_datetime(jiff::tz::TimeZone::get("America/New_York").unwrap());
    json!({ "cron": format!("{} {} * * *", time.minute(), time.hour()) })
}

async fn leads_to(app: &App, series: &Answer) -> String {
    app.visitor()
        .page(&series.field("link").replace(&app.url, ""))
        .await
        .header("location")
        .to_owned()
}

/// Returns the drop that the series' link leads to.
async fn linked_drop(app: &App, shop: &Shop, series: &Answer) -> DropUnderTest {
    let id = leads_to(app, series).await.replace("/drops/", "");
    DropUnderTest { path: format!("{}/templates/{id}", shop.path), owner: shop.owner.clone(), id }
}

fn path_of(shop: &Shop, series: &Answer) -> String {
    format!("{}/series/{}", shop.path, series.field("id"))
}

/// Starts a series of this template, whose first drop opens in five hours.
async fn repeat(shop: &Shop, model: &DropUnderTest) -> Answer {
    start(shop, json!({ "template_id": model.id, "cron": daily(5)["cron"] })).await.expect(201)
}

#[tokio::test]
async fn the_next_drop_is_published_ahead_and_follows_each_change() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let series = start(&shop, daily(5)).await.expect(201);
    let (path, first) =
        (format!("{}/series/{}", shop.path, series.field("id")), leads_to(&app, &series).await);
    let step = async |step: &str| shop.owner.post(&format!("{path}/{step}"), json!({})).await;
    let drop = ana.get(&first).await;
    assert_eq!(series.json["next_times"].as_array().unwrap().len(), 5);
    assert_eq!((&drop.json["opens_at"], drop.number("stock")), (&series.json["next_times"][0], 7));
    ana.put(&format!("{first}/reminder"), json!({})).await.expect(200);

    shop.owner.patch(&path, json!({ "stock": 9 })).await.expect(200);
    shop.owner.patch(&path, daily(7)).await.expect(200);
    let moved = ana.get(&first).await;
    assert_eq!((leads_to(&app, &series).await, moved.number("stock")), (first.clone(), 9));
    assert_eq!(moved.json["opens_at"], shop.owner.get(&path).await.json["next_times"][0]);
    assert_eq!(ana.get(&format!("{first}/reminder")).await.json["is_set"], true);

    step("pause").await.expect(200);
    assert_eq!(
        (leads_to(&app, &series).await, ana.get("/drops").await.items().len()),
        (String::new(), 0)
    );
    step("resume").await.expect(200);
    step("resume").await.expect(200);
    assert_eq!(ana.get(&leads_to(&app, &series).await).await.field("phase"), "upcoming");
    assert_eq!(shop.owner.get(&format!("{path}/occurrences")).await.items().len(), 1);
    // An occurrence that the merchant has ended is not published again.
    let next = leads_to(&app, &series).await.replace("drops", "templates");
    let following = shop.owner.get(&path).await.json["next_times"][1].clone();
    shop.owner.post(&format!("{}{next}/end", shop.path), json!({})).await.expect(200);
    shop.owner.patch(&path, json!({ "stock": 3 })).await.expect(200);
    assert_eq!(ana.get(&leads_to(&app, &series).await).await.json["opens_at"], following);
    step("end").await.expect(200);
    assert_eq!(
        (step("resume").await.gist(), ana.get("/drops").await.items().len()),
        ("409 conflict".into(), 0)
    );
    app.assert_books_balance().await;
}

#[tokio::test]
async fn after_downtime_each_time_is_published_or_skipped_once_by_three_nodes() {
    let app = App::start().await;
    let shop = app.shop().await;
    // Each drop is open for 12 hours, and the latest opened 6 hours ago.
    let series =
        start(&shop, json!({ "cron": daily(-6)["cron"], "open_minutes": 720 })).await.expect(201);
    let back = |table: &str, column: &str| {
        format!("UPDATE {table} SET {column} = {column} - INTERVAL 94 HOUR;")
    };
    let moves = [
        ("series", "planned_to"),
        ("occurrences", "opens_at"),
        ("templates", "opens_at"),
        ("templates", "closes_at"),
    ];
    app.sql(&moves.map(|(table, column)| back(table, column)).concat()).await;
    let _nodes = [
        app.node(0).await.with_workers(),
        app.node(0).await.with_workers(),
        app.node(0).await.with_workers(),
    ];
    eventually("it caught up", async || {
        app.count("SELECT COUNT(*) FROM series WHERE planned_to > UTC_TIMESTAMP()").await == 1
    })
    .await;

    let path = format!("{}/series/{}", shop.path, series.field("id"));
    let all = shop.owner.get(&format!("{path}/occurrences")).await.items();
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| it["template_id"].is_null())),
        [false, false, true, true, true]
    );
    assert_eq!(
        app.count("SELECT COUNT(*) FROM templates WHERE closes_at > UTC_TIMESTAMP()").await,
        2
    );
    assert_eq!(shop.owner.page(&path).await.text.matches(">Skipped<").count(), 3);
    let open = leads_to(&app, &series).await;
    assert_eq!(open, format!("/drops/{}", all[1]["template_id"].as_str().unwrap()));
    let ana = app.shopper().await;
    let ticket = ana.post(&format!("{open}/tickets"), json!({})).await.json;
    ana.post(&format!("{open}/claims"), ticket).await.expect(201);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_plan_that_cannot_work_names_its_field() {
    let app = App::start().await;
    let shop = app.shop().await;
    let private = shop.draft(json!({ "audience": "private" })).await.id;
    let brief = shop.draft(json!({ "valid_until": in_minutes(30) })).await.id;
    for (fields, field) in [
        (json!({ "weekdays": ["mon"] }), "time"),
        (json!({ "weekdays": [], "time": "10am" }), "weekdays"),
        (json!({ "cron": "* * * * * *" }), "cron"),
        (json!({ "cron": "0 0 31 2 *" }), "cron"),
        (json!({ "cron": "@daily", "stock": 0 }), "stock"),
        (json!({ "cron": "@daily", "template_id": private }), "template_id"),
        (json!({ "cron": "@daily", "template_id": brief }), "template_id"),
    ] {
        assert_eq!(start(&shop, fields).await.gist(), format!("422 invalid {field}"));
    }
}
