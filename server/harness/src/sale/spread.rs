//! The `spread` benchmark compares claims on one drop with the same load on a hundred drops, on two
//! nodes, and with Redis frozen. It then measures latency at a fixed request rate.

use anyhow::Result;
use rustix::process::Signal;

use crate::{
    claims::{self, CONNECTIONS},
    load::{self, LoadProfile, Measurement},
    node::{self, Node},
};

const SHOPPERS: usize = 50_000;
const DROPS: usize = 100;
const FIXED_RATE: u32 = 5_000;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nSpread on {}: {SHOPPERS} shoppers, {CONNECTIONS} connections", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let mut serve = node.command();
    serve
        .args([
            "serve",
            "--listen=127.0.0.1:0",
            "--address-limits=false",
            "--metrics-listen=127.0.0.1:0",
        ])
        .kill_on_drop(true);
    serve
        .env("DIBS_DATABASE_URL", node.database_url("dibs"))
        .env("DIBS_REDIS_URL", node.redis_url());
    let (_second, [other]) = node::serve(&mut serve, ["running at"]).await?;
    let (one_node, both_nodes) =
        (LoadProfile::at(&node.address, CONNECTIONS), [&*node.address, &other]);

    let sides = ["one drop", "100 drops", "two nodes", "Redis frozen"].map(|name| (name, "claims"));
    Measurement::compare(sides, async |side| match side {
        0 => claims::round(&mut merchant, one_node, &cookies, 1).await,
        1 => claims::round(&mut merchant, one_node, &cookies, DROPS).await,
        2 => {
            claims::round(
                &mut merchant,
                LoadProfile { addresses: both_nodes, ..one_node },
                &cookies,
                1,
            )
            .await
        }
        _ => {
            node.signal("redis", Signal::STOP)?;
            let measurement = claims::round(&mut merchant, one_node, &cookies, 1).await;
            node.signal("redis", Signal::CONT).and(measurement)
        }
    })
    .await?;
    let fixed_rate = LoadProfile { per_second: Some(FIXED_RATE), ..one_node };
    Measurement::rounds("at a fixed rate", "claims", async || {
        claims::round(&mut merchant, fixed_rate, &cookies, 1).await
    })
    .await?;
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}
