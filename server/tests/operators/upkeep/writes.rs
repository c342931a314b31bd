//! Tests of a MySQL that answers reads but commits no writes, as one with a full disk does.

use serde_json::json;
use sqlx::Executor;

use crate::support::{App, eventually};

#[tokio::test]
async fn a_node_is_ready_only_while_writes_commit_and_status_says_why_not() {
    let app = App::start().await;
    let (boss, ana) = (app.operator().await, app.shopper().await);
    let lunch = app.shop().await.publish(json!({ "per_person": 2 })).await;
    let becomes = async |status: u16| {
        eventually("readiness changed", async || ana.page("/readyz").await.status == status).await;
    };
    let says = async |text: &str| boss.page("/operator").await.expect(200).text.contains(text);
    let fail_inserts = async |table: &str, number: u16, words: &str| {
        app.sql(&format!(
            "CREATE TRIGGER fail BEFORE INSERT ON {table} FOR EACH ROW \
             SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = {number}, MESSAGE_TEXT = '{words}'"
        ))
        .await;
    };
    let (ticket, mut holder) = (lunch.ticket(&ana).await, app.mysql().await);
    ana.page("/readyz").await.expect(200);

    holder.execute("LOCK TABLES pulse WRITE").await.unwrap();
    becomes(503).await;
    assert_eq!(lunch.claim(&ana, &ticket).await.gist(), "503 busy");
    assert!(says("MySQL answers, but saves nothing").await);
    ana.page("/healthz").await.expect(200);
    holder.execute("UNLOCK TABLES").await.unwrap();
    becomes(200).await;
    lunch.claim(&ana, &ticket).await.expect(201);

    fail_inserts("pulse", 1290, "running with the read-only option").await;
    becomes(503).await;
    eventually("Status quoted MySQL", async || says("with the read-only option").await).await;

    // A commit that comes too late for a claim is no recovery.
    app.sql("CREATE TRIGGER slow BEFORE INSERT ON pulse FOR EACH ROW SET @slept = SLEEP(4.1)")
        .await;
    app.sql("DROP TRIGGER fail").await;
    eventually("the late commit was judged", async || {
        ana.page("/readyz").await.expect(503);
        says("MySQL answers, but saves nothing").await
    })
    .await;
    app.sql("DROP TRIGGER slow").await;
    becomes(200).await;

    fail_inserts("coupons", 1026, "Error writing a temporary file: No space left on device").await;
    assert_eq!(lunch.grab(&ana).await.gist(), "503 busy");
    ana.page("/readyz").await.expect(200);
    app.sql("DROP TRIGGER fail").await;

    // A table that cannot grow fails claims, though the check's own row can still be written.
    fail_inserts("coupons", 1114, "The table coupons is full").await;
    assert_eq!(lunch.grab(&ana).await.gist(), "503 busy");
    becomes(503).await;
    assert!(says("MySQL says that its disk is full").await);
    let upload = lunch.upload("email\na@x.example", &[]).await.expect(503);
    assert!(upload.field("detail").contains("short of disk space"));
    app.assert_books_balance().await;
}
