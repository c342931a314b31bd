//! Drops where every claim wins, through the server functions that the browser calls.

use std::{collections::HashSet, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    http::Connection,
    lists,
    load::{self, Crowd, Load},
    node::{Merchant, Node, text},
};

pub const SHOPPERS: usize = 100_000;
pub const CONNECTIONS: usize = 256;

/// Beside other work.
pub async fn run(node: &Node) -> Result<()> {
    println!("\nClaims on {}: {SHOPPERS} shoppers, {CONNECTIONS} connections", node.flavour()?);
    let began = Instant::now();
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    println!("  seed-shoppers took {:.1} s", began.elapsed().as_secs_f64());

    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let crowd = Crowd::at(&node.address, CONNECTIONS);
    round(&mut merchant, crowd, &cookies, 1).await?.report("alone", "claims");
    tokio::select! {
        load = round(&mut merchant, crowd, &cookies, 1) => load?.report("in a sign-in rush", "claims"),
        failure = sign_in_rush(node) => failure?,
    }
    let list = lists::upload(&mut merchant, lists::workbook(lists::ROWS)?).await?;
    round(&mut merchant, crowd, &cookies, 1).await?.report("beside a list", "claims");
    let list = merchant.call("GET", &list, json!({})).await?;
    ensure!(list["status"] == "running", "the list did not run throughout: {list}");
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Far more sign-ins than a round has time for.
async fn sign_in_rush(node: &Node) -> Result<()> {
    let account = json!({ "username": "rush", "password": "correct horse" });
    Connection::open(&node.address).await?.json("POST", "/api/v1/accounts", "", &account).await?;
    let forms = vec![("", r#"{"login": "rush", "password": "correct horse"}"#.to_owned()); 100_000];
    load::post(Crowd::at(&node.address, 64), "/api/v1/session", &forms).await.map(drop)
}

/// Shoppers take new drops in turn.
pub async fn round(
    merchant: &mut Merchant,
    crowd: Crowd<'_>,
    cookies: &[&str],
    drops: usize,
) -> Result<Load> {
    let (mut ids, mut stored) = (Vec::new(), HashSet::new());
    for _ in 0..drops {
        ids.push(merchant.publish(cookies.len().div_ceil(drops), json!({})).await?);
    }
    let (load, told) =
        rush(crowd, cookies, &Vec::from_iter(ids.iter().map(|id| format!("drop={id}")))).await?;
    for id in &ids {
        stored.extend(merchant.codes(id).await?);
    }
    ensure!(told == stored, "the wins are not those in MySQL");
    Ok(load)
}

/// Each claimable is a form's field. Also returns the codes that were won.
pub async fn rush(
    crowd: Crowd<'_>,
    cookies: &[&str],
    claimables: &[String],
) -> Result<(Load, HashSet<String>)> {
    let claims =
        load::post(crowd, "/fn/grab", &with_tickets(crowd, cookies, claimables).await?).await?;
    let code = |answer: &_| Ok(text(&accepted(answer)?["code"])?.replace('-', ""));
    let told: HashSet<String> = claims.answers.iter().map(code).collect::<Result<_>>()?;
    ensure!(told.len() == cookies.len(), "two shoppers were told of one win");
    Ok((claims, told))
}

/// Each shopper's cookie and claim. Fetching the tickets warms the sessions, as opening the page would.
pub async fn with_tickets<'a>(
    crowd: Crowd<'_>,
    cookies: &[&'a str],
    claimables: &[String],
) -> Result<Vec<(&'a str, String)>> {
    let mut forms = Vec::from_iter(cookies.iter().copied().zip(claimables.iter().cycle().cloned()));
    let tickets = load::post(Crowd { per_second: None, ..crowd }, "/fn/ticket", &forms).await?;
    for ((_, form), answer) in forms.iter_mut().zip(&tickets.answers) {
        *form += &format!("&ticket={}", text(&accepted(answer)?)?);
    }
    Ok(forms)
}

pub fn accepted(answer: &hyper::body::Bytes) -> Result<Value> {
    let answer: Value = serde_json::from_slice(answer)?;
    answer.get("Ok").cloned().with_context(|| format!("refused: {answer}"))
}
