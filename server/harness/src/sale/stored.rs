//! The `stored` benchmark compares claims and pages on two installations, which are alike except
//! that one already stores five million coupons.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};
use strum::{Display, EnumIter, IntoEnumIterator};

use super::stored_coupons;
use crate::{
    claims::{self, CONNECTIONS},
    http::{Connection, FORM},
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const TEMPLATES: usize = 50;
const COUPONS_EACH: usize = 100_000;
/// With this many accounts, each holds ten of the stored coupons.
const ACCOUNTS: usize = 500_000;
/// This many of the accounts, picked at even intervals, claim in each round.
const SHOPPERS: usize = 50_000;
/// The stored coupons are larger than this.
const BUFFER_POOL: &str = "SET GLOBAL innodb_buffer_pool_size = 1 << 30";
const VIEWS: usize = 300;

/// These are the pages that are timed. A new wallet holds one coupon, and an old wallet its share
/// of the stored ones. A new template has issued `VIEWS` coupons, and an old template is one of
/// those that the stored coupons belong to.
#[derive(Clone, Copy, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
enum Page {
    NewWallet,
    OldWallet,
    Templates,
    NewTemplate,
    OldTemplate,
    Coupons,
    Dashboard,
}

struct Installation<'a> {
    node: &'a Node,
    merchant: Merchant,
    /// Each line is the cookie of one seeded account.
    account_cookies: String,
    /// This is the id of the first template that was published.
    oldest_template: u64,
    wallets_seen: usize,
}

pub async fn run(dibs: &Path, empty: &Node) -> Result<()> {
    println!("\nWith {} coupons stored on {}", TEMPLATES * COUPONS_EACH, empty.flavour()?);
    let full = Node::for_benchmarks(dibs, false, &[]).await?;
    let outcome = compare(&full, empty).await;
    outcome.and(full.stop().await)
}

async fn compare(full: &Node, empty: &Node) -> Result<()> {
    let mut installations =
        [Installation::new(full, COUPONS_EACH).await?, Installation::new(empty, 0).await?];
    Measurement::compare([("full", "claims"), ("empty", "claims")], async |side| {
        let Installation { node, merchant, account_cookies, .. } = &mut installations[side];
        let cookies = load::shuffled(account_cookies.lines().step_by(ACCOUNTS / SHOPPERS));
        claims::round(merchant, LoadProfile::at(&node.address, CONNECTIONS), &cookies, 1).await
    })
    .await?;
    for page in Page::iter() {
        let names = ["full", "empty"].map(|side| format!("{page}, {side}"));
        Measurement::compare(names.each_ref().map(|name| (&**name, "pages")), async |side| {
            installations[side].view(page).await
        })
        .await?;
    }
    stored_coupons::record_codes(full).await?;
    print!("  {}", full.run(&["audit"]).await?);
    Ok(())
}

impl<'a> Installation<'a> {
    async fn new(node: &'a Node, coupons_each: usize) -> Result<Self> {
        let account_cookies = node.run(&["seed-shoppers", &ACCOUNTS.to_string()]).await?;
        let mut mysql = node.database().connect().await?;
        mysql.execute(BUFFER_POOL).await?;
        let accounts: Vec<u64> =
            sqlx::query_scalar("SELECT id FROM accounts ORDER BY id").fetch_all(&mut mysql).await?;
        let (mut merchant, mut oldest_template) = (node.merchant().await?, u64::MAX);
        for first in (0..ACCOUNTS / COUPONS_EACH).cycle().take(TEMPLATES) {
            let drop = merchant.publish(COUPONS_EACH, json!({})).await?.parse()?;
            for holders in accounts[first * COUPONS_EACH..][..coupons_each].chunks(5_000) {
                mysql.execute(AssertSqlSafe(stored_coupons::insert_sql(drop, holders))).await?;
            }
            stored_coupons::record_issued(node, drop, coupons_each).await?;
            oldest_template = oldest_template.min(drop);
        }
        Ok(Self { node, merchant, account_cookies, oldest_template, wallets_seen: 0 })
    }

    /// Creates accounts that each win a coupon of a new template, and returns their cookies.
    async fn new_winners(&mut self) -> Result<Vec<String>> {
        let winners = self.node.run(&["seed-shoppers", &VIEWS.to_string()]).await?;
        let profile = LoadProfile::at(&self.node.address, 1);
        claims::round(&mut self.merchant, profile, &Vec::from_iter(winners.lines()), 1).await?;
        Ok(winners.lines().map(String::from).collect())
    }

    /// Requests a page `VIEWS` times, one after another. Each wallet is requested only once, so
    /// none comes from a cache.
    async fn view(&mut self, page: Page) -> Result<Measurement> {
        let shop = self.merchant.shop.strip_prefix("/api/v1").context("no shop")?.to_owned();
        let owner = vec![self.merchant.cookie.clone(); VIEWS];
        let (path, cookies) = match page {
            Page::NewWallet => ("/wallet".into(), self.new_winners().await?),
            Page::OldWallet => {
                let unseen = load::shuffled(self.account_cookies.lines())
                    .into_iter()
                    .skip(self.wallets_seen);
                self.wallets_seen += VIEWS;
                ("/wallet".into(), unseen.take(VIEWS).map(String::from).collect())
            }
            Page::Templates => (format!("{shop}/offers"), owner),
            Page::NewTemplate => {
                self.new_winners().await?;
                let newest = self.merchant.call("GET", "/templates?limit=1", json!({})).await?;
                (format!("{shop}/templates/{}", text(&newest["items"][0]["id"])?), owner)
            }
            Page::OldTemplate => (format!("{shop}/templates/{}", self.oldest_template), owner),
            Page::Coupons => (format!("{shop}/coupons"), owner),
            Page::Dashboard => (shop, owner),
        };
        let view = async |connection: &mut Connection, index: usize| {
            connection.send("GET", &path, &cookies[index], (FORM, "".into())).await
        };
        load::repeat(LoadProfile::at(&self.node.address, 1), VIEWS, view).await
    }
}
