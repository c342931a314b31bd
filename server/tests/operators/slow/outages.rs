//! Tests of what people see during an outage, on private servers that can be frozen and killed.

use std::{fs, path::Path};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use sqlx::{ConnectOptions, Executor, mysql::MySqlConnectOptions};

use crate::support::{
    Client, DropUnderTest, PASSWORD, Shop,
    binary::{Serving, dibs, server},
    eventually,
};

/// Resumes a stopped process when dropped. Otherwise a failed test could never stop its servers.
struct Frozen(Pid);

impl Drop for Frozen {
    fn drop(&mut self) {
        _ = kill_process(self.0, Signal::CONT);
    }
}

#[tokio::test]
async fn an_outage_is_mailed_and_never_reads_as_signed_out_or_not_found() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let mut serve = dibs(folder, &["serve", "--alert-email", "boss@x.example"]);
    let node = Serving::spawn(folder, serve.env("DIBS_LOG", "trace")).await;
    let (shop, ana) = (
        Shop::open(node.visitor().register("bo").await).await,
        node.visitor().register("ana").await,
    );
    let drop = shop.publish(json!({ "per_person": 5 })).await;
    let (sale, unseen) =
        (shop.sale(&[("A", 7, 1)], json!({})).await, shop.publish(json!({})).await);
    let (code, ticket) = (drop.grab(&ana).await.expect(201).field("code"), drop.ticket(&ana).await);
    let pages = [
        "/".into(),
        "/flash-sales".into(),
        format!("/drops/{}", drop.id),
        format!("/offers/{}", sale.offers[0]),
    ];
    for page in &pages {
        node.visitor().page(page).await.expect(200);
    }
    // In the outage, the node cannot know whether this link has been made since.
    let link = "/s/cafe/scones";
    node.visitor().page("/s/cafe").await.expect(200);
    node.visitor().page(link).await.expect(404);

    let frozen = Frozen(server(folder, "mysql"));
    kill_process(frozen.0, Signal::STOP).unwrap();
    assert_eq!(drop.claim(&ana, &ticket).await.gist(), "503 busy");
    eventually("no cache is believed", async || ana.get("/account").await.status == 503).await;
    for page in &pages {
        assert!(node.visitor().page(page).await.expect(200).text.contains("Sign in"), "{page}");
        let own = ana.page(page).await.expect(200);
        assert!(!own.text.contains("/sign-in") && own.header("set-cookie").is_empty(), "{page}");
    }
    assert!(ana.page(&pages[2]).await.text.contains("You are still signed in"));
    for page in
        ["/wallet", "/readyz", &format!("/drops/{}", unseen.id), &format!("/c/{code}"), &shop.path]
    {
        assert_eq!(ana.page(page).await.expect(503).header("set-cookie"), "", "{page}");
    }
    node.visitor().page(link).await.expect(503);
    assert_eq!(ana.delete("/session").await.expect(503).header("set-cookie"), "");
    assert_eq!(node.visitor().sign_in("ana", PASSWORD).await.gist(), "503 busy");
    eventually("the operator was mailed", async || !mails(folder).is_empty()).await;
    assert!(
        mails(folder)[0].contains("To: boss@x.example")
            && mails(folder)[0].contains("MySQL is down")
    );

    std::mem::drop(frozen);
    eventually("the claim won", async || drop.claim(&ana, &ticket).await.status < 300).await;
    assert_eq!(ana.get("/wallet").await.items().len(), 2);
    restore_redis(folder, &drop, &ana).await;
    assert_eq!(mails(folder).len(), 1);

    let (log, secret) = (node.printed(), fs::read_to_string(folder.join("secret")).unwrap());
    let cookie = ana.cookie.split_once('=').unwrap().1;
    for hidden in [&code, &ticket, PASSWORD, secret.trim(), cookie, "argon2"] {
        assert!(!log.contains(hidden), "{hidden} is in the log");
    }
    warn_of_unsafe_settings(folder).await;
}

