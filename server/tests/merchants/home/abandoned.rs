//! Tests that MySQL stops a report that nobody is waiting for.

use reqwest::Method;
use serde_json::json;

use crate::support::{App, Shop, eventually};

const RUNNING: &str = "SELECT COUNT(*) FROM information_schema.processlist \
    WHERE db = DATABASE() AND info LIKE 'SELECT sums.%'";

/// Opens a shop whose reports take ten minutes, because reading its issues sleeps.
async fn slow_shop(app: &App) -> Shop {
    let shop = app.shop().await;
    shop.coupon(json!({})).await;
    app.sql(
        "RENAME TABLE issue_counts TO issues; \
         CREATE VIEW issue_counts AS SELECT * FROM issues WHERE SLEEP(600 + issued) = 0",
    )
    .await;
    shop
}

/// Left alone, the statement would run until Dibs closed its connection, a minute later or more.
async fn expect_stop(app: &App) {
    eventually("the statement has stopped", async || {
        assert_eq!(app.count(&format!("{RUNNING} AND time > 50")).await, 0, "it ran on");
        app.count(RUNNING).await == 0
    })
    .await;
}

#[tokio::test]
async fn a_report_stops_when_the_browser_goes_away() {
    let app = App::start().await;
    let shop = slow_shop(&app).await;
    // The workbook's own time limit is a minute, so that is not what stops it.
    let request = shop.owner.request(Method::GET, &format!("{}/dashboard.xlsx", shop.path));
    let browser = tokio::spawn(request.send());
    eventually("the statement is running", async || app.count(RUNNING).await == 1).await;
    browser.abort();
    expect_stop(&app).await;
}

#[tokio::test]
async fn a_report_stops_when_its_time_is_up() {
    let app = App::start().await;
    let shop = slow_shop(&app).await;
    let path = format!("{}/dashboard", shop.path);
    shop.owner.get(&path).await.expect(503);
    expect_stop(&app).await;
    app.sql("DROP VIEW issue_counts; RENAME TABLE issues TO issue_counts").await;
    assert_eq!(shop.owner.get(&path).await.expect(200).json["total"]["issued"], 1);
}
