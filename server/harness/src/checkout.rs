//! Quotes, and orders that hold and confirm, through the API with a checkout key. Then a million
//! generated codes.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hyper::body::Bytes;
use serde_json::{Value, json};

use crate::{
    http::Connection,
    load::{self, Crowd, Load},
    node::{Merchant, Node, text},
};

const ORDERS: usize = 20_000;
const CONNECTIONS: usize = 32;
const CODES: usize = 1_000_000;
const JSON: &str = "application/json";

pub async fn run(node: &Node) -> Result<()> {
    println!(
        "\nCheckout on {}: {ORDERS} orders a round, {CONNECTIONS} connections",
        node.flavour()?
    );
    let mut merchant = node.merchant().await?;
    let (key, shop) = (merchant.key().await?, merchant.shop.clone());
    let mut made = 0;
    for (name, is_public) in [("distinct coupons", false), ("one public code", true)] {
        let (_, carts) = fresh_carts(&mut merchant, is_public, &mut made).await?;
        let quote = async |connection: &mut Connection, index: usize| {
            connection
                .send("POST", &format!("{shop}/quotes"), &key, (JSON, carts[index].clone()))
                .await
        };
        let round = async || {
            checked(load::repeat(Crowd::at(&node.address, CONNECTIONS), ORDERS, quote).await?)
        };
        Load::rounds(name, "quotes", round).await?;

        let round = async || {
            let (template, carts) = fresh_carts(&mut merchant, is_public, &mut made).await?;
            let order = async |connection: &mut Connection, index: usize| {
                let path = format!("{shop}/redemptions/{template}-{index}");
                connection.send("PUT", &path, &key, (JSON, carts[index].clone())).await?;
                connection
                    .send("POST", &format!("{path}/confirm"), &key, (JSON, Bytes::new()))
                    .await
            };
            checked(load::repeat(Crowd::at(&node.address, CONNECTIONS), ORDERS, order).await?)
        };
        Load::rounds(name, "holds plus confirms", round).await?;
    }
    let stored = merchant.all("/redemptions?").await?;
    let confirmed = stored.iter().filter(|one| one["status"] == "confirmed").count();
    ensure!(confirmed == (made - 2) * ORDERS, "MySQL has {confirmed} confirmed orders");

    let (began, template) = (Instant::now(), merchant.publish(CODES, json!({})).await?);
    let distribution = generate(&mut merchant, &template, CODES).await?;
    let generated = began.elapsed();
    let (path, cookie) = (format!("{shop}{distribution}/issued.xlsx"), &merchant.cookie);
    let workbook = merchant.connection.send("GET", &path, cookie, (JSON, Bytes::new())).await?;
    println!(
        "  {CODES} codes: {:.1} s, and {:.1} s more for their {} MB workbook",
        generated.as_secs_f64(),
        (began.elapsed() - generated).as_secs_f64(),
        workbook.len() >> 20
    );
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

fn checked(load: Load) -> Result<Load> {
    for answer in &load.answers {
        ensure!(
            serde_json::from_slice::<Value>(answer)?["total"] == 4_200,
            "a wrong price: {answer:?}"
        );
    }
    Ok(load)
}

/// A new template, and a cart of three lines for each order. `made` counts the templates.
async fn fresh_carts(
    merchant: &mut Merchant,
    is_public: bool,
    made: &mut usize,
) -> Result<(String, Vec<Bytes>)> {
    *made += 1;
    let public_code = is_public.then(|| format!("HOT{made}"));
    let template = merchant.publish(ORDERS, json!({ "public_code": public_code })).await?;
    let codes = match public_code {
        Some(code) => vec![code; ORDERS],
        None => {
            generate(merchant, &template, ORDERS).await?;
            merchant.codes(&template).await?
        }
    };
    let lines =
        ["a", "b", "c"].map(|id| json!({ "id": id, "sku": id, "quantity": 2, "unit_price": 750 }));
    let cart = |(index, code)| json!({ "codes": [code], "holder": format!("customer:{index}"), "lines": lines });
    Ok((template, codes.iter().enumerate().map(|one| cart(one).to_string().into()).collect()))
}

/// Returns the distribution's path, once it is done.
async fn generate(merchant: &mut Merchant, template: &str, count: usize) -> Result<String> {
    let made = merchant
        .call("POST", &format!("/templates/{template}/codes"), json!({ "count": count }))
        .await?;
    let path = format!("/distributions/{}", text(&made["id"])?);
    loop {
        let it = merchant.call("GET", &path, json!({})).await?;
        if it["status"] != "running" {
            ensure!(it["issued"] == count, "not all codes were made: {it}");
            return Ok(path);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