fn mails(folder: &Path) -> Vec<String> {
    let files =
        fs::read_dir(folder.join("mail")).into_iter().flatten().map(|file| file.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|it| it == "eml"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// Restarts Redis from a snapshot whose cached wallet lacks a later win, which must still show.
async fn restore_redis(folder: &Path, drop: &DropUnderTest, ana: &Client) {
    let redis =
        redis::Client::open(format!("unix://{}/servers/redis.sock", folder.display())).unwrap();
    let run = |command: &str| redis::cmd(command).exec(&mut redis.get_connection()?);
    run("SAVE").unwrap();
    drop.grab(ana).await.expect(201);
    let old = server(folder, "redis");
    kill_process(old, Signal::KILL).unwrap();
    let probe = || {
        redis
            .get_connection()
            .and_then(|mut conn| redis::cmd("TTL").arg("dibs:probe").query::<i64>(&mut conn))
    };
    eventually("Redis is used again", async || {
        assert_eq!(ana.get("/wallet").await.items().len(), 3);
        fs::read_to_string(folder.join("servers/redis.log"))
            .unwrap()
            .contains("DB loaded from disk")
            && probe().is_ok_and(|seconds| seconds == 10)
    })
    .await;
    assert_eq!(ana.get("/wallet").await.items().len(), 3);
}

/// Checks the warnings of a node that has only the manual's privileges, as the server changes
/// under it.
async fn warn_of_unsafe_settings(folder: &Path) {
    let socket = folder.join("servers/mysql.sock");
    let root = MySqlConnectOptions::new().socket(&socket).username("root");
    let mut mysql = root.connect().await.unwrap();
    let set_up = "SET GLOBAL innodb_flush_log_at_trx_commit = 2; CREATE USER plain@localhost; \
        GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, REFERENCES ON dibs.* TO plain@localhost";
    mysql.execute(set_up).await.unwrap();
    let database = format!("mysql://plain@localhost/dibs?socket={}", socket.display());
    let redis = format!("unix://{}/servers/redis.sock", folder.display());
    let node = Serving::start(folder, &["--database-url", &database, "--redis-url", &redis]).await;
    let crash = "innodb_flush_log_at_trx_commit = 2, so a crash can lose wins";
    eventually("the log warns", async || node.printed().contains(crash)).await;
    let setup = format!("/setup/{}", node.word_after("/setup/"));
    let made = node.visitor().submit(&setup, &[("username", "boss"), ("password", PASSWORD)]).await;
    let boss = node.visitor().with_cookie(&made.cookie());
    let status = boss.page("/operator").await.text;
    assert!(status.contains(crash) && status.matches("can lose wins").count() == 1);

    mysql.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 1").await.unwrap();
    assert!(!boss.page("/operator").await.expect(200).text.contains("can lose wins"));

    let is_mariadb = "SELECT 1 FROM DUAL WHERE VERSION() LIKE '%MariaDB%'";
    let (changes, failover) = match mysql.fetch_optional(is_mariadb).await.unwrap() {
        Some(_) => (
            vec![
                "SET GLOBAL rpl_semi_sync_master_wait_no_slave = OFF",
                "SET GLOBAL rpl_semi_sync_master_enabled = ON",
            ],
            "rpl_semi_sync_master_wait_no_slave = OFF, so it can stop waiting for a replica",
        ),
        None => (
            vec![
                "SET GLOBAL enforce_gtid_consistency = ON",
                "SET GLOBAL gtid_mode = OFF_PERMISSIVE",
                "SET GLOBAL gtid_mode = ON_PERMISSIVE",
                "SET GLOBAL gtid_mode = ON",
            ],
            "gtid_mode = ON suggests a replica, but MySQL waits for none",
        ),
    };
    for change in changes {
        // MySQL refuses a step while a transaction from before the last one is running.
        let is_made = async || root.connect().await.unwrap().execute(change).await.is_ok();
        eventually(change, is_made).await;
    }
    assert!(boss.page("/operator").await.text.contains(failover));
    eventually("the log follows", async || node.printed().contains(failover)).await;
    assert_eq!(node.printed().matches(crash).count(), 1);
}
