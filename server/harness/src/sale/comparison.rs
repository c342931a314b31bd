//! The `baselines` benchmark compares Dibs with the usual designs, on one hot drop where every claim
//! wins.

use std::{collections::HashSet, time::Instant};

use anyhow::{Result, ensure};
use redis::AsyncCommands;
use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};

use super::designs::{self, Design};
use crate::{
    claims::{self, CONNECTIONS, SHOPPERS},
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node},
};

/// Each design is paired with its number of claims a round. The slow ones get fewer, since a
/// design's rate does not depend on that number.
const DESIGNS: [(Design, usize); 4] =
    [(Design::A, 8_000), (Design::B, 8_000), (Design::C, 30_000), (Design::D, SHOPPERS)];
const LONE_CLAIMS: usize = 2_000;

/// This runs rounds against the server of the usual designs, which listens at `address`.
struct Baselines<'a> {
    node: &'a Node,
    address: String,
    accounts: Vec<u64>,
}

pub async fn run(node: &Node) -> Result<()> {
    println!("\nSide by side on {}: one drop, {CONNECTIONS} connections", node.flavour()?);
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let accounts = sqlx::query_scalar("SELECT id FROM accounts ORDER BY id")
        .fetch_all(&mut node.database().connect().await?)
        .await?;
    let baselines =
        Baselines { node, address: designs::serve(node)?, accounts: load::shuffled(accounts) };

    let sides = ["Dibs", "A", "B", "C", "D", "the floor"].map(|name| (name, "claims"));
    Measurement::compare(sides, async |side| match side {
        0 => {
            claims::round(&mut merchant, LoadProfile::at(&node.address, CONNECTIONS), &cookies, 1)
                .await
        }
        5 => baselines.bulk_inserts(&mut merchant).await,
        _ => baselines.round(&mut merchant, DESIGNS[side - 1], CONNECTIONS).await,
    })
    .await?;
    Measurement::compare([("Dibs, alone", "claims"), ("B, alone", "claims")], async |side| {
        match side {
            0 => {
                claims::round(
                    &mut merchant,
                    LoadProfile::at(&node.address, 1),
                    &cookies[..LONE_CLAIMS],
                    1,
                )
                .await
            }
            _ => baselines.round(&mut merchant, (Design::B, LONE_CLAIMS), 1).await,
        }
    })
    .await?;
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

impl Baselines<'_> {
    /// Sends `count` claims to one design, and checks that it recorded every win.
    async fn round(
        &self,
        merchant: &mut Merchant,
        (design, count): (Design, usize),
        connections: usize,
    ) -> Result<Measurement> {
        let drop: u64 = merchant.publish(count, json!({})).await?.parse()?;
        let mut redis = self.node.redis()?.get_multiplexed_async_connection().await?;
        redis.set::<_, _, ()>(designs::redis_key(drop, "stock"), count).await?;
        let forms = Vec::from_iter(
            self.accounts[..count]
                .iter()
                .map(|account| ("", format!("drop={drop}&account={account}"))),
        );
        let measurement =
            load::post(LoadProfile::at(&self.address, connections), &format!("/{design}"), &forms)
                .await?;

        if design == Design::D {
            let queued: usize = redis::cmd("XLEN")
                .arg(designs::redis_key(drop, "stream"))
                .query_async(&mut redis)
                .await?;
            ensure!(queued == count, "the stream has {queued} of {count}");
            return Ok(measurement);
        }
        let acknowledged = HashSet::<String>::from_iter(
            measurement.answers.iter().map(|code| String::from_utf8_lossy(code).into()),
        );
        ensure!(
            acknowledged.len() == count
                && acknowledged == HashSet::from_iter(merchant.codes(&drop.to_string()).await?),
            "the wins of {design} are not those in MySQL"
        );
        // No design updates the dashboard's counts, and only A and B update the stock row.
        designs::record_issued(self.node, drop, count).await?;
        Ok(measurement)
    }

    /// Measures the least that storing coupons can cost: inserts of a thousand rows each, on one
    /// connection, with no HTTP. The report calls this "the floor".
    async fn bulk_inserts(&self, merchant: &mut Merchant) -> Result<Measurement> {
        let drop: u64 = merchant.publish(SHOPPERS, json!({})).await?.parse()?;
        let insert = |accounts| designs::insert_sql(drop, accounts);
        let (inserts, mut mysql) = (
            Vec::from_iter(self.accounts[..SHOPPERS].chunks(1_000).map(insert)),
            self.node.database().connect().await?,
        );
        let (began, mut times) = (Instant::now(), Vec::new());
        for insert in inserts {
            let sent = Instant::now();
            mysql.execute(AssertSqlSafe(insert)).await?;
            times.push(sent.elapsed());
        }
        let measurement = Measurement::from_latencies(times, SHOPPERS, began);
        designs::record_issued(self.node, drop, SHOPPERS).await.map(|()| measurement)
    }
}
