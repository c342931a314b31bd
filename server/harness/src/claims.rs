//! The `claims` benchmark, and helpers that other benchmarks share. They load drops on which every
//! claim wins, through the server functions that the browser calls.

use std::{collections::HashSet, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    http::Connection,
    lists,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

pub const SHOPPERS: usize = 100_000;
pub const CONNECTIONS: usize = 256;

/// Measures claims alone, during a flood of sign-ins, and while a list is being delivered.
pub async fn run(node: &Node) -> Result<()> {
    println!("\nClaims on {}: {SHOPPERS} shoppers, {CONNECTIONS} connections", node.flavour()?);
    let began = Instant::now();
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    println!("  seed-shoppers took {:.1} s", began.elapsed().as_secs_f64());

    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let profile = LoadProfile::at(&node.address, CONNECTIONS);
    round(&mut merchant, profile, &cookies, 1).await?.report("alone", "claims");
    tokio::select! {
        measurement = round(&mut merchant, profile, &cookies, 1) => measurement?.report("in a sign-in rush", "claims"),
        failure = sign_in_rush(node) => failure?,
    }
    let list = lists::upload(&mut merchant, lists::workbook(lists::ROWS)?).await?;
    round(&mut merchant, profile, &cookies, 1).await?.report("beside a list", "claims");
    let list = merchant.call("GET", &list, json!({})).await?;
    ensure!(list["status"] == "running", "the list did not run throughout: {list}");
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Sends far more sign-ins than fit in a round of claims, so that it returns only on failure.
async fn sign_in_rush(node: &Node) -> Result<()> {
    let account = json!({ "username": "rush", "password": "correct horse" });
    Connection::open(&node.address).await?.json("POST", "/api/v1/accounts", "", &account).await?;
    let forms = vec![("", r#"{"login": "rush", "password": "correct horse"}"#.to_owned()); 100_000];
    load::post(LoadProfile::at(&node.address, 64), "/api/v1/session", &forms).await.map(drop)
}

/// Publishes `drops` new drops, spreads one claim for each shopper over them, and checks that the
/// wins reported are exactly the coupons in MySQL.
pub async fn round(
    merchant: &mut Merchant,
    profile: LoadProfile<'_>,
    cookies: &[&str],
    drops: usize,
) -> Result<Measurement> {
    let (mut ids, mut stored) = (Vec::new(), HashSet::new());
    for _ in 0..drops {
        ids.push(merchant.publish(cookies.len().div_ceil(drops), json!({})).await?);
    }
    let (measurement, acknowledged) =
        claim_all(profile, cookies, &Vec::from_iter(ids.iter().map(|id| format!("drop={id}"))))
            .await?;
    for id in &ids {
        stored.extend(merchant.codes(id).await?);
    }
    ensure!(acknowledged == stored, "the wins are not those in MySQL");
    Ok(measurement)
}

/// Sends one claim for each shopper, and returns the measurement and the codes won. Each of
/// `claimables` names a drop or an offer as a form field, such as `drop=123`.
pub async fn claim_all(
    profile: LoadProfile<'_>,
    cookies: &[&str],
    claimables: &[String],
) -> Result<(Measurement, HashSet<String>)> {
    let claims =
        load::post(profile, "/fn/grab", &with_tickets(profile, cookies, claimables).await?).await?;
    let acknowledged = codes_won(&claims)?;
    Ok((claims, acknowledged))
}

/// Returns the codes in a round's answers to claims, each of which must be a win of its own.
pub fn codes_won(claims: &Measurement) -> Result<HashSet<String>> {
    let code = |answer: &_| Ok(text(&accepted(answer)?["code"])?.replace('-', ""));
    let acknowledged: HashSet<String> = claims.answers.iter().map(code).collect::<Result<_>>()?;
    ensure!(acknowledged.len() == claims.answers.len(), "two shoppers were told of one win");
    Ok(acknowledged)
}

/// Fetches a ticket for each shopper, and returns each one's cookie and claim form. This also warms
/// the session cache, as opening the page would.
pub async fn with_tickets<'a>(
    profile: LoadProfile<'_>,
    cookies: &[&'a str],
    claimables: &[String],
) -> Result<Vec<(&'a str, String)>> {
    let mut forms = Vec::from_iter(cookies.iter().copied().zip(claimables.iter().cycle().cloned()));
    let tickets =
        load::post(LoadProfile { per_second: None, ..profile }, "/fn/ticket", &forms).await?;
    for ((_, form), answer) in forms.iter_mut().zip(&tickets.answers) {
        *form += &format!("&ticket={}", text(&accepted(answer)?)?);
    }
    Ok(forms)
}

/// Returns the `Ok` value of a server function's answer. A refusal is an error.
pub fn accepted(answer: &hyper::body::Bytes) -> Result<Value> {
    let answer: Value = serde_json::from_slice(answer)?;
    answer.get("Ok").cloned().with_context(|| format!("refused: {answer}"))
}
