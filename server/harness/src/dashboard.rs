//! The `dashboard` benchmark compares the reports of a shop of 20 branches with those of a chain of
//! 2,000, after a year in which every branch was used every day.

use std::time::Duration;

use anyhow::{Context, Result};
use jiff::{Timestamp, ToSpan, tz::TimeZone};
use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};

use crate::{
    http::{Connection, FORM},
    load::{self, LoadProfile, Measurement},
    node::{Node, text},
};

const BRANCHES: [usize; 2] = [20, 2_000];
const DAYS: i32 = 365;
const TEMPLATES: usize = 4;
const VIEWS: usize = 40;
/// After this long without a request, a node has to read the shop and its branches again.
const IDLE: Duration = Duration::from_millis(2_100);

/// Fills the sums as a year of use would. Each day a branch redeems one of the templates, and each
/// week it hands over some orders. The rows behind the sums are left out, since no report reads them.
const SEED: &str = "\
    INSERT INTO branches (id, shop_id, name, is_closed) \
    SELECT $shop + n + 1, $shop, CONCAT('Branch ', n), FALSE FROM numbers WHERE n < $branches; \
    INSERT INTO use_counts (shop_id, day, template_id, source, branch_id, redeemed, discount, sales) \
    SELECT $shop, UTC_DATE() - INTERVAL d.n DAY AS day, ELT(1 + (b.n + d.n) % 4, $templates) AS template, 'drop', \
        $shop + b.n + 1, 1 + b.n % 7, 300 * (1 + b.n % 7), 900 * (1 + b.n % 7) \
    FROM numbers d JOIN numbers b ON b.n < $branches WHERE d.n < $days ORDER BY day, template, b.n; \
    INSERT INTO use_totals (shop_id, day, template_id, source, redeemed, discount, sales) \
    SELECT shop_id, day, template_id, source, SUM(redeemed), SUM(discount), SUM(sales) FROM use_counts \
    WHERE shop_id = $shop GROUP BY shop_id, day, template_id, source; \
    INSERT INTO issue_counts (shop_id, day, template_id, source, issued) \
    SELECT shop_id, day, template_id, source, 2 * redeemed FROM use_totals WHERE shop_id = $shop; \
    INSERT INTO branch_months (shop_id, template_id, first_day, branch_id, redeemed, public_uses, discount, sales) \
    SELECT $shop, 0, day - INTERVAL (DAYOFMONTH(day) - 1) DAY AS first_day, branch_id, \
        SUM(redeemed), 0, SUM(discount), SUM(sales) \
    FROM use_counts WHERE shop_id = $shop GROUP BY first_day, branch_id; \
    INSERT INTO order_counts (shop_id, branch_id, slot, sale_id, orders, sales) \
    SELECT $shop, $shop + b.n + 1, TIMESTAMPADD(MINUTE, 540 + b.n % 32 * 15 - d.n * 1440, UTC_DATE()), $sale, 2, 2400 \
    FROM numbers b JOIN numbers d ON d.n < $days AND d.n % 7 = 0 WHERE b.n < $branches; \
    INSERT INTO order_counts (shop_id, branch_id, slot, sale_id, orders, sales) \
    SELECT $shop, 1, slot, $sale, SUM(orders), SUM(sales) FROM order_counts WHERE shop_id = $shop GROUP BY slot; \
    ANALYZE TABLE branches, use_counts, use_totals, issue_counts, branch_months, order_counts";

struct SeededShop {
    cookie: String,
    id: u64,
    template: String,
}

impl SeededShop {
    async fn new(node: &Node, branches: usize) -> Result<Self> {
        let mut merchant = node.merchant().await?;
        let id: u64 = merchant.shop.rsplit('/').next().context("no shop")?.parse()?;
        let mut templates = Vec::new();
        for _ in 0..TEMPLATES {
            templates.push(merchant.publish(1_000, json!({})).await?);
        }
        let product = json!({ "sku": "MUG", "name": "Mug", "price": 2400, "stock": 10 });
        merchant.call("POST", "/products", product).await?;
        let sale = json!({
            "name": "Mugs", "opens_at": "2020-01-01", "closes_at": "2999-01-01", "pay_within_seconds": 600,
            "offers": [{ "sku": "MUG", "price": 1200, "stock": 10, "per_person": 1 }],
        });
        let sale = text(&merchant.call("POST", "/flash-sales", sale).await?["id"])?;
        let seed = SEED
            .replace("$shop", &id.to_string())
            .replace("$branches", &branches.to_string())
            .replace("$days", &DAYS.to_string())
            .replace("$templates", &templates.join(","))
            .replace("$sale", &sale);
        node.database().connect().await?.execute(AssertSqlSafe(seed)).await?;
        Ok(Self { cookie: merchant.cookie, id, template: templates.remove(0) })
    }

    async fn view(&self, node: &Node, path: &str, count: usize) -> Result<Measurement> {
        let path = path
            .replace("$shop", &self.id.to_string())
            .replace("$template", &self.template)
            .replace("$branch", &(self.id + 1).to_string());
        let view = async |connection: &mut Connection, _: usize| {
            connection.send("GET", &path, &self.cookie, (FORM, "".into())).await
        };
        load::repeat(LoadProfile::at(&node.address, 1), count, view).await
    }
}

pub async fn run(node: &Node) -> Result<()> {
    let [few, many] = BRANCHES;
    println!("\nReports with {few} and {many} branches on {}", node.flavour()?);
    let numbers = Vec::from_iter((0..many).map(|number| format!("({number})"))).join(",");
    let create =
        format!("CREATE TABLE numbers (n INT PRIMARY KEY); INSERT INTO numbers VALUES {numbers}");
    node.database().connect().await?.execute(AssertSqlSafe(create)).await?;
    let shops = [SeededShop::new(node, few).await?, SeededShop::new(node, many).await?];
    // The node was not told of the branches.
    tokio::time::sleep(IDLE).await;

    let from = TimeZone::UTC.to_datetime(Timestamp::now()).date() - (DAYS - 1).days();
    let template = "/shops/$shop/templates/$template";
    let api = "/api/v1/shops/$shop/dashboard";
    let reports: [(&str, String, bool); 9] = [
        ("Home", "/shops/$shop".into(), false),
        ("Home, a year", format!("/shops/$shop?from={from}"), false),
        ("Home, one branch", format!("/shops/$shop?from={from}&branch=$branch"), false),
        ("A template's page", template.into(), false),
        ("A template's page, after a pause", template.into(), true),
        ("The API, the busiest branches", format!("{api}?only_busiest=true"), false),
        ("The API, the busiest, a year", format!("{api}?only_busiest=true&from={from}"), false),
        ("The API, every branch", api.into(), false),
        ("The API, every branch, a year", format!("{api}?from={from}"), false),
    ];
    let names = BRANCHES.map(|count| format!("{count} branches"));
    for (name, path, is_cold) in reports {
        println!("{name}");
        Measurement::compare(names.each_ref().map(|name| (&**name, "pages")), async |side| {
            tokio::time::sleep(if is_cold { IDLE } else { Duration::ZERO }).await;
            shops[side].view(node, &path, if is_cold { 1 } else { VIEWS }).await
        })
        .await?;
    }
    Ok(())
}
