//! The `members` benchmark loads two million members, and compares that with plain inserts of as
//! many. It then compares tickets for a drop that is only for those members with ordinary ones.

use std::{
    fmt::Write,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};

use crate::{
    claims::{self, CONNECTIONS},
    lists::{self, TIMEOUT},
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const MEMBERS: usize = 2_000_000;
const SHOPPERS: usize = 50_000;
const MAX_LOADING_RATIO: f64 = 2.0;
const MIN_TICKET_RATIO: f64 = 0.5;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nMembers on {}: {MEMBERS} a list, {SHOPPERS} shoppers", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let select = sqlx::query_scalar("SELECT CAST(email AS CHAR) FROM verified_emails");
    let shoppers: Vec<String> = select.fetch_all(&mut node.database().connect().await?).await?;
    let others = (shoppers.len() as u32..MEMBERS as u32).map(lists::address);
    let addresses = load::shuffled(shoppers.into_iter().chain(others));
    let mut merchant = node.merchant().await?;

    let list = compare_loading(node, &mut merchant, "email", &addresses).await?;
    let numbers = load::shuffled((0..MEMBERS).map(|n| format!("+1202{}", 6_000_000 + n)));
    compare_loading(node, &mut merchant, "phone", &numbers).await?;

    let for_members = json!({ "who": "members", "member_list_id": list });
    let drops = [merchant.publish(1, for_members).await?, merchant.publish(1, json!({})).await?];
    let cookies = load::shuffled(cookies.lines());
    let tickets = async |side: usize| -> Result<Measurement> {
        let form = format!("drop={}", drops[side]);
        let forms = Vec::from_iter(cookies.iter().map(|cookie| (*cookie, form.clone())));
        let profile = LoadProfile::at(&node.address, CONNECTIONS);
        let measurement = load::post(profile, "/fn/ticket", &forms).await?;
        measurement.answers.iter().try_for_each(|answer| claims::accepted(answer).map(drop))?;
        Ok(measurement)
    };
    // This warms the session cache, as opening the page would.
    tickets(1).await?;
    let [members_only, ordinary] =
        Measurement::compare([("members only", "tickets"), ("ordinary", "tickets")], tickets)
            .await?;
    print!("  {}", node.run(&["audit"]).await?);
    ensure!(members_only / ordinary >= MIN_TICKET_RATIO, "members' tickets are too slow");
    Ok(())
}

/// Times a CSV file of `values`, which are of one `kind` of holder, from the start of its upload
/// until the list has them all. Prints that beside plain inserts, and returns the list's id.
async fn compare_loading(
    node: &Node,
    merchant: &mut Merchant,
    kind: &str,
    values: &[String],
) -> Result<String> {
    let id = text(&merchant.call("POST", "/member-lists", json!({ "name": kind })).await?["id"])?;
    let list = format!("/member-lists/{id}");
    let file = format!("{kind}\n{}", values.join("\n"));
    let (form, url) = (
        lists::file_form("replace", "true", file.as_bytes()),
        format!("{}{list}/uploads", merchant.shop),
    );

    let (began, mut peak_mb) = (Instant::now(), 0);
    merchant.connection.send("POST", &url, &merchant.cookie, form).await?;
    loop {
        peak_mb = peak_mb.max(lists::memory_mb(node).await?);
        let uploads = merchant.call("GET", &format!("{list}/uploads"), json!({})).await?;
        if uploads["items"][0]["status"] != "running" {
            break;
        }
        ensure!(began.elapsed() < TIMEOUT, "the upload is stuck: {uploads}");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let seconds = began.elapsed().as_secs_f64();
    let loaded = merchant.call("GET", &list, json!({})).await?;
    ensure!(loaded["members"] == values.len(), "not everyone is a member: {loaded}");

    let insert_seconds = plain_inserts(node, kind, values).await?;
    println!("  by {kind}  {seconds:.1} s, peak {peak_mb} MB with the reader");
    println!("  plain inserts  {insert_seconds:.1} s");
    println!("  the list took {:.2} times the plain inserts", seconds / insert_seconds);
    ensure!(seconds / insert_seconds <= MAX_LOADING_RATIO, "the list loaded too slowly");
    ensure!(peak_mb < 300, "the list took 300 MB or more");
    Ok(id)
}

/// Returns the seconds that MySQL takes to insert the same members into an empty copy of the table,
/// a thousand at a time on one connection. Building the statements is not timed.
async fn plain_inserts(node: &Node, kind: &str, values: &[String]) -> Result<f64> {
    let mut mysql = node.database().connect().await?;
    mysql.execute("CREATE TABLE plain LIKE members").await?;
    let mut spent = Duration::ZERO;
    for values in values.chunks(1_000) {
        let mut insert = String::from("INSERT INTO plain VALUES ");
        for value in values {
            write!(insert, "(1,'{kind}:{value}','',0,0),")?;
        }
        insert.pop();
        let began = Instant::now();
        mysql.execute(AssertSqlSafe(insert)).await?;
        spent += began.elapsed();
    }
    mysql.execute("DROP TABLE plain").await?;
    Ok(spent.as_secs_f64())
}
