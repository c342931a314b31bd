//! The `draws` benchmark times a draw of 10,000 winners from 1,000,000 entries, and compares the
//! throughput of entries with that of claims.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};

use crate::{
    claims::{self, CONNECTIONS},
    lists,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node},
};

/// A draw's closing can only be moved to a time that is still to come.
const CLOSES_IN: Duration = Duration::from_secs(2);
const SHOPPERS: usize = 50_000;
const ENTRIES: usize = 1_000_000;
const WINNERS: usize = 10_000;
const TIMEOUT: Duration = Duration::from_secs(300);

pub async fn run(node: &Node) -> Result<()> {
    println!("\nDraws on {}", node.flavour()?);
    let mut merchant = node.merchant().await?;
    time_large_draw(node, &mut merchant).await?;
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, profile) =
        (load::shuffled(cookies.lines()), LoadProfile::at(&node.address, CONNECTIONS));
    let mut mysql = node.database().connect().await?;
    // Cancel the first draw's mail, which would compete with these rounds for the CPU.
    mysql.execute("UPDATE draws SET told_to = ~0; DELETE FROM jobs; DELETE FROM mailings").await?;
    Measurement::compare([("entries", "entries"), ("claims", "claims")], async |side| {
        if side == 1 {
            return claims::round(&mut merchant, profile, &cookies, 1).await;
        }
        let id = publish(&mut merchant).await?;
        let (measurement, acknowledged) =
            claims::claim_all(profile, &cookies, &[format!("drop={id}")]).await?;
        let stored =
            sqlx::query_scalar("SELECT id FROM entries WHERE draw_id = ?").bind(id.parse::<u64>()?);
        let stored: Vec<u64> = stored.fetch_all(&mut mysql).await?;
        ensure!(
            acknowledged == HashSet::from_iter(stored.iter().map(u64::to_string)),
            "the entries are not those in MySQL"
        );
        Ok(measurement)
    })
    .await?;
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Publishes a draw that is open for entries, and returns its id.
async fn publish(merchant: &mut Merchant) -> Result<String> {
    let window =
        json!({ "allocation": "draw", "opens_at": "2020-01-01", "closes_at": "2999-01-01" });
    merchant.publish(WINNERS, window).await
}

/// Times a draw from its closing until the winners have their coupons, and then times `dibs
/// verify-draw`. The accounts and entries are bulk-inserted with SQL; Dibs does the rest.
async fn time_large_draw(node: &Node, merchant: &mut Merchant) -> Result<()> {
    let (id, mut mysql) = (publish(merchant).await?, node.database().connect().await?);
    for first in (1..=ENTRIES).step_by(10_000) {
        let rows = |row: &dyn Fn(usize) -> String| {
            Vec::from_iter((first..first + 10_000).map(row)).join(",")
        };
        let inserts = format!(
            "INSERT INTO accounts (id, username, email, created_at) VALUES {}; \
             INSERT INTO verified_emails (email, account_id) VALUES {}; INSERT INTO entries VALUES {}",
            rows(&|n| format!("({n},'e{n:07}','e{n:07}@rehearsal.invalid',NOW())")),
            rows(&|n| format!("('e{n:07}@rehearsal.invalid',{n})")),
            rows(&|n| format!("({id},{id}+{n},{n},'en')")),
        );
        mysql.execute(AssertSqlSafe(inserts)).await?;
    }
    sqlx::query("UPDATE draws SET entry_count = ?")
        .bind(ENTRIES as u32)
        .execute(&mut mysql)
        .await?;

    let closing = json!({ "closes_at": (jiff::Timestamp::now() + CLOSES_IN).to_string() });
    let (began, mut peak_mb) = (Instant::now() + CLOSES_IN, 0);
    let path = format!("/api/v1/drops/{id}/draw");
    merchant.call("PATCH", &format!("/templates/{id}"), closing).await?;
    while merchant.connection.json("GET", &path, "", &json!({})).await?["state"] != "drawn" {
        ensure!(began.elapsed() < TIMEOUT, "it was not drawn in time");
        peak_mb = peak_mb.max(lists::memory_mb(node).await?);
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    println!(
        "  {WINNERS} winners from {ENTRIES} entries: {:.1} s, peak {peak_mb} MB",
        began.elapsed().as_secs_f64()
    );
    ensure!(merchant.codes(&id).await?.len() == WINNERS, "not every winner has a coupon");
    let began = Instant::now();
    let verdict = node.run(&["verify-draw", &format!("http://{}{path}", node.address)]).await?;
    println!(
        "  verify-draw took {:.1} s: {}",
        began.elapsed().as_secs_f64(),
        verdict.lines().next().unwrap_or_default()
    );
    Ok(())
}
