//! The `own-codes` benchmark loads a million own codes, and then compares claims that each take one
//! with ordinary claims.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{
    claims::{self, CONNECTIONS},
    lists::{self, TIMEOUT},
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const CODES: usize = 1_000_000;
const SHOPPERS: usize = 50_000;
const MAX_MEMORY_MB: u64 = 300;
const MIN_CLAIM_RATIO: f64 = 0.8;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nOwn codes on {}: {CODES} codes, {SHOPPERS} shoppers", node.flavour()?);
    let mut merchant = node.merchant().await?;
    let (_, seconds, peak_mb) = publish_with_codes(node, &mut merchant, 0, CODES).await?;
    println!("  loading  {seconds:.1} s, peak {peak_mb} MB with the reader");
    ensure!(peak_mb < MAX_MEMORY_MB, "loading took {MAX_MEMORY_MB} MB or more");

    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let cookies = load::shuffled(cookies.lines());
    let (profile, mut next_code) = (LoadProfile::at(&node.address, CONNECTIONS), CODES);
    let round = async |side: usize| -> Result<Measurement> {
        if side == 1 {
            return claims::round(&mut merchant, profile, &cookies, 1).await;
        }
        let (id, ..) = publish_with_codes(node, &mut merchant, next_code, SHOPPERS).await?;
        next_code += SHOPPERS;
        let (measurement, _) =
            claims::claim_all(profile, &cookies, &[format!("drop={id}")]).await?;
        let coupons = merchant.list_all(&format!("/templates/{id}/coupons?")).await?;
        let given =
            coupons.iter().map(|it| text(&it["own_code"])).collect::<Result<HashSet<_>>>()?;
        ensure!(given.len() == SHOPPERS, "not every winner got a code of their own");
        Ok(measurement)
    };
    let [own, ordinary] =
        Measurement::compare([("own codes", "claims"), ("ordinary", "claims")], round).await?;
    print!("  {}", node.run(&["audit"]).await?);
    ensure!(own / ordinary >= MIN_CLAIM_RATIO, "claims of own codes are too slow");
    Ok(())
}

/// Publishes a drop, and uploads `count` codes from the `first` on. Returns its id, the seconds from
/// the start of the upload until all are in stock, and the peak memory meanwhile.
async fn publish_with_codes(
    node: &Node,
    merchant: &mut Merchant,
    first: usize,
    count: usize,
) -> Result<(String, f64, u64)> {
    let id = merchant.publish(0, json!({})).await?;
    let path = format!("/templates/{id}/own-codes");
    let file = Vec::from_iter((first..first + count).map(code)).join("\n");
    let (form, url) =
        (lists::file_form("used", "false", file.as_bytes()), format!("{}{path}", merchant.shop));

    let (began, mut peak_mb) = (Instant::now(), 0);
    merchant.connection.send("POST", &url, &merchant.cookie, form).await?;
    loop {
        peak_mb = peak_mb.max(lists::memory_mb(node).await?);
        let uploads = merchant.call("GET", &path, json!({})).await?;
        if uploads["items"][0]["status"] != "running" {
            ensure!(uploads["items"][0]["added"] == count, "not every code was added: {uploads}");
            return Ok((id, began.elapsed().as_secs_f64(), peak_mb));
        }
        ensure!(began.elapsed() < TIMEOUT, "the upload is stuck: {uploads}");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// Makes a code that is in no order with its neighbours, as a store's are. An odd factor keeps them
/// all different.
fn code(number: usize) -> String {
    format!("{:016X}", (number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}
