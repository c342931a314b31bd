//! Tests that a shop is served while another has all that it may have of a resource.

use std::sync::Mutex;

use reqwest::{Method, Response};
use serde_json::json;
use sqlx::{Executor, MySqlConnection};
use tokio::{io::AsyncWriteExt, net::TcpStream, task::JoinSet};

use crate::support::{App, DropUnderTest, Sent, Shop, eventually};

const LIST: &str = "email\nana@x.example";
const HUNG: &str = "SELECT COUNT(*) FROM information_schema.processlist \
    WHERE db = DATABASE() AND state = 'User lock'";

fn id_of(shop: &Shop) -> &str {
    shop.path.trim_start_matches("/shops/")
}

/// Begins to upload a list, and never finishes.
async fn stalled_upload(app: &App, shop: &Shop) -> TcpStream {
    let start = format!(
        "POST /api/v1{}/distributions HTTP/1.1\r\nhost: x\r\ncookie: {}\r\n\
         content-type: multipart/form-data; boundary=b\r\ncontent-length: 100000\r\n\r\n--b\r\n",
        shop.path, shop.owner.cookie
    );
    let mut stream = TcpStream::connect(app.url.trim_start_matches("http://")).await.unwrap();
    stream.write_all(start.as_bytes()).await.unwrap();
    stream
}

/// Fills a shop's share of slow work with reads of a list's problems, until the returned connection
/// releases its locks.
async fn use_up_share(
    app: &App,
    greedy: &Shop,
    list: &Sent,
) -> (MySqlConnection, JoinSet<reqwest::Result<Response>>) {
    app.finish_jobs().await;
    // A list's problems have a long time limit, and reading them now hangs for as long as this
    // test holds the named lock.
    let (name, mut blocker) = (format!("problems {}", id_of(greedy)), app.mysql().await);
    sqlx::query("SELECT GET_LOCK(?, 0)").bind(&name).execute(&mut blocker).await.unwrap();
    app.sql(&format!(
        "RENAME TABLE distribution_batches TO batches; \
         CREATE VIEW distribution_batches AS SELECT * FROM batches \
         WHERE GET_LOCK('{name}', 600 + last_row) + RELEASE_LOCK('{name}') > 0"
    ))
    .await;
    let mut reads = JoinSet::new();
    for _ in 0..30 {
        reads.spawn(greedy.owner.api(Method::GET, &format!("{}/problems", list.path)).send());
    }
    eventually("the shop has its share", async || app.count(HUNG).await >= 6).await;
    (blocker, reads)
}

#[tokio::test]
async fn a_shops_stalled_uploads_keep_out_only_its_own() {
    let app = App::start().await;
    let (greedy, quiet) = (app.shop().await, app.shop().await);
    let (theirs, ours) = (greedy.publish(json!({})).await, quiet.publish(json!({})).await);
    let stalled = Mutex::new(Vec::new());
    // Each round offers more uploads than the node has places.
    eventually("the shop has its share", async || {
        for _ in 0..40 {
            let stream = stalled_upload(&app, &greedy).await;
            stalled.lock().unwrap().push(stream);
        }
        theirs.upload(LIST, &[]).await.gist() == "503 busy"
    })
    .await;
    ours.upload(LIST, &[]).await.expect(202);
    drop(stalled);
    eventually("it has room again", async || theirs.upload(LIST, &[]).await.status == 202).await;
}

#[tokio::test]
async fn a_caller_whom_the_node_does_not_know_yet_keeps_out_only_itself() {
    let app = App::start().await;
    let (greedy, quiet) = (app.shop().await, app.shop().await);
    let (path, large) =
        (format!("{}/templates", greedy.path), json!({ "name": "x".repeat(9_000) }));
    let start = format!(
        "POST /api/v1{path} HTTP/1.1\r\nhost: x\r\ncookie: {}\r\n\
         content-type: application/json\r\ncontent-length: 100000\r\n\r\n{{",
        greedy.owner.cookie
    );
    let stalled = Mutex::new(Vec::new());
    eventually("the caller has its share", async || {
        for _ in 0..150 {
            let mut stream =
                TcpStream::connect(app.url.trim_start_matches("http://")).await.unwrap();
            stream.write_all(start.as_bytes()).await.unwrap();
            stalled.lock().unwrap().push(stream);
        }
        greedy.owner.post(&path, large.clone()).await.status == 503
    })
    .await;
    let answer = quiet.owner.post(&format!("{}/templates", quiet.path), large.clone()).await;
    assert_eq!(answer.status, 422, "{}", answer.text);
}

