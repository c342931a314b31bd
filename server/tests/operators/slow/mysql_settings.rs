//! Tests on a MySQL of their own, whose defaults they change.

use dibs_engine::{Engine, Options};
use serde_json::json;
use sqlx::{ConnectOptions, Executor};

use crate::support::{App, PASSWORD, binary::Serving};

#[tokio::test]
async fn other_session_defaults_change_nothing_and_statement_logging_stops_the_start() {
    let (usual, folder) = (App::start().await.options, tempfile::tempdir().unwrap());
    let _servers = Serving::start(folder.path(), &[]).await;
    let server = usual.database.clone().socket(folder.path().join("servers/mysql.sock"));
    let mut admin = server.clone().database("mysql").connect().await.unwrap();
    let defaults = "CREATE DATABASE unusual; \
        SET GLOBAL autocommit = 0, completion_type = 'CHAIN', sql_mode = 'ANSI', \
        sql_safe_updates = 1, sql_select_limit = 1";
    admin.execute(defaults).await.unwrap();

    let options = Options { database: server.database("unusual"), ..usual };
    let app = App::serve(options.clone(), dibs::http::routes()).await.with_workers();
    let (shop, ana) = (app.shop().await, app.visitor().register("ana").await);
    for _ in 0..2 {
        shop.publish(json!({})).await.grab(&ana).await.expect(201);
    }
    // Another node sees only what was committed.
    let other = app.node(0).await.visitor();
    let ana = other.with_cookie(&other.sign_in("ana", PASSWORD).await.expect(200).cookie());
    assert_eq!(ana.get("/wallet").await.items().len(), 2);
    assert_eq!(ana.get("/drops").await.items().len(), 2);
    ana.delete("/session").await.expect(204);
    assert!(!ana.is_signed_in().await);
    app.assert_books_balance().await;

    // The format does not matter without a binary log, and a private MariaDB keeps none.
    admin.execute("SET GLOBAL binlog_format = 'STATEMENT'").await.unwrap();
    let has_log = app.count("SELECT @@log_bin = 1").await == 1;
    let refusal = Engine::start(options).await.err().map(|error| format!("{error:#}"));
    assert_eq!(refusal.map(|it| it.contains("set binlog_format=ROW")), has_log.then_some(true));
}
