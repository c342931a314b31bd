//! The `offers` benchmark compares quotes in shops with 100 automatic offers and with none, and
//! suggestions for a customer who has 50 coupons with a quote.

use anyhow::{Context, Result, ensure};
use hyper::body::Bytes;
use serde_json::{Value, json};

use crate::{
    http::Connection,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const OFFERS: usize = 100;
const QUOTES: usize = 20_000;
const CONNECTIONS: usize = 32;
const CUSTOMERS: usize = 20;
const COUPONS: usize = 50;
const SUGGESTIONS: usize = 3_000;
const SUBTOTAL: usize = 4_500;
/// Quotes with automatic offers must run at this share of the rate with none, or better.
const MIN_QUOTE_SHARE: f64 = 0.5;
/// Suggestions may take this many times as long as a quote.
const MAX_SUGGESTION_TIMES: f64 = 3.0;

/// Carts to post to one of a shop's routes, and the total that each must come to.
struct Workload {
    path: String,
    key: String,
    carts: Vec<Bytes>,
    total: usize,
}

pub async fn run(node: &Node) -> Result<()> {
    println!("\nOffers on {}: {QUOTES} quotes a round, {CONNECTIONS} connections", node.flavour()?);
    let share = automatic_offers(node).await?;
    let times = suggestions(node).await?;
    print!("  {}", node.run(&["audit"]).await?);
    ensure!(share >= MIN_QUOTE_SHARE, "{OFFERS} automatic offers left {share:.2} of the rate");
    ensure!(times <= MAX_SUGGESTION_TIMES, "suggestions took {times:.2} times a quote's time");
    Ok(())
}

/// Returns the share of a plain shop's rate of quotes that the slower of two shops with automatic
/// offers keeps.
async fn automatic_offers(node: &Node) -> Result<f64> {
    let (mut plain, mut by_product, mut storewide) =
        (node.merchant().await?, node.merchant().await?, node.merchant().await?);
    for number in 0..OFFERS {
        let is_tenth = number.is_multiple_of(10);
        let for_one = json!({
            "audience": "automatic", "skus": [format!("sku-{number}")], "stackable": true,
            "budget": is_tenth.then_some(100_000), "per_person": is_tenth.then_some(1),
        });
        by_product.publish(QUOTES, for_one).await?;
        let for_all =
            json!({ "audience": "automatic", "per_person": null, "discount": amount(number + 1) });
        storewide.publish(QUOTES, for_all).await?;
    }
    let carts = Vec::from_iter((0..QUOTES).map(|customer| cart(customer, &[])));
    let workloads = [
        Workload::new(&mut plain, "quotes", &carts, SUBTOTAL).await?,
        Workload::new(&mut by_product, "quotes", &carts, SUBTOTAL - 3 * 300).await?,
        Workload::new(&mut storewide, "quotes", &carts, SUBTOTAL - OFFERS).await?,
    ];
    let sides = ["no offers", "100, 3 fit", "100, all fit"].map(|name| (name, "quotes"));
    let round = async |side: usize| workloads[side].measure(node, CONNECTIONS, QUOTES).await;
    let [none, few_fit, all_fit] = Measurement::compare(sides, round).await?;
    Ok(few_fit.min(all_fit) / none)
}

/// Returns how many times as long as a quote with one coupon a customer waits for suggestions.
async fn suggestions(node: &Node) -> Result<f64> {
    let (mut merchant, mut best_codes) = (node.merchant().await?, Vec::new());
    // The first six combine. Every other one of the rest has a minimum that the cart misses.
    for number in 1..=COUPONS {
        let is_stackable = number <= 6;
        let min_spend = (!is_stackable && !number.is_multiple_of(2)).then_some(2 * SUBTOTAL);
        let fields = json!({
            "audience": "private", "discount": amount(10 * number), "stackable": is_stackable, "min_spend": min_spend,
        });
        let template = merchant.publish(CUSTOMERS, fields).await?;
        best_codes.clear();
        for customer in 0..CUSTOMERS {
            let gift = json!({ "template_id": template, "holder": format!("customer:{customer}") });
            let coupon =
                merchant.call("PUT", &format!("/coupons/{number}-{customer}"), gift).await?;
            best_codes.push(text(&coupon["code"])?);
        }
    }
    let typed = Vec::from_iter((0..CUSTOMERS).map(|it| cart(it, &[best_codes[it].as_str()])));
    let untyped = Vec::from_iter((0..CUSTOMERS).map(|customer| cart(customer, &[])));
    let total = SUBTOTAL - 10 * COUPONS;
    let workloads = [
        Workload::new(&mut merchant, "quotes", &typed, total).await?,
        Workload::new(&mut merchant, "suggestions", &untyped, total).await?,
    ];
    println!("  One request at a time, for customers with {COUPONS} coupons:");
    let sides = [("one coupon", "quotes"), ("the best of 50", "suggestions")];
    let round = async |side: usize| workloads[side].measure(node, 1, SUGGESTIONS).await;
    let [quotes, suggested] = Measurement::compare(sides, round).await?;
    workloads[1]
        .measure(node, CONNECTIONS, SUGGESTIONS)
        .await?
        .report("32 at a time", "suggestions");
    Ok(quotes / suggested)
}

fn amount(amount: usize) -> Value {
    json!({ "kind": "amount", "amount": amount })
}

fn cart(customer: usize, codes: &[&str]) -> Bytes {
    let lines = ["sku-0", "sku-1", "sku-2"]
        .map(|sku| json!({ "id": sku, "sku": sku, "quantity": 2, "unit_price": SUBTOTAL / 6 }));
    let holder = format!("customer:{customer}");
    json!({ "codes": codes, "holder": holder, "lines": lines }).to_string().into()
}

impl Workload {
    async fn new(shop: &mut Merchant, route: &str, carts: &[Bytes], total: usize) -> Result<Self> {
        let key = shop.create_key().await?;
        Ok(Self { path: format!("{}/{route}", shop.shop), key, carts: carts.to_vec(), total })
    }

    /// Posts `count` of the carts in turn, and checks every price.
    async fn measure(&self, node: &Node, connections: usize, count: usize) -> Result<Measurement> {
        let post = async |connection: &mut Connection, index: usize| {
            let cart = ("application/json", self.carts[index % self.carts.len()].clone());
            connection.send("POST", &self.path, &self.key, cart).await
        };
        let measured =
            load::repeat(LoadProfile::at(&node.address, connections), count, post).await?;
        for answer in &measured.answers {
            let answer: Value = serde_json::from_slice(answer)?;
            let total = answer.get("best").unwrap_or(&answer).get("total").context("no price")?;
            ensure!(*total == self.total, "a wrong price: {answer}");
        }
        Ok(measured)
    }
}
