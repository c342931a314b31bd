//! What needs no commit, beside a route that does nothing. `wrk` makes the load.

use std::{fmt::Write, fs, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sqlx::{ConnectOptions, Executor, Row};
use tokio::{process::Command, time::sleep};

use super::designs;
use crate::{
    claims::{self, CONNECTIONS, SHOPPERS},
    load::{self, Crowd, Load},
    node::{self, Node},
};

/// Sends the lines of a file in turn, each a cookie and a form. An answer without the expected
/// text counts as wrong.
const SCRIPT: &str = include_str!("turns.lua");
const SECONDS: u64 = 5;
const SOLD: usize = 10_000;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nAgainst a bare route on {}: wrk, {CONNECTIONS} connections", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let (bare, drop) = (designs::serve(node)?, merchant.publish(SOLD, json!({})).await?);
    let (crowd, claimable) = (Crowd::at(&node.address, CONNECTIONS), [format!("drop={drop}")]);
    let (winners, cookies) = cookies.split_at(SOLD);
    claims::rush(crowd, winners, &claimable).await?;
    let claims = claims::with_tickets(crowd, cookies, &claimable).await?;
    let tickets = Vec::from_iter(cookies.iter().map(|cookie| (*cookie, format!("drop={drop}"))));
    let dibs = &node.address;
    let sides = [
        ("bare route", format!("{bare}/bare"), &[][..], "ok"),
        ("tickets", format!("{dibs}/fn/ticket"), &tickets, "\"Ok\""),
        ("sold-out refusals", format!("{dibs}/fn/grab"), &claims, "sold_out"),
        ("drop page", format!("{dibs}/drops/{drop}"), &[], "Sign in to grab"),
    ];
    let idle = async {
        sleep(Duration::from_secs(SECONDS)).await;
        Ok(())
    };
    let routine = counted(node, idle).await?.1.map(|count| count * 2 + 20);
    Load::compare(sides.each_ref().map(|side| (side.0, "requests")), async |side| {
        let (name, url, forms, expected) = &sides[side];
        let (load, [transactions, selects]) =
            counted(node, wrk(node, url, forms, expected)).await?;
        let work =
            format!("{name}: MySQL ran {selects} selects and began {transactions} transactions");
        let may_read = *expected == "sold_out";
        ensure!(transactions <= routine[0] && (may_read || selects <= routine[1]), "{work}");
        println!("    {work}");
        Ok(load)
    })
    .await?;
    println!("  The page's wasm and script are {} bytes as sent", weight(node, &drop).await?);
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

async fn weight(node: &Node, drop: &str) -> Result<usize> {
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

async fn wrk(node: &Node, url: &str, forms: &[(&str, String)], expected: &str) -> Result<Load> {
    let (script, lines) = (node.folder.path().join("turns.lua"), node.folder.path().join("forms"));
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
    Ok(Load { answers: Vec::new(), per_second, p50_ms, p99_ms })
}

/// With the transactions and selects meanwhile, the node's routine ones included.
async fn counted<T>(node: &Node, work: impl Future<Output = Result<T>>) -> Result<(T, [u64; 2])> {
    let counters = async || -> Result<Vec<u64>> {
        let show = "SHOW GLOBAL STATUS WHERE Variable_name IN ('Com_begin', 'Com_select')";
        let rows = node.database().connect().await?.fetch_all(show).await?;
        rows.iter().map(|row| Ok(row.get_unchecked::<&str, _>(1).parse()?)).collect()
    };
    let (before, outcome, after) = (counters().await?, work.await?, counters().await?);
    Ok((outcome, [0, 1].map(|at| after[at] - before[at])))
}
