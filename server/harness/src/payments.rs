//! The `payments` benchmark has a sale's winners all press Pay at once, against a stand-in for
//! Stripe that allows 25 calls a second. It fails unless every one of them ends with a paid order.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use dibs_pretend_stripe::PretendStripe;
use http::StatusCode;
use hyper::body::Bytes;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    http::Connection,
    load::{self, LoadProfile, Measurement},
    node::{Node, text},
};

const WINNERS: usize = 1_000;
const CALLS_PER_SECOND: usize = 25;
const CALL_TAKES: Duration = Duration::from_millis(200);
const PRICE: i64 = 500;
/// A winner's browser reloads this often while it waits, as Dibs's own pages do.
const RELOAD: Duration = Duration::from_secs(2);

pub async fn run(node: &Node, stripe: &PretendStripe) -> Result<()> {
    println!("\nPayments on {}: {WINNERS} winners, {CALLS_PER_SECOND} calls/s", node.flavour()?);
    stripe.set_faults(|it| (it.calls_per_second, it.delay) = (Some(CALLS_PER_SECOND), CALL_TAKES));
    let cookies = node.run(&["seed-shoppers", &WINNERS.to_string()]).await?;
    let (cookies, mut merchant) = (load::shuffled(cookies.lines()), node.merchant().await?);
    merchant.call("PUT", "/payments", json!({ "stripe_secret_key": "sk_test_bench" })).await?;
    let product = json!({ "sku": "shoe", "name": "Bench", "price": 900, "stock": WINNERS });
    merchant.call("POST", "/products", product).await?;
    let sale = json!({
        "name": "Bench", "opens_at": "2020-01-01", "closes_at": "2999-01-01", "pay_within_seconds": 600,
        "offers": [{ "sku": "shoe", "price": PRICE, "stock": WINNERS, "per_person": 1 }],
    });
    let sale = merchant.call("POST", "/flash-sales", sale).await?;
    let (id, offer) = (text(&sale["id"])?, text(&sale["offers"][0]["id"])?);
    merchant.call("POST", &format!("/flash-sales/{id}/publish"), json!({})).await?;

    let profile = LoadProfile::at(&node.address, WINNERS);
    let order = async |connection: &mut Connection, index: usize| {
        let (path, cookie) = (format!("/api/v1/offers/{offer}"), cookies[index]);
        let ticket =
            connection.json("POST", &format!("{path}/tickets"), cookie, &json!({})).await?;
        let order = connection.json("POST", &format!("{path}/orders"), cookie, &ticket).await?;
        anyhow::Ok(Bytes::from(format!("/api/v1/orders/{}", text(&order["id"])?)))
    };
    let orders = load::repeat(profile, WINNERS, order).await?.answers;

    let (began, waits) = (Instant::now(), RefCell::new(Vec::new()));
    let pay = async |connection: &mut Connection, index: usize| {
        let (order, cookie, pressed) =
            (str::from_utf8(&orders[index])?, cookies[index], Instant::now());
        let page = press_pay(connection, order, cookie).await?;
        waits.borrow_mut().push(pressed.elapsed());
        let back = stripe.pay(&page).context("a winner's page was closed")?;
        let back = back.replace(&format!("http://{}", node.address), "");
        connection.send_unchecked("GET", &back, cookie, ("text/plain", Bytes::new())).await?;
        wait_until_paid(connection, order, cookie).await.map(|()| Bytes::new())
    };
    let paid = load::repeat(profile, WINNERS, pay).await?;
    let (took, pages) =
        (began.elapsed(), Measurement::from_latencies(waits.take(), WINNERS, began));
    for (name, it) in [("the payment page", &pages), ("a paid order", &paid)] {
        println!(
            "  From Pay to {name:<18}p50 {:.1} s   p99 {:.1} s",
            it.p50_ms / 1e3,
            it.p99_ms / 1e3
        );
    }
    let [answered, limited] = [200, 429].map(|status| stripe.count(None, status));
    println!(
        "  All paid in {:.0} s, by {answered} calls and {limited} refused",
        took.as_secs_f64()
    );

    let ledger = stripe.ledger();
    let is_paid_once = ledger.len() == WINNERS && ledger.iter().all(|it| it.kept() == PRICE);
    ensure!(is_paid_once, "Stripe does not have one page and one payment for each winner");
    print!("  {}", node.run(&["audit"]).await?);
    Ok(())
}

/// Asks for an order's payment page until the answer is not `busy`, and returns its address.
async fn press_pay(connection: &mut Connection, order: &str, cookie: &str) -> Result<String> {
    let path = format!("{order}/payment");
    loop {
        let content = ("application/json", Bytes::from("{}"));
        let (status, body) = connection.send_unchecked("POST", &path, cookie, content).await?;
        if status != StatusCode::SERVICE_UNAVAILABLE {
            ensure!(status.is_success(), "a winner could not pay: {status} {body:?}");
            return text(&serde_json::from_slice::<Value>(&body)?["url"]);
        }
        sleep(RELOAD).await;
    }
}

/// Waits until an order is paid. It fails if the order lapses first.
async fn wait_until_paid(connection: &mut Connection, order: &str, cookie: &str) -> Result<()> {
    loop {
        let status = text(&connection.json("GET", order, cookie, &json!({})).await?["status"])?;
        if status == "paid" {
            return Ok(());
        }
        ensure!(status == "unpaid", "a winner paid, and their order is {status}");
        sleep(RELOAD).await;
    }
}
