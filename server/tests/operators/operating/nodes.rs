//! Tests of several nodes on one database, and of a MySQL that answers but stalls.

use dibs_engine::{Clock, Engine, Error, Options};
use jiff::SignedDuration;
use serde_json::json;
use sqlx::Executor;

use crate::support::{App, eventually, in_minutes};

#[tokio::test]
async fn nodes_that_start_together_finish_a_migration_that_a_dead_one_began() {
    let app = App::start().await;
    let migrations = app.count("SELECT COUNT(*) FROM _sqlx_migrations").await;
    app.sql(
        "DROP TABLE drift, audits; DELETE FROM _sqlx_migrations WHERE version > 41; \
         UPDATE _sqlx_migrations SET success = FALSE WHERE version = 41",
    )
    .await;
    let start = || Engine::start(app.options.clone());
    tokio::try_join!(start(), start(), start()).unwrap();
    assert_eq!(app.count("SELECT COUNT(*) FROM _sqlx_migrations WHERE success").await, migrations);
    assert_eq!(app.count("SELECT COUNT(*) FROM drift, audits").await, 0);
}

#[tokio::test]
async fn a_node_with_a_wrong_clock_opens_and_closes_drops_by_mysqls() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let open = json!({ "opens_at": in_minutes(-5), "closes_at": in_minutes(5), "per_person": 2 });
    let open = shop.publish(open).await;
    let upcoming = shop.publish(json!({ "opens_at": in_minutes(5) })).await;
    for minutes in [-20, 20] {
        let clock = Clock::wrong_by(SignedDuration::from_mins(minutes));
        let node = App::serve(Options { clock, ..app.options.clone() }, dibs::http::routes()).await;
        assert_eq!(upcoming.ask_ticket(&ana.at(&node.url)).await.gist(), "409 not_open");
        open.grab(&ana.at(&node.url)).await.expect(201);
    }
}

#[tokio::test]
async fn a_stalled_write_answers_busy_and_goes_through_once_when_asked_again() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let (ticket, mut holder) = (drop.ticket(&ana).await, app.mysql().await);
    let stall = "FOR EACH ROW SET @held = GET_LOCK(DATABASE(), 600) + RELEASE_LOCK(DATABASE())";
    app.sql(&format!("CREATE TRIGGER stall BEFORE UPDATE ON stock {stall}")).await;
    holder.execute("DO GET_LOCK(DATABASE(), 0)").await.unwrap();
    assert_eq!(drop.restock(5).await.gist(), "503 busy");
    assert_eq!(drop.claim(&ana, &ticket).await.gist(), "503 busy");
    holder.execute("DO RELEASE_LOCK(DATABASE())").await.unwrap();
    eventually("the claim won", async || drop.claim(&ana, &ticket).await.status < 300).await;
    let stored = drop.stored().await;
    assert_eq!((&stored["issued"], &stored["stock"]), (&json!(1), &json!(10)));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn mysqls_errors_lose_the_values_that_they_quote() {
    let mut mysql = App::start().await.mysql().await;
    for (statement, kept) in [
        ("INSERT INTO settings VALUES ('SECRETCODE', ''), ('SECRETCODE', '')", "Duplicate entry"),
        ("SELEKT 'SECRETCODE'", "SQL syntax"),
        ("SELECT 'SECRETCODE' FROM nowhere", "nowhere"),
    ] {
        let logged = Error::from(mysql.execute(statement).await.unwrap_err()).to_string();
        assert!(logged.contains(kept) && !logged.contains("SECRET"), "{logged}");
    }
}
