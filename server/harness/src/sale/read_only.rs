//! The `baseline` benchmark compares requests that commit nothing (tickets, sold-out refusals and the
//! drop's page) with a route that does nothing at all. `wrk` generates the load.

use std::{fmt::Write, fs, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sqlx::{ConnectOptions, Executor, Row};
use tokio::{process::Command, time::sleep};

use super::designs;
use crate::{
    claims::{self, CONNECTIONS, SHOPPERS},
    load::{self, LoadProfile, Measurement},
    node::{self, Node},
};

/// This `wrk` script cycles through the requests in a file, each a cookie and a form. It counts an
/// answer without the expected text as wrong.
const SCRIPT: &str = include_str!("wrk.lua");
const SECONDS: u64 = 5;
const SOLD: usize = 10_000;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nAgainst a bare route on {}: wrk, {CONNECTIONS} connections", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let (baseline, drop) = (designs::serve(node).await?, merchant.publish(SOLD, json!({})).await?);
    let (profile, claimable) =
        (LoadProfile::at(&node.address, CONNECTIONS), [format!("drop={drop}")]);
    let (winners, cookies) = cookies.split_at(SOLD);
    claims::claim_all(profile, winners, &claimable).await?;
    let claims = claims::with_tickets(profile, cookies, &claimable).await?;
    let tickets = Vec::from_iter(cookies.iter().map(|cookie| (*cookie, format!("drop={drop}"))));
    let dibs = &node.address;
    let sides = [
        ("bare route", format!("{baseline}/bare"), &[][..], "ok"),
        ("tickets", format!("{dibs}/fn/ticket"), &tickets, "\"Ok\""),
        ("sold-out refusals", format!("{dibs}/fn/grab"), &claims, "sold_out"),
        ("drop page", format!("{dibs}/drops/{drop}"), &[], "Sign in to grab"),
    ];
    let idle = async {
        sleep(Duration::from_secs(SECONDS)).await;
        Ok(())
    };
    // An idle node's background work also queries MySQL, so allow that much, with a margin.
    let idle_allowance = count_queries(node, idle).await?.1.map(|count| count * 2 + 20);
    Measurement::compare(sides.each_ref().map(|side| (side.0, "requests")), async |side| {
        let (name, url, forms, expected) = &sides[side];
        let (measurement, [transactions, selects]) =
            count_queries(node, wrk(node, url, forms, expected)).await?;
        let work =
            format!("{name}: MySQL ran {selects} selects and began {transactions} transactions");
        let may_read = *expected == "sold_out";
        ensure!(
            transactions <= idle_allowance[0] && (may_read || selects <= idle_allowance[1]),
            "{work}"
        );
        println!("    {work}");
        Ok(measurement)
    })
    .await?;
    println!("  The page's wasm and script are {} bytes as sent", asset_bytes(node, &drop).await?);
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Returns the compressed size in bytes of the script and wasm that the drop's page loads.
async fn asset_bytes(node: &Node, drop: &str) -> Result<usize> {
    let fetch = async |path: &str, flags: &[&str]| {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--fail", "--noproxy", "*", "--compressed"]).args(flags);
        node::output(curl.arg(format!("http://{}{path}", node.address))).await
    };
    let (page, mut total) = (fetch(&format!("/drops/{drop}"), &[]).await?, 0);
    let folder = page.split('"').find_map(|text| text.strip_suffix("/dibs.css"));
    for name in ["islands.js", "islands_bg.wasm"] {
        let path = format!("{}/{name}", folder.context("the page has no assets")?);
        let size = fetch(&path, &["--output", "/dev/null", "--write-out", "%{size_download}"]);
        total += size.await?.parse::<usize>()?;
    }
    Ok(total)
}

/// Loads `url` with `wrk`, and fails if any answer lacks the text `expected`.
async fn wrk(
    node: &Node,
    url: &str,
    forms: &[(&str, String)],
    expected: &str,
) -> Result<Measurement> {
    let (script, lines) = (node.folder.path().join("wrk.lua"), node.folder.path().join("forms"));
    fs::write(&script, SCRIPT)?;
    fs::write(
        &lines,
        forms.iter().fold(String::new(), |mut all, (cookie, form)| {
            _ = writeln!(all, "{cookie} {form}");
            all
        }),
    )?;
    let mut wrk = Command::new("wrk");
    wrk.args(["-t1", &format!("-c{CONNECTIONS}"), &format!("-d{SECONDS}s"), "-s"])
        .arg(script)
        .arg(format!("http://{url}"));
    let printed = node::output(wrk.arg("--").arg(lines).arg(expected)).await?;
    let figures = printed.lines().last().context("wrk printed nothing")?.split(' ').map(str::parse);
    let [per_second, p50_ms, p99_ms, wrong] = figures.collect::<Result<Vec<f64>, _>>()?[..] else {
        anyhow::bail!("wrk printed {printed}")
    };
    ensure!(wrong == 0.0, "{wrong} answers from {url} were wrong or missing");
    Ok(Measurement { answers: Vec::new(), per_second, p50_ms, p99_ms })
}

/// Runs `work`, and returns its result with the numbers of transactions and selects that MySQL ran
/// meanwhile. The node's background queries are included.
async fn count_queries<T>(
    node: &Node,
    work: impl Future<Output = Result<T>>,
) -> Result<(T, [u64; 2])> {
    let counters = async || -> Result<Vec<u64>> {
        let show = "SHOW GLOBAL STATUS WHERE Variable_name IN ('Com_begin', 'Com_select')";
        let rows = node.database().connect().await?.fetch_all(show).await?;
        rows.iter().map(|row| Ok(row.get_unchecked::<&str, _>(1).parse()?)).collect()
    };
    let (before, outcome, after) = (counters().await?, work.await?, counters().await?);
    Ok((outcome, [0, 1].map(|at| after[at] - before[at])))
}
