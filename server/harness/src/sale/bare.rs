//! What needs no commit, beside a route that does nothing. `wrk` makes the load.

use std::{fmt::Write, fs};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sqlx::{ConnectOptions, Executor, Row};
use tokio::process::Command;

use super::designs;
use crate::{
    claims::{self, CONNECTIONS, SHOPPERS},
    load::{Crowd, Load},
    node::{self, Node},
};

/// Sends the lines of a file in turn, each a cookie and a form. An answer without the expected
/// text counts as wrong.
const SCRIPT: &str = include_str!("turns.lua");

pub async fn run(node: &Node) -> Result<()> {
    println!("\nAgainst a bare route on {}: wrk, {CONNECTIONS} connections", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, mut merchant) = (Vec::from_iter(cookies.lines()), node.merchant().await?);
    let (bare, drop) = (designs::serve(node)?, merchant.publish(0, json!({})).await?);
    let claims = claims::with_tickets(
        Crowd::at(&node.address, CONNECTIONS),
        &cookies,
        &[format!("drop={drop}")],
    )
    .await?;
    let tickets = Vec::from_iter(cookies.iter().map(|cookie| (*cookie, format!("drop={drop}"))));
    let dibs = &node.address;
    let sides = [
        ("bare route", format!("{bare}/bare"), &[][..], "ok"),
        ("tickets", format!("{dibs}/fn/ticket"), &tickets, "\"Ok\""),
        ("sold-out refusals", format!("{dibs}/fn/grab"), &claims, "sold_out"),
        ("drop page", format!("{dibs}/drops/{drop}"), &[], "Sign in to grab"),
    ];
    Load::compare(sides.each_ref().map(|side| (side.0, "requests")), async |side| {
        let (name, url, forms, expected) = &sides[side];
        let before = counters(node).await?;
        let load = wrk(node, url, forms, expected).await?;
        let after = counters(node).await?;
        println!(
            "    {name}: MySQL ran {} selects and began {} transactions",
            after[1] - before[1],
            after[0] - before[0]
        );
        Ok(load)
    })
    .await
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
    wrk.args(["-t1", &format!("-c{CONNECTIONS}"), "-d5s", "-s"])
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

/// Transactions and selects so far, the node's routine ones included.
async fn counters(node: &Node) -> Result<Vec<u64>> {
    let show = "SHOW GLOBAL STATUS WHERE Variable_name IN ('Com_begin', 'Com_select')";
    let rows = node.database().connect().await?.fetch_all(show).await?;
    rows.iter().map(|row| Ok(row.get_unchecked::<&str, _>(1).parse()?)).collect()
}
