//! The `flood` benchmark checks that honest shoppers still win while bots send requests as fast as
//! the load generator can. Bots and shoppers all come from one network address.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashSet},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    http::Connection,
    lists::memory_mb,
    load,
    node::{Node, text},
};

const BOTS: usize = 100;
const BOT_CONNECTIONS: usize = 300;
const HONEST_SHOPPERS: usize = 1_000;
/// The honest shoppers arrive evenly over this time, from the start of the flood.
const ARRIVAL_PERIOD: Duration = Duration::from_secs(40);
const SAMPLES: u32 = 8;
const MAX_TRIES: usize = 30;

pub async fn run(node: &Node) -> Result<()> {
    println!(
        "\nA flood on {}: {BOTS} bots on {BOT_CONNECTIONS} connections, {HONEST_SHOPPERS} honest shoppers",
        node.flavour()?
    );
    let cookies = node.run(&["seed-shoppers", &(BOTS + HONEST_SHOPPERS).to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    let drop = merchant.publish(BOTS + HONEST_SHOPPERS, json!({})).await?;
    let (path, is_over, statuses) =
        (format!("/api/v1/drops/{drop}"), Cell::new(false), RefCell::new(BTreeMap::new()));

    let bot = async |number: usize| {
        let (mut connection, cookie) =
            (Connection::open(&node.address).await?, cookies[number % BOTS]);
        let mut ticket = None;
        while !is_over.get() {
            let (status, answer) =
                send_next(&mut connection, &path, cookie, ticket.as_ref()).await?;
            ticket = answer.get("ticket").cloned().or(ticket.filter(|_| status == 429));
            *statuses.borrow_mut().entry(status).or_insert(0_u64) += 1;
        }
        anyhow::Ok(())
    };
    let honest = async |number: usize| {
        sleep(ARRIVAL_PERIOD / HONEST_SHOPPERS as u32 * number as u32).await;
        let (began, cookie) = (Instant::now(), cookies[BOTS + number]);
        let (mut connection, mut ticket) = (Connection::open(&node.address).await?, None);
        for _ in 0..MAX_TRIES {
            match send_next(&mut connection, &path, cookie, ticket.as_ref()).await? {
                (429 | 503, _) => sleep(Duration::from_secs(1)).await,
                (_, answer) if ticket.is_some() => {
                    return Ok((began.elapsed(), text(&answer["code"])?));
                }
                (_, mut answer) => ticket = Some(answer["ticket"].take()),
            }
        }
        anyhow::bail!("an honest shopper got no final answer")
    };
    let sample_memory = async {
        let mut samples = Vec::new();
        for _ in 0..SAMPLES {
            sleep(ARRIVAL_PERIOD / SAMPLES).await;
            samples.push(memory_mb(node).await?);
        }
        anyhow::Ok(samples)
    };
    let honest_shoppers = async {
        let outcome =
            tokio::try_join!(try_join_all((0..HONEST_SHOPPERS).map(honest)), sample_memory);
        is_over.set(true);
        outcome
    };
    let began = Instant::now();
    let (_, (mut wins, memory)) =
        tokio::try_join!(try_join_all((0..BOT_CONNECTIONS).map(bot)), honest_shoppers)?;
    let rate = statuses.borrow().values().sum::<u64>() as f64 / began.elapsed().as_secs_f64();

    let stored = HashSet::<String>::from_iter(merchant.codes(&drop).await?);
    ensure!(wins.iter().all(|(_, code)| stored.contains(code)), "an honest shopper did not win");
    wins.sort();
    let [p50, p99] =
        [50, 99].map(|percent| wins[HONEST_SHOPPERS * percent / 100].0.as_secs_f64() * 1e3);
    println!("  bots: {rate:.0} requests/s, by status {:?}", statuses.borrow());
    println!(
        "  honest: all won; connecting, ticket and claim took p50 {p50:.1} ms, p99 {p99:.1} ms"
    );
    println!("  memory every {:?}: {memory:?} MB", ARRIVAL_PERIOD / SAMPLES);
    ensure!(memory[memory.len() - 1] <= memory[1] * 5 / 4, "memory grew");
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Sends a shopper's next request: a claim if they have a ticket, else a request for a ticket.
async fn send_next(
    connection: &mut Connection,
    drop: &str,
    cookie: &str,
    ticket: Option<&Value>,
) -> Result<(u16, Value)> {
    let (path, body) = match ticket {
        Some(ticket) => (format!("{drop}/claims"), json!({ "ticket": ticket })),
        None => (format!("{drop}/tickets"), json!({})),
    };
    let (status, answer) = connection
        .send_unchecked("POST", &path, cookie, ("application/json", body.to_string().into()))
        .await?;
    Ok((
        status.as_u16(),
        if status.is_success() || ticket.is_some() && status != 429 {
            serde_json::from_slice(&answer)?
        } else {
            Value::Null
        },
    ))
}
