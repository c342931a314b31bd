//! The `goods` benchmark compares orders on one offer with claims on one drop, and Dibs's
//! deductions with a baseline of one transaction a request. The two sides of each comparison
//! alternate, so that changes in the machine's speed affect both.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use hyper::body::Bytes;
use serde_json::json;

use crate::{
    baseline, claims,
    http::Connection,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const CONNECTIONS: usize = 256;
const OTHER_SKUS: usize = 200;
const DEDUCTIONS: usize = 60_000;
/// The baseline gets fewer requests because it is slower. Its rate does not depend on their number.
const BASELINE_DEDUCTIONS: usize = 10_000;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nGoods on {}: {CONNECTIONS} connections", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &claims::SHOPPERS.to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    // The hot SKU is made last. The baseline locks by id, so it holds that lock for the least time.
    for sku in (0..OTHER_SKUS).map(|n| n.to_string()).chain(["hot".into(), "sale".into()]) {
        let product = json!({ "sku": sku, "name": "Bench", "price": 900, "stock": 10_000_000 });
        merchant.call("POST", "/products", product).await?;
    }
    Measurement::compare(
        [("one offer", "orders"), ("one drop", "claims")],
        async |side| match side {
            0 => orders(node, &mut merchant, &cookies).await,
            _ => {
                claims::round(
                    &mut merchant,
                    LoadProfile::at(&node.address, CONNECTIONS),
                    &cookies,
                    1,
                )
                .await
            }
        },
    )
    .await?;

    let (key, shop, mut sent) = (merchant.create_key().await?, merchant.shop.clone(), 0);
    let sides = [(node.address.clone(), DEDUCTIONS), (baseline::serve(node)?, BASELINE_DEDUCTIONS)];
    Measurement::compare(
        [("Dibs", "deductions"), ("a transaction each", "deductions")],
        async |side| {
            let ((address, count), first) = (&sides[side], sent);
            sent += count;
            let deduct = async |connection: &mut Connection, index: usize| {
                let line = |sku| format!(r#"{{"sku":"{sku}","quantity":1}}"#);
                let [a, b] = [index % 100, 100 + index * 7 % 100].map(|n| line(n.to_string()));
                let body = Bytes::from(format!(r#"{{"lines":[{},{a},{b}]}}"#, line("hot".into())));
                connection
                    .send(
                        "PUT",
                        &format!("{shop}/deductions/order-{}", first + index),
                        &key,
                        ("application/json", body),
                    )
                    .await
            };
            load::repeat(LoadProfile::at(address, CONNECTIONS), *count, deduct).await
        },
    )
    .await?;
    let hot = merchant.call("GET", "/products/hot", json!({})).await?;
    ensure!(hot["available"] == 10_000_000 - sent, "{sent} were deducted, but MySQL has {hot}");
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Publishes a sale with one offer, sends an order for each shopper, and checks that the orders
/// reported are exactly those in MySQL.
async fn orders(node: &Node, merchant: &mut Merchant, cookies: &[&str]) -> Result<Measurement> {
    let sale = json!({
        "name": "Bench", "opens_at": "2020-01-01", "closes_at": "2999-01-01", "pay_within_seconds": 86_400,
        "offers": [{ "sku": "sale", "price": 500, "stock": claims::SHOPPERS, "per_person": 1 }],
    });
    let sale = merchant.call("POST", "/flash-sales", sale).await?;
    let id = text(&sale["id"])?;
    merchant.call("POST", &format!("/flash-sales/{id}/publish"), json!({})).await?;
    let (measurement, acknowledged) = claims::claim_all(
        LoadProfile::at(&node.address, CONNECTIONS),
        cookies,
        &[format!("offer={}", text(&sale["offers"][0]["id"])?)],
    )
    .await?;
    let stored = merchant.list_all(&format!("/orders?flash_sale_id={id}&")).await?;
    let stored: HashSet<String> =
        stored.iter().map(|order| text(&order["token"])).collect::<Result<_>>()?;
    ensure!(acknowledged == stored, "the orders are not those in MySQL");
    Ok(measurement)
}
