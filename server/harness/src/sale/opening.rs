//! The `opening` benchmark simulates a real opening: ten shoppers for each coupon, with no session
//! cached on the node, while a till redeems coupons.

use std::{
    cell::Cell,
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    claims::{SHOPPERS, accepted},
    crowd_client::CrowdConnection,
    http::Connection,
    lists::memory_mb,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
    pebble::Pebble,
    till::Till,
};

const CONNECTIONS: usize = 10_000;
const STOCK: usize = 10_000;
const TILL_PAUSE: Duration = Duration::from_millis(100);

/// Who comes to an opening, and how.
#[derive(Clone, Copy)]
pub enum Crowd<'a> {
    SignedIn,
    /// They have no cookie, and each becomes a guest.
    Strangers,
    /// They are signed in, and use the node's own HTTPS.
    OverHttps(&'a Pebble),
}

pub async fn run(node: &Node, crowd: Crowd<'_>) -> Result<()> {
    let who = match crowd {
        Crowd::SignedIn => "signed-in shoppers",
        Crowd::Strangers => "strangers",
        Crowd::OverHttps(pebble) => pebble.wait_for_certificate().await.map(|()| "over HTTPS")?,
    };
    println!(
        "\nThe opening on {}: {SHOPPERS} {who}, {CONNECTIONS} connections, {STOCK} coupons",
        node.flavour()?
    );
    let mut merchant = node.merchant().await?;
    let round = async || Box::pin(round(node, &mut merchant, crowd)).await;
    Measurement::rounds("ticket and claim", "shoppers", round).await?;
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

async fn round(node: &Node, merchant: &mut Merchant, crowd: Crowd<'_>) -> Result<Measurement> {
    let (cookies, fields) = match crowd {
        Crowd::Strangers => ("\n".repeat(SHOPPERS), json!({ "who": "anyone" })),
        _ => (node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?, json!({})),
    };
    let (cookies, drop) = (load::shuffled(cookies.lines()), merchant.publish(STOCK, fields).await?);
    let (till, is_over) = (Till::open(merchant).await?, Cell::new(false));
    let target = format!("drop={drop}");
    let ticket_and_claim = async |connection: &mut CrowdConnection, index: usize| {
        let ticket = connection.post("/fn/ticket", cookies[index], &target).await?;
        let form = format!("{target}&ticket={}", text(&accepted(&ticket.body)?)?);
        let cookie = ticket.cookie.as_deref().unwrap_or(cookies[index]);
        Ok(connection.post("/fn/grab", cookie, &form).await?.body)
    };
    let (address, tls) = match crowd {
        Crowd::OverHttps(pebble) => (&pebble.https_address, Some(&pebble.tls)),
        _ => (&node.address, None),
    };
    let shoppers = async {
        let (profile, began) = (LoadProfile::at(address, CONNECTIONS), Instant::now());
        let open = async |address: &str| CrowdConnection::open(address, tls).await;
        let connections = load::connect(profile, open).await?;
        println!("  connected in {:.1} s", began.elapsed().as_secs_f64());
        let measurement = load::measure(profile, connections, SHOPPERS, ticket_and_claim).await;
        is_over.set(true);
        measurement
    };
    let sample_memory = async {
        let mut peak = 0;
        while !is_over.get() {
            peak = memory_mb(node).await?.max(peak);
            sleep(Duration::from_millis(500)).await;
        }
        anyhow::Ok(peak)
    };
    // The till gets its own thread, or its latencies would include the load generator's queue.
    let (stop, stopped) = std::sync::mpsc::channel::<()>();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (tills_copy, address) = (till.clone(), node.address.clone());
    let cashier = std::thread::spawn(move || {
        runtime.block_on(redeem_until_stopped(tills_copy, address, stopped))
    });
    let outcome = tokio::try_join!(shoppers, sample_memory);
    std::mem::drop(stop);
    let ((at_till, redeemed), (measurement, peak_mb)) =
        (cashier.join().map_err(|_| anyhow::anyhow!("the till panicked"))??, outcome?);

    let mut acknowledged = HashSet::new();
    for answer in measurement.answers.iter().map(|answer| serde_json::from_slice::<Value>(answer)) {
        let answer = answer?;
        if answer["Err"]["code"] != "sold_out" {
            acknowledged.insert(
                text(&answer["Ok"]["code"])
                    .map_err(|_| anyhow::anyhow!("a shopper was told {answer}"))?
                    .replace('-', ""),
            );
        }
    }
    ensure!(
        acknowledged.len() == STOCK
            && acknowledged == HashSet::from_iter(merchant.codes(&drop).await?),
        "the wins are not those in MySQL"
    );
    till.check_used(merchant, redeemed).await?;
    let seconds = SHOPPERS as f64 / measurement.per_second;
    println!(
        "  all answered in {seconds:.1} s, peak {peak_mb} MB; the till's p50 {:.0} ms, p99 {:.0} ms",
        at_till.p50_ms, at_till.p99_ms
    );
    Ok(measurement)
}

/// Redeems coupons until they run out or the sender of `stopped` is dropped. Returns the
/// measurement and the number redeemed.
async fn redeem_until_stopped(
    till: Till,
    address: String,
    stopped: std::sync::mpsc::Receiver<()>,
) -> Result<(Measurement, usize)> {
    let (mut connection, began, mut times) =
        (Connection::open(&address).await?, Instant::now(), Vec::new());
    for code in &till.codes {
        sleep(TILL_PAUSE).await;
        let sent = Instant::now();
        till.redeem(&mut connection, code).await?;
        times.push(sent.elapsed());
        if stopped.try_recv() == Err(std::sync::mpsc::TryRecvError::Disconnected) {
            break;
        }
    }
    let count = times.len();
    Ok((Measurement::from_latencies(times, count, began), count))
}
