//! Two worker processes share a distribution, and are killed twice in the middle of it.

use rustix::process::Signal;
use serde_json::json;
use sqlx::Executor;

use crate::support::{App, eventually};

const ROWS: u64 = 30_000;

#[tokio::test]
async fn a_distribution_survives_its_workers() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let drop = app.shop().await.publish(json!({ "stock": 25_000, "per_person": 5 })).await;
    let row = |n: u64| match n % 100 {
        7 => "bad\n".to_owned(),
        8 => "c0@x.example\n".to_owned(),
        _ => format!("c{n}@x.example\n"),
    };
    let sent = drop.send((0..ROWS).map(row).collect::<String>(), &[]).await;

    let name = app.options.database.get_database().unwrap();
    let start = async || app.process(folder.path(), &["--roles", "worker"]).await;

    for stop_at in [5_000, 15_000] {
        // An uncommitted failure row blocks the batch that has that list row, after its coupons are
        // inserted. So the kill always lands inside a transaction.
        let mut blocker = app.mysql().await;
        let id = sent.now().await["id"].as_str().unwrap().to_owned();
        let block = format!(
            "BEGIN; INSERT INTO distribution_failures VALUES ({id}, {}, '', '')",
            stop_at + 8
        );
        blocker.execute(sqlx::AssertSqlSafe(block)).await.unwrap();
        let mut workers = [start().await, start().await];
        let waiting = format!(
            "SELECT COUNT(*) FROM information_schema.processlist \
             WHERE db = '{name}' AND info LIKE 'INSERT INTO distribution_failures%({id},{},%'",
            stop_at + 8
        );
        eventually("a worker is in that batch", async || app.count(&waiting).await > 0).await;
        for worker in &mut workers {
            worker.signal(Signal::KILL);
            worker.wait();
        }
        blocker.execute("ROLLBACK").await.unwrap();
        assert_eq!(sent.now().await["issued"], stop_at / 100 * 98);
    }

    let _workers = [start().await, start().await];
    assert_eq!(sent.outcome().await, format!("done: 25000 + 5000 of {ROWS}"));
    assert_eq!(app.count("SELECT COUNT(DISTINCT holder) FROM coupons").await, 25_000);
    app.assert_books_balance().await;
}
