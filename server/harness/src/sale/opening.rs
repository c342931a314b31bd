//! The `opening` benchmark simulates a real opening: ten shoppers for each coupon, with no session
//! cached on the node, while a till redeems coupons.

use std::{
    cell::Cell,
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use hyper::body::Bytes;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    claims::{SHOPPERS, accepted},
    http::{Connection, FORM},
    lists::memory_mb,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const CONNECTIONS: usize = 10_000;
const STOCK: usize = 10_000;
const TILL_COUPONS: usize = 600;
const TILL_PAUSE: Duration = Duration::from_millis(100);

pub async fn run(node: &Node) -> Result<()> {
    println!(
        "\nThe opening on {}: {SHOPPERS} shoppers, {CONNECTIONS} connections, {STOCK} coupons",
        node.flavour()?
    );
    let mut merchant = node.merchant().await?;
    Measurement::rounds("ticket and claim", "shoppers", async || round(node, &mut merchant).await)
        .await?;
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

async fn round(node: &Node, merchant: &mut Merchant) -> Result<Measurement> {
    let cookies = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let (cookies, drop) =
        (load::shuffled(cookies.lines()), merchant.publish(STOCK, json!({})).await?);
    let (till, is_over) = (Till::open(node, merchant).await?, Cell::new(false));
    let tills_coupons = format!("/templates/{}/coupons?", till.template);
    let ticket_and_claim = async |connection: &mut Connection, index: usize| {
        let form = format!("drop={drop}");
        let ticket = connection
            .send("POST", "/fn/ticket", cookies[index], (FORM, form.clone().into()))
            .await?;
        let form = format!("{form}&ticket={}", text(&accepted(&ticket)?)?);
        connection.send("POST", "/fn/grab", cookies[index], (FORM, form.into())).await
    };
    let shoppers = async {
        let measurement =
            load::repeat(LoadProfile::at(&node.address, CONNECTIONS), SHOPPERS, ticket_and_claim)
                .await;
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
    let cashier = std::thread::spawn(move || runtime.block_on(till.redeem_until_stopped(stopped)));
    let outcome = tokio::try_join!(shoppers, sample_memory);
    std::mem::drop(stop);
    let ((till, redeemed), (measurement, peak_mb)) =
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
    let used = merchant
        .list_all(&tills_coupons)
        .await?
        .iter()
        .filter(|coupon| coupon["status"] == "used")
        .count();
    ensure!(used == redeemed, "the till redeemed {redeemed}, and MySQL has {used}");
    let seconds = SHOPPERS as f64 / measurement.per_second;
    println!(
        "  all answered in {seconds:.1} s, peak {peak_mb} MB; the till's p50 {:.0} ms, p99 {:.0} ms",
        till.p50_ms, till.p99_ms
    );
    Ok(measurement)
}

/// A till simulates a cashier, who redeems coupons one at a time through the till's page.
struct Till {
    address: String,
    path: String,
    cookie: String,
    template: String,
    codes: Vec<String>,
}

impl Till {
    /// Issues the coupons that the till will redeem.
    async fn open(node: &Node, merchant: &mut Merchant) -> Result<Self> {
        let template = merchant.publish(TILL_COUPONS, json!({ "audience": "private" })).await?;
        for number in 0..TILL_COUPONS {
            let gift = json!({ "template_id": template, "holder": format!("customer:{number}") });
            merchant.call("PUT", &format!("/coupons/{template}-{number}"), gift).await?;
        }
        let path = format!("{}/till", merchant.shop.trim_start_matches("/api/v1"));
        Ok(Self {
            address: node.address.clone(),
            path,
            cookie: merchant.cookie.clone(),
            codes: merchant.codes(&template).await?,
            template,
        })
    }

    /// Redeems coupons until they run out or the sender of `stopped` is dropped. Returns the
    /// measurement and the number redeemed.
    async fn redeem_until_stopped(
        self,
        stopped: std::sync::mpsc::Receiver<()>,
    ) -> Result<(Measurement, usize)> {
        let (mut connection, began, mut times) =
            (Connection::open(&self.address).await?, Instant::now(), Vec::new());
        for code in &self.codes {
            sleep(TILL_PAUSE).await;
            let (sent, form) = (
                Instant::now(),
                Bytes::from(format!("code={code}&step=redeem&once={code}&bill=9")),
            );
            let (status, _) =
                connection.send_unchecked("POST", &self.path, &self.cookie, (FORM, form)).await?;
            ensure!(status.is_redirection(), "the till answered {status}");
            times.push(sent.elapsed());
            if stopped.try_recv() == Err(std::sync::mpsc::TryRecvError::Disconnected) {
                break;
            }
        }
        let count = times.len();
        Ok((Measurement::from_latencies(times, count, began), count))
    }
}