#[tokio::test]
async fn a_list_goes_out_while_another_shops_lists_are_stuck() {
    let app = App::start().await;
    let (greedy, quiet) = (app.shop().await, app.shop().await);
    let theirs = greedy.publish(json!({})).await;
    let mut lists = Vec::new();
    for _ in 0..5 {
        lists.push(theirs.send(LIST, &[("draft", "true")]).await);
    }
    // Each of these jobs hangs in the middle, until the named lock is free.
    let (name, mut blocker) = (format!("reading {}", id_of(&greedy)), app.mysql().await);
    sqlx::query("SELECT GET_LOCK(?, 0)").bind(&name).execute(&mut blocker).await.unwrap();
    app.sql(&format!(
        "CREATE TRIGGER hang BEFORE UPDATE ON distributions FOR EACH ROW \
         SET @hung = IF(NEW.shop_id = {}, GET_LOCK('{name}', 600) + RELEASE_LOCK('{name}'), 0)",
        id_of(&greedy)
    ))
    .await;
    let app = app.with_workers();
    eventually("the shop has its share", async || app.count(HUNG).await >= 2).await;

    let ours = quiet.publish(json!({})).await.send(LIST, &[]).await;
    assert_eq!(ours.outcome().await, "done: 1 + 0 of 1");
    let untried = "SELECT COUNT(*) FROM jobs WHERE queue = 'reading' AND tries = 0";
    assert_eq!(app.count(untried).await, 3);
    blocker.execute("DO RELEASE_ALL_LOCKS()").await.unwrap();
    for list in lists {
        list.wait_until_read().await;
    }
}

#[tokio::test]
async fn a_shops_slow_reports_leave_connections_for_another() {
    let app = App::start().await;
    let (greedy, quiet) = (app.shop().await, app.shop().await);
    let theirs = greedy.publish(json!({})).await;
    let list = theirs.send(format!("{LIST}\nnobody@"), &[("draft", "true")]).await;
    let app = app.with_workers();
    assert_eq!(list.problems().await.len(), 1);
    let (mut blocker, _reads) = use_up_share(&app, &greedy, &list).await;

    quiet.coupon(json!({})).await;
    let dashboard = quiet.owner.get(&format!("{}/dashboard", quiet.path)).await.expect(200);
    assert_eq!(dashboard.json["total"]["issued"], 1);
    assert_eq!(app.count(HUNG).await, 6);
    blocker.execute("DO RELEASE_ALL_LOCKS()").await.unwrap();
}

#[tokio::test]
async fn erasing_a_list_and_lowering_a_limit_wait_for_the_shops_share() {
    let app = App::start().await.with_workers();
    let (greedy, quiet) = (app.shop().await, app.shop().await);
    let mut work = Vec::new();
    for shop in [&greedy, &quiet] {
        let drop = shop.publish(json!({ "per_person": 3 })).await;
        let list = drop.send(LIST, &[]).await;
        assert_eq!(list.outcome().await, "done: 1 + 0 of 1");
        work.push((drop, list));
    }
    let erase =
        async |list: &Sent| list.owner.post(&format!("{}/erase", list.path), json!({})).await;
    let lower = async |drop: &DropUnderTest| drop.edit(json!({ "per_person": 2 })).await;

    let failed = work[0].0.send("email\nnobody@", &[("draft", "true")]).await;
    assert_eq!(failed.problems().await.len(), 1);
    let (mut blocker, _reads) = use_up_share(&app, &greedy, &failed).await;
    let (erased, lowered) = tokio::join!(erase(&work[0].1), lower(&work[0].0));
    assert_eq!([erased.gist(), lowered.gist()], ["503 busy"; 2]);
    lower(&work[1].0).await.expect(200);

    blocker.execute("DO RELEASE_ALL_LOCKS()").await.unwrap();
    app.sql("DROP VIEW distribution_batches; RENAME TABLE batches TO distribution_batches").await;
    erase(&work[1].1).await.expect(200);
    erase(&work[0].1).await.expect(200);
    lower(&work[0].0).await.expect(200);
}
