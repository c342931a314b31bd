//! One hot drop where every claim wins, through the server functions that the browser calls.

use std::{collections::HashSet, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    http::{self, Connection, Load},
    lists,
    node::{Merchant, Node, text},
};

pub const SHOPPERS: usize = 100_000;
const CONNECTIONS: usize = 256;
const UNIT: &str = "committed claims";

pub async fn run(node: &Node) -> Result<()> {
    println!("\nClaims on {}: {SHOPPERS} shoppers, {CONNECTIONS} connections", node.flavour()?);
    let began = Instant::now();
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    println!("  seed-shoppers took {:.1} s", began.elapsed().as_secs_f64());

    let mut merchant = node.merchant().await?;
    Load::rounds("one drop", UNIT, async || round(node, &mut merchant, &cookies).await).await?;

    tokio::select! {
        load = round(node, &mut merchant, &cookies) => load?.report("in a sign-in rush", UNIT),
        failure = sign_in_rush(node) => failure?,
    }
    let list = lists::upload(&mut merchant, lists::workbook(lists::ROWS)?).await?;
    round(node, &mut merchant, &cookies).await?.report("beside a list", UNIT);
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
    http::load(&node.address, 64, "/api/v1/session", &forms).await.map(drop)
}

pub async fn round(node: &Node, merchant: &mut Merchant, cookies: &str) -> Result<Load> {
    let drop = merchant.publish(SHOPPERS, json!({})).await?;
    let (load, told) = rush(node, cookies, &format!("drop={drop}")).await?;
    ensure!(
        told == HashSet::from_iter(merchant.codes(&drop).await?),
        "the wins are not those in MySQL"
    );
    Ok(load)
}

/// Every shopper grabs from `stall`, which is a form's field. Also returns the codes that they won.
pub async fn rush(node: &Node, cookies: &str, stall: &str) -> Result<(Load, HashSet<String>)> {
    // Fetching the tickets also warms the sessions, as opening the page would.
    let mut forms: Vec<_> = cookies.lines().map(|cookie| (cookie, stall.to_owned())).collect();
    let tickets = http::load(&node.address, CONNECTIONS, "/fn/ticket", &forms).await?;
    for ((_, form), answer) in forms.iter_mut().zip(&tickets.answers) {
        *form += &format!("&ticket={}", text(&accepted(answer)?)?);
    }
    let claims = http::load(&node.address, CONNECTIONS, "/fn/grab", &forms).await?;

    let code = |answer: &_| Ok(text(&accepted(answer)?["code"])?.replace('-', ""));
    let told: HashSet<String> = claims.answers.iter().map(code).collect::<Result<_>>()?;
    ensure!(told.len() == SHOPPERS, "two shoppers were told of one win");
    Ok((claims, told))
}

fn accepted(answer: &hyper::body::Bytes) -> Result<Value> {
    let answer: Value = serde_json::from_slice(answer)?;
    answer.get("Ok").cloned().with_context(|| format!("refused: {answer}"))
}
