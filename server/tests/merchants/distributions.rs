//! Tests of sending a template to a list, and of `dibs check-list`.

use reqwest::Method;
use serde_json::json;
use sqlx::Executor;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{Answer, App, Sent, eventually, in_minutes};

#[tokio::test]
async fn every_row_ends_as_one_coupon_or_one_reported_failure() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.publish(json!({ "stock": 4 })).await;
    let (ana, ben) = (app.visitor().register("ana").await, app.visitor().register("ben").await);
    app.visitor().register("安娜").await;
    drop.grab(&ben).await.expect(201);
    let ana_id = ana.get("/account").await.field("id");
    let list = format!(
        "Spring list\n\nNote,Email,Phone,Username,Account ID\n\
         =1+1,A@x.example\n,,202-555-0143\n,,,Ana\n,a@x.example\nbad,a@x\n,,,,{ana_id}\n\
         ,,,nobody\n,,,ben\n,,,安娜\n"
    );
    let sent = drop.send(list.clone(), &[]).await;
    assert_eq!(sent.outcome().await, "done: 3 + 6 of 9");
    let failures = [
        "7 duplicate",
        "8 invalid",
        "9 duplicate",
        "10 unknown_account",
        "11 limit_reached",
        "12 sold_out",
    ];
    assert_eq!(sent.failures().await, failures);

    let issued = sent.workbook("issued.xlsx", "en").await;
    assert_eq!(
        issued[0],
        ["Note", "Email", "Phone", "Username", "Account ID", "Code", "Private link"]
    );
    assert_eq!((issued.len(), &*issued[1][0], &*issued[2][2]), (4, "=1+1", "202-555-0143"));
    assert_eq!(ana.get("/wallet").await.items()[0]["link"], issued[3][6]);
    let failed = sent.workbook("failures.xlsx", "zh").await;
    assert_eq!(failed[2], ["8", "bad", "a@x", "", "", "", "不是有效的邮箱地址。"]);
    assert_eq!((failed.len(), &failed[3][5]), (7, &ana_id));

    // The list and the drop share stock and limits, and a second sending reaches only the rest.
    assert_eq!(drop.grab(&ana).await.gist(), "409 limit_reached");
    drop.restock(10).await.expect(200);
    assert_eq!(drop.send(list, &[]).await.outcome().await, "done: 1 + 8 of 9");
    app.assert_books_balance().await;

    app.sql("DELETE FROM distribution_failures WHERE list_row = 8").await;
    assert!(
        app.mismatches().await[0]
            .contains("says 3 issued and 6 failed, but there are 3 coupons and 5")
    );
    let outsider = app.shop().await;
    let borrowed =
        format!("{}/distributions/{}", outsider.path, sent.now().await["id"].as_str().unwrap());
    for end in ["", "/failures", "/issued.xlsx"] {
        outsider.owner.get(&format!("{}{end}", sent.path)).await.expect(404);
        outsider.owner.get(&format!("{borrowed}{end}")).await.expect(404);
    }
}

#[tokio::test]
async fn a_file_that_breaks_half_way_sends_nothing_and_says_why() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.publish(json!({ "stock": 5_000 })).await;
    let good: String = (0..2_500).map(|n| format!("c{n}@x.example\n")).collect();
    let sent = drop.send(format!("email\n{good}\"open@x.example\nlast@x.example"), &[]).await;
    assert_eq!(sent.outcome().await, "failed: 0 + 0 of 0");
    assert!(sent.now().await["error"]["detail"].as_str().unwrap().contains("row 2502"));
    assert_eq!(drop.stored().await["issued"], 0);
}

