//! Tests of the status page, alert emails, the log and metrics.

use std::fs;

use serde_json::{Value, json};

use crate::support::{App, Client, Inbox, eventually};

#[tokio::test]
async fn the_status_page_shows_nodes_queues_and_audits() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let (boss, drop) = (app.operator().await, app.shop().await.publish(json!({})).await);
    let shows = async |text: &str| boss.page("/operator").await.expect(200).text.contains(text);
    app.sql("INSERT INTO jobs (queue, payload) VALUES ('reports', '{}')").await;
    for _ in 0..2 {
        boss.submit("/operator", &[]).await.expect(303);
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM jobs WHERE queue = 'audit'").await, 1);
    for text in
        ["No worker is running", "Some jobs are dead", "Workbooks", "Auditing…", "not been audited"]
    {
        assert!(shows(text).await, "{text}");
    }

    let worker = app.process(folder.path(), &["--roles", "worker", "--clock-error", "90"]).await;
    eventually("the audit ran", async || shows("The books balanced").await).await;
    eventually("the worker reported", async || shows("s off; follows").await).await;
    assert!(!shows("No worker is running").await && !shows("so a crash can lose").await);

    app.sql("UPDATE stock SET issued = 3").await;
    assert_eq!(app.mismatches().await.len(), 2, "against the coupons, and the dashboard's counts");
    assert!(shows(&format!("template {}: stock says 3 issued", drop.id)).await);
    std::mem::drop(worker);
    assert!(shows("No worker is running").await && !shows("stopped reporting").await);
}

#[tokio::test]
async fn errors_are_logged_with_their_requests_and_share_one_mail() {
    let (inbox, app) = Inbox::with_app(100.0).await;
    let (boss, folder) = (app.operator().await, tempfile::tempdir().unwrap());
    let smtp = app.options.mail.smtp_url.clone().unwrap();
    let arguments = ["--roles", "web", "--log-format", "json", "--smtp-url", &smtp];
    let node = app.process(folder.path(), &arguments).await;
    app.sql("RENAME TABLE coupons TO elsewhere").await;
    let ana = app.shopper().await.at(&node.url);
    let fail = async |_| ana.get("/wallet").await.expect(500).field("request_id");
    let requests = futures_util::future::join_all((0..20).map(fail)).await;

    let mail = inbox.take("boss@x.example").await;
    assert!(mail.subject.starts_with("Dibs needs a look: "), "{}", mail.subject);
    assert!(
        mail.body.contains("20 × ") && mail.body.contains("coupons' doesn't exist"),
        "{}",
        mail.body
    );
    assert!(
        requests.iter().any(|id| mail.body.contains(id)) && mail.link("/operator") == "/operator"
    );
    let lines = Vec::from_iter(
        node.printed().lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()),
    );
    for id in &requests {
        assert_eq!(
            lines.iter().filter(|it| it["request"] == **id && it["level"] == "ERROR").count(),
            1
        );
    }
    let latest = fail(0).await;
    eventually("the status page shows it", async || {
        boss.page("/operator").await.text.contains(&latest)
    })
    .await;
    assert_eq!(inbox.tries("boss@x.example"), 1);
    assert!(!fs::exists(folder.path().join("mail")).unwrap());
}

#[tokio::test]
async fn metrics_are_on_their_own_port_and_name_routes_but_no_codes() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let node = app.process(folder.path(), &["--metrics-listen", "127.0.0.1:0"]).await;
    let (drop, ana) =
        (app.shop().await.publish(json!({})).await, app.shopper().await.at(&node.url));
    let code = drop.grab(&ana).await.expect(201).field("code");
    drop.grab(&ana).await.expect(409);
    ana.page(&format!("/c/{code}")).await.expect(200);
    ana.page(&format!("/{code}")).await.expect(404);
    ana.page("/metrics").await.expect(404);

    let metrics =
        Client::new(&node.word_after("Metrics are at "), "").page("").await.expect(200).text;
    for line in [
        "dibs_wins_total 1",
        r#"dibs_refusals_total{code="limit_reached"} 1"#,
        r#"dibs_requests_total{route="GET /c/{code}",status="200"} 1"#,
        r#"dibs_requests_total{route="GET other",status="404"} 2"#,
        r#"dibs_batch_items_bucket{queue="claims",le="1"} 2"#,
        r#"dibs_server_up{server="mysql"} 1"#,
        r#"dibs_jobs{queue="delivery",state="dead"} 0"#,
        "dibs_unsafe_settings 0",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }
    assert!(!metrics.contains(&code));
}
