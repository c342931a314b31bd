//! The `rivals` benchmark compares Dibs with the usual designs, on one hot drop where every claim
//! wins.

use std::{collections::HashSet, time::Instant};

use anyhow::{Result, ensure};
use redis::AsyncCommands;
use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};

use super::{
    demanding::DemandingShop,
    designs::{self, Design},
    stored_coupons,
};
use crate::{
    claims::{self, CONNECTIONS, SHOPPERS},
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node},
};

/// Each design is paired with its number of claims a round. The slow ones get fewer, since a
/// design's rate does not depend on that number.
const DESIGNS: [(Design, usize); 4] =
    [(Design::A, 6_000), (Design::B, 6_000), (Design::C, 30_000), (Design::D, SHOPPERS)];
const LONE_CLAIMS: usize = 2_000;

/// This runs rounds against the server of the usual designs, which listens at `address`.
struct Baselines<'a> {
    node: &'a Node,
    address: String,
    accounts: Vec<u64>,
}

/// The installation has this many `accounts`, of which the shoppers are spread evenly.
pub async fn run(node: &Node, accounts: usize) -> Result<()> {
    println!("\nSide by side on {}: one drop, {CONNECTIONS} connections", node.flavour()?);
    let (cookies, step) =
        (node.run(&["seed-shoppers", &accounts.to_string()]).await?, accounts / SHOPPERS);
    let cookies = load::shuffled(cookies.lines().step_by(step).take(SHOPPERS));
    let (mut merchant, mut demanding) = (node.merchant().await?, DemandingShop::open(node).await?);
    let accounts: Vec<u64> = sqlx::query_scalar("SELECT id FROM accounts ORDER BY id")
        .fetch_all(&mut node.database().connect().await?)
        .await?;
    let accounts = load::shuffled(accounts.into_iter().step_by(step));
    let baselines = Baselines { node, address: designs::serve(node).await?, accounts };

    let profile = LoadProfile::at(&node.address, CONNECTIONS);
    let sides = ["Dibs", "A", "B", "C", "D", "the floor", "demanding"].map(|name| (name, "claims"));
    let [_, _, b, .., of_demanding] = Measurement::compare(sides, async |side| match side {
        0 => claims::round(&mut merchant, profile, &cookies, 1).await,
        5 => baselines.bulk_inserts(&mut merchant).await,
        6 => demanding.round(profile, &cookies).await,
        _ => baselines.round(DESIGNS[side - 1], CONNECTIONS).await,
    })
    .await?;
    println!("  demanding is {:.2} times B", of_demanding / b);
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
            _ => baselines.round((Design::B, LONE_CLAIMS), 1).await,
        }
    })
    .await?;
    stored_coupons::record_codes(node).await?;
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

impl Baselines<'_> {
    /// Sends `count` claims to one design, and checks that it recorded every win.
    async fn round(
        &self,
        (design, count): (Design, usize),
        connections: usize,
    ) -> Result<Measurement> {
        // Like an id of Dibs's, it rises with time.
        let drop = jiff::Timestamp::now().as_millisecond() as u64;
        let mut mysql = self.node.database().connect().await?;
        let insert = sqlx::query("INSERT INTO designs.stock VALUES (?, ?)");
        insert.bind(drop).bind(count as u64).execute(&mut mysql).await?;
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
        let select =
            sqlx::query_scalar("SELECT CAST(code AS CHAR) FROM designs.coupons WHERE drop_id = ?");
        let stored = HashSet::from_iter(select.bind(drop).fetch_all(&mut mysql).await?);
        ensure!(
            stored.len() == count && acknowledged == stored,
            "the wins of {design} are not those in MySQL"
        );
        Ok(measurement)
    }

    /// Measures the least that storing coupons can cost: inserts of a thousand rows each, on one
    /// connection, with no HTTP. The report calls this "the floor".
    async fn bulk_inserts(&self, merchant: &mut Merchant) -> Result<Measurement> {
        let drop: u64 = merchant.publish(SHOPPERS, json!({})).await?.parse()?;
        let insert = |accounts| stored_coupons::insert_sql(drop, accounts);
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
        stored_coupons::record_issued(self.node, drop, SHOPPERS).await.map(|()| measurement)
    }
}