#[tokio::test]
async fn a_scheduled_list_waits_and_a_cancelled_one_accounts_for_its_rows() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.draft(json!({ "audience": "private" })).await;
    let later = drop.send("email\na@x.example\nb@", &[("send_at", &in_minutes(60))]).await;
    eventually("it was read", async || later.now().await["read"] == true).await;
    assert_eq!(later.outcome().await, "scheduled: 0 + 0 of 2");
    assert_eq!(
        later.owner.get(&format!("{}/issued.xlsx", later.path)).await.gist(),
        "409 conflict"
    );
    later.owner.post(&format!("{}/cancel", later.path), json!({})).await.expect(200);
    assert_eq!(later.outcome().await, "cancelled: 0 + 2 of 2");
    assert_eq!(later.failures().await, ["2 cancelled", "3 invalid"]);

    let at = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(3);
    let soon = drop.send("a@x.example", &[("send_at", &at.to_string())]).await;
    eventually("it was sent", async || soon.now().await["status"] == "done").await;
    let coupon = drop.owner.get(&format!("{}/coupons", drop.path)).await.items().remove(0);
    let issued_at: jiff::Timestamp = coupon["issued_at"].as_str().unwrap().parse().unwrap();
    assert!(issued_at.as_millisecond() >= at.as_millisecond());
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_job_that_is_delivered_many_times_has_its_effect_once() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "stock": 9_000, "per_person": 3 })).await;
    let sent =
        drop.send((0..2_500).map(|n| format!("c{n}@x.example\n")).collect::<String>(), &[]).await;
    let copy =
        "INSERT INTO jobs (queue, payload, run_at) SELECT queue, payload, run_at FROM jobs LIMIT 4";
    app.sql(&format!("{copy}; {copy}")).await;
    let _workers = (app.node(0).await.with_workers(), app.node(0).await.with_workers());
    eventually("it was read", async || sent.now().await["read"] == true).await;
    let deliver = json!({ "job": "deliver", "distribution": sent.now().await["id"] });
    let again = format!(
        "INSERT INTO jobs (queue, payload, run_at) VALUES ('delivery', '{deliver}', '2020-01-01')"
    );
    app.sql(&format!("{again}; {again}")).await;
    assert_eq!(sent.outcome().await, "done: 2500 + 0 of 2500");
    app.sql(&again).await;
    app.finish_jobs().await;
    assert_eq!(drop.stored().await["issued"], 2_500);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_bad_upload_is_refused_at_once() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "valid_until": in_minutes(30) })).await;
    for (field, value, gist) in [
        ("send_at", "soon", "422 invalid send_at"),
        ("send_at", &in_minutes(60), "409 conflict template_id"),
        ("notify", "perhaps", "422 invalid notify"),
        ("colour", "red", "422 invalid colour"),
    ] {
        assert_eq!(drop.upload("a@x.example", &[(field, value)]).await.gist(), gist);
    }
    assert_eq!(
        shop.draft(json!({})).await.upload("a@x.example", &[]).await.gist(),
        "409 conflict template_id"
    );
    let path = format!("{}/distributions", shop.path);
    Answer::to(shop.owner.api(Method::POST, &path).body("no form")).await.expect(422);

    // The answer comes before any of the file has been sent.
    let mut stream = tokio::net::TcpStream::connect(&app.url["http://".len()..]).await.unwrap();
    let head = format!(
        "POST /api/v1{path} HTTP/1.1\r\nhost: x\r\ncookie: {}\r\ncontent-length: 300000000\r\n\r\n",
        shop.owner.cookie
    );
    stream.write_all(head.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[test]
fn check_list_prints_people_and_faults_and_fails_only_for_a_whole_file() {
    let check = |file: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dibs"));
        let output = command.args(["check-list", file, "--country", "de"]).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    };
    let people = "email:ana@example.com\nemail:cy@example.net\n".to_owned();
    let fault = "row 4: invalid: Not a valid email address.\n".to_owned();
    assert_eq!(check("../app/lists/tests/files/semicolons.csv"), (0, people, fault));
    let (code, people, complaint) = check("../public/icon.svg");
    assert!(code == 1 && people.is_empty() && complaint.contains("No column"), "{complaint}");
}

#[tokio::test]
async fn a_discarded_draft_leaves_no_rows_behind() {
    let app = App::start().await.with_workers();
    let draft =
        app.shop().await.publish(json!({})).await.send("a@x.example", &[("draft", "true")]).await;
    eventually("it was read", async || draft.now().await["read"] == true).await;
    assert_eq!(draft.outcome().await, "draft: 0 + 0 of 1");
    draft.owner.post(&format!("{}/cancel", draft.path), json!({})).await.expect(200);
    draft.owner.post(&format!("{}/send", draft.path), json!({})).await.expect(409);
    assert_eq!(app.count("SELECT COUNT(*) FROM distribution_batches").await, 0);
    assert_eq!(app.count("SELECT COUNT(*) FROM files WHERE loose_since IS NULL").await, 0);
}

#[tokio::test]
async fn a_worker_whose_job_was_taken_over_leaves_it_to_the_new_one() {
    let app = App::start().await;
    let sent = app.shop().await.publish(json!({})).await.send("a@x.example", &[]).await;
    let mut blocker = app.mysql().await;
    blocker.execute("BEGIN; SELECT * FROM distributions FOR UPDATE").await.unwrap();
    let app = app.with_workers();
    eventually("it was taken", async || {
        app.count("SELECT COUNT(*) FROM jobs WHERE tries > 0").await == 1
    })
    .await;
    // Another worker takes the job and dies. Only the lapse of its lease can bring the job back.
    app.sql("UPDATE jobs SET lease = 7, run_at = UTC_TIMESTAMP(3) + INTERVAL 1 HOUR").await;
    blocker.execute("ROLLBACK").await.unwrap();
    app.engine.stop().await;
    assert_eq!(app.count("SELECT COUNT(*) FROM jobs WHERE lease = 7").await, 1);

    app.sql("UPDATE jobs SET run_at = '2020-01-01'").await;
    let next = app.node(0).await.with_workers();
    let sent = Sent { owner: sent.owner.at(&next.url), ..sent };
    assert_eq!(sent.outcome().await, "done: 1 + 0 of 1");
}

/// The file is two kilobytes that expand to 160 GB. Only Linux enforces the reader's limit on
/// memory.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_that_needs_endless_memory_takes_only_its_reader_down() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.publish(json!({})).await;
    let sent = drop.send(include_bytes!("../../../app/lists/tests/files/endless.ods"), &[]).await;
    assert_eq!(sent.outcome().await, "failed: 0 + 0 of 0");
    assert_eq!(sent.now().await["error"]["cause"], "too_heavy");
    assert_eq!(drop.send("a@x.example", &[]).await.outcome().await, "done: 1 + 0 of 1");
}
