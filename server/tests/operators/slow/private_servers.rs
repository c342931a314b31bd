//! Tests the private servers through starts, kills and stops. It is one test on one folder, since
//! setting up MySQL takes a while.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, time::Duration};

use dibs_engine::Secret;
use reqwest::Method;
use rustix::process::{Signal, kill_process};
use serde_json::json;
use sqlx::{ConnectOptions, Executor, MySqlConnection, mysql::MySqlConnectOptions};

use crate::support::{
    Answer, Client, Shop,
    binary::{Serving, dibs, is_alive, run, server},
    eventually,
};

#[tokio::test]
async fn private_servers_keep_their_data_through_kills_and_stops() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("a long name with spaces ".repeat(6).trim());
    for command in [&["audit"][..], &["backup", "x"], &["rotate-secret"], &["shop", "list"]] {
        let (code, printed) = run(&mut dibs(&folder, command));
        assert!(code == 2 && printed.contains("no Dibs installation in"), "{printed}");
    }

    let mut first = Serving::start(&folder, &["--demo"]).await;
    assert!(first.printed().contains("/setup/"));
    let password = first.word_after("demo-merchant  password: ");
    let merchant = first.visitor().sign_in("demo-merchant", &password).await.expect(200).cookie();
    let phases: Vec<_> =
        first.visitor().get("/drops").await.items().iter().map(|d| d["phase"].clone()).collect();
    assert_eq!(phases, ["upcoming", "upcoming", "open", "open"]);
    assert_private_and_durable(&folder, scratch.path()).await;
    let (code, printed) = run(&mut dibs(&folder, &["serve"]));
    assert!(code == 2 && printed.contains("already using"), "{printed}");

    let (_, cookies) = run(&mut dibs(&folder, &["seed-shoppers", "3"]));
    let shoppers: Vec<_> =
        cookies.lines().map(|cookie| first.visitor().with_cookie(cookie)).collect();
    let (cafe, order) =
        buy_from_the_demo(first.visitor().with_cookie(&merchant), &shoppers[2]).await;
    let mut drop =
        Shop::open(first.visitor().with_cookie(&merchant)).await.publish(json!({})).await;
    let ticket = drop.ticket(&shoppers[0]).await;
    let won = drop.claim(&shoppers[0], &ticket).await.expect(201);

    // After kill -9, the next start replaces the servers that were left behind.
    first.signal(Signal::KILL);
    first.wait();
    let orphan = server(&folder, "mysql");
    assert!(is_alive(orphan));
    let mut second = Serving::start(&folder, &["--demo"]).await;
    assert_ne!(server(&folder, "mysql"), orphan);
    let shoppers: Vec<_> = shoppers.iter().map(|shopper| shopper.at(&second.url)).collect();
    drop.owner = drop.owner.at(&second.url);
    assert_eq!(second.visitor().get("/drops").await.items().len(), 5, "the demo is seeded once");
    drop.owner.post(&format!("{cafe}/orders/{order}/refund"), json!({})).await.expect(200);
    let payments = format!("{cafe}/orders/{order}/payments");
    let is_refunded = async || drop.owner.get(&payments).await.items()[0]["status"] == "refunded";
    eventually("the pretend payment has outlasted the restart", is_refunded).await;

    // A server that dies is started again, and no win is lost with it.
    let killed = server(&folder, "mysql");
    kill_process(killed, Signal::KILL).unwrap();
    eventually("MySQL is back", async || {
        !is_alive(killed) && drop.owner.page("/readyz").await.status == 200
    })
    .await;
    assert_eq!(
        drop.claim(&shoppers[0], &ticket).await.expect(200).field("code"),
        won.field("code")
    );

    assert_eq!(run(&mut dibs(&folder, &["audit"])).0, 0);
    let mut mysql = connect(&folder, scratch.path()).await;
    mysql.execute("UPDATE coupons SET ticket = NULL").await.unwrap();
    let (code, printed) = run(&mut dibs(&folder, &["audit"]));
    assert!(code == 1 && printed.contains(&won.field("id")), "{printed}");

    // Ctrl-C comes while a batch waits for the stock row. The batch finishes first.
    let ticket = drop.ticket(&shoppers[1]).await;
    mysql.execute("BEGIN; SELECT * FROM stock FOR UPDATE").await.unwrap();
    let claim = shoppers[1].api(Method::POST, &format!("/drops/{}/claims", drop.id));
    let claim = tokio::spawn(Answer::to(claim.json(&json!({ "ticket": ticket }))));
    let waiting =
        "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'SELECT id INTO%FOR UPDATE%'";
    while !claim.is_finished() && mysql.fetch_optional(waiting).await.unwrap().is_none() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    second.signal(Signal::INT);
    eventually("it began to stop", async || second.printed().contains("stopping")).await;
    mysql.execute("ROLLBACK").await.unwrap();
    claim.await.unwrap().expect(201);
    assert!(second.wait().success());
    assert!(!is_alive(server(&folder, "mysql")) && !is_alive(server(&folder, "redis")));

    let (code, printed) = run(dibs(&folder, &["serve"]).env("DIBS_SECRET", Secret::generate()));
    assert!(code == 2 && printed.contains("another secret"), "{printed}");
    assert!(!is_alive(server(&folder, "mysql")), "a failed start stops its servers");
    fs::write(folder.join("servers/flavour"), "OtherDB").unwrap();
    let (code, printed) = run(&mut dibs(&folder, &["serve"]));
    assert!(code == 2 && printed.contains("was made by OtherDB"), "{printed}");
}

async fn connect(folder: &Path, scratch: &Path) -> MySqlConnection {
    let short = scratch.join(rand::random::<u32>().to_string());
    std::os::unix::fs::symlink(folder.join("servers"), &short).unwrap();
    let options = MySqlConnectOptions::new().socket(short.join("mysql.sock"));
    options.username("root").database("dibs").connect().await.unwrap()
}

async fn assert_private_and_durable(folder: &Path, scratch: &Path) {
    for (name, mode) in [("servers", 0o700), ("secret", 0o600)] {
        assert_eq!(fs::metadata(folder.join(name)).unwrap().permissions().mode() & 0o777, mode);
    }
    let settings = "SELECT 1 FROM DUAL WHERE @@skip_networking AND @@sync_binlog = 1 \
                    AND @@innodb_flush_log_at_trx_commit = 1 AND @@binlog_expire_logs_seconds > 0";
    assert!(connect(folder, scratch).await.fetch_optional(settings).await.unwrap().is_some());
}

/// Pays for an order on the demo's pretend page, and returns the café's path and the order's id.
async fn buy_from_the_demo(owner: Client, buyer: &Client) -> (String, String) {
    let id = owner.get("/shops").await.items()[0]["id"].clone();
    let cafe = Shop { path: format!("/shops/{}", id.as_str().unwrap()), owner };
    let order = cafe.sale(&[("A", 1, 1)], json!({})).await.buy(buyer, 0, 1).await.expect(201);
    let page = buyer.payment_page(&order).await.replace(&buyer.url, "");
    assert!(buyer.page(&page).await.expect(200).text.contains("no money moves"));
    let paid = buyer.submit(&page, &[]).await.expect(303);
    buyer.page(&paid.header("location").replace(&buyer.url, "")).await;
    buyer.wait_for_status(&order, "paid").await;
    (cafe.path, order.field("id"))
}
