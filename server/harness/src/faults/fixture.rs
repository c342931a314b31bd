//! Sets up the shop, and the drops, offers, products and lists that the load works on. Each fault
//! gets a new fixture, so that each coincides with wins, sell-outs and a list in mid-delivery.

use std::{cell::RefCell, rc::Rc};

use anyhow::{Context, Result};
use rand::{SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::{
    Options, Run, Setup,
    client::{Call, Client},
    cluster::Cluster,
    history::History,
};
use crate::{lists, node::text};

/// This is the usual limit per person. One drop of each fixture has a limit of one instead, because
/// Dibs has a separate fast path for that.
const PER_PERSON: u64 = 2;

/// A fixture is what is on sale during one fault.
pub struct Fixture {
    /// In order, these are a scarce drop, a plentiful drop, a scarce offer and a plentiful offer.
    pub claimables: [Claimable; 4],
    /// These are the SKU and the initial stock of a scarce product and of a plentiful one.
    pub products: [(String, u64); 2],
    pub lists: RefCell<Vec<List>>,
}

/// A claimable is a drop or an offer.
pub struct Claimable {
    pub id: String,
    pub is_offer: bool,
    pub stock: u64,
    pub per_person: u64,
    /// Only the plentiful offer has orders cancelled. The others never get stock back, which lets
    /// their refusals be checked.
    pub has_cancellations: bool,
}

/// A list is an uploaded distribution, with its number of rows and its template's stock.
pub struct List {
    pub template: String,
    pub path: String,
    pub rows: u64,
    pub stock: u64,
}

impl Claimable {
    pub fn page(&self) -> String {
        format!("/{}/{}", if self.is_offer { "offers" } else { "drops" }, self.id)
    }
}

impl<'a> Run<'a> {
    /// Seeds the accounts and opens the shop.
    pub async fn prepare(options: Options, setup: Setup, cluster: Cluster<'a>) -> Result<Self> {
        let seed = async |count: usize| {
            let cookies = cluster.command(&["seed-shoppers", &count.to_string()]).await?;
            anyhow::Ok(Vec::from_iter(cookies.lines().map(str::to_owned)))
        };
        let (shoppers, mut unused_accounts) = (
            seed(options.scenarios_per_second() * 2).await?,
            seed(options.scenarios_per_second() * 100).await?,
        );
        let mut run = Self {
            merchant: unused_accounts.pop().context("nobody was seeded")?,
            unused_accounts: unused_accounts.into(),
            shoppers,
            options,
            setup,
            cluster,
            client: Client::new(),
            history: History::default(),
            shop: "/api/v1/shops".into(),
            fixtures: RefCell::default(),
            are_hanging_up: false.into(),
        };
        let shop =
            json!({ "name": "Faults", "currency": "USD", "time_zone": "UTC", "country": "US" });
        run.shop += &format!("/{}", text(&run.post_as_merchant("", shop).await?["id"])?);
        Ok(run)
    }

    pub fn current_fixture(&self) -> Result<Rc<Fixture>> {
        self.fixtures.borrow().last().cloned().context("nothing is on sale")
    }

    /// Returns the cookie of an account that has not been used yet.
    pub fn take_unused_account(&self) -> Result<String> {
        self.unused_accounts.borrow_mut().pop().context("too few accounts were seeded")
    }

    /// Returns a seeded generator for random choices that are made outside any scenario.
    pub fn rng(&self) -> StdRng {
        StdRng::seed_from_u64(self.options.seed ^ self.fixtures.borrow().len() as u64)
    }

    /// Builds a call by the merchant to `path`, which is relative to the shop's path.
    pub fn shop_call(&self, method: &'static str, path: &str, body: &Value) -> Call {
        Call::new(method, &format!("{}{path}", self.shop), &self.merchant, body)
    }

    async fn post_as_merchant(&self, path: &str, body: Value) -> Result<Value> {
        self.expect_success(self.shop_call("POST", path, &body), None, &mut self.rng()).await
    }

    /// Publishes a template, and returns its id. It opened a second ago, so a node that trusted its
    /// own slow clock would wrongly refuse claims.
    async fn publish(&self, stock: u64, per_person: u64, audience: &str) -> Result<String> {
        let template = json!({
            "name": "Faults", "discount": { "kind": "amount", "amount": 300 }, "stock": stock,
            "per_person": per_person, "audience": audience, "opens_at": just_now(),
        });
        let id = text(&self.post_as_merchant("/templates", template).await?["id"])?;
        self.post_as_merchant(&format!("/templates/{id}/publish"), json!({})).await.map(|_| id)
    }

    /// Creates a product, publishes a sale of all its stock, and returns the offer's id.
    async fn publish_offer(&self, sku: &str, stock: u64) -> Result<String> {
        self.post_as_merchant(
            "/products",
            json!({ "sku": sku, "name": sku, "price": 900, "stock": stock }),
        )
        .await?;
        let sale = json!({
            "name": "Faults", "opens_at": just_now(), "closes_at": "2999-01-01", "pay_within_seconds": 86_400,
            "offers": [{ "sku": sku, "price": 500, "stock": stock, "per_person": PER_PERSON }],
        });
        let sale = self.post_as_merchant("/flash-sales", sale).await?;
        self.post_as_merchant(&format!("/flash-sales/{}/publish", text(&sale["id"])?), json!({}))
            .await?;
        text(&sale["offers"][0]["id"])
    }

    /// Publishes a new fixture, which the load uses from then on.
    pub async fn next_fixture(&self) -> Result<()> {
        let (number, rate) =
            (self.fixtures.borrow().len(), self.options.scenarios_per_second() as u64);
        // There are `rate * 2` shoppers, who may take two each, so plentiful stock never runs out.
        let (scarce, plentiful) = (rate / 3, rate * 4 + 20);
        let drop = async |stock, is_one_each| {
            let per_person = if is_one_each { 1 } else { PER_PERSON };
            let id = self.publish(stock, per_person, "drop").await?;
            anyhow::Ok(Claimable {
                id,
                is_offer: false,
                stock,
                per_person,
                has_cancellations: false,
            })
        };
        let publish_offer = async |name, stock| {
            let id = self.publish_offer(&format!("{name}-{number}"), stock).await?;
            let has_cancellations = stock > scarce;
            anyhow::Ok(Claimable {
                id,
                is_offer: true,
                stock,
                per_person: PER_PERSON,
                has_cancellations,
            })
        };
        let claimables = [
            drop(scarce, number % 2 == 1).await?,
            drop(plentiful, number % 2 == 0).await?,
            publish_offer("scarce", scarce).await?,
            publish_offer("plentiful", plentiful).await?,
        ];
        let products = [(format!("low-{number}"), rate / 8), (format!("high-{number}"), 1_000_000)];
        for (sku, stock) in &products {
            self.post_as_merchant(
                "/products",
                json!({ "sku": sku, "name": sku, "price": 900, "stock": stock }),
            )
            .await?;
        }
        // Each node serves each page once, so that it has a cached copy to show while MySQL is
        // down.
        for (claimable, node) in
            claimables.iter().flat_map(|claimable| [(claimable, 0), (claimable, 1)])
        {
            self.expect_success(Call::get(&claimable.page(), ""), Some(node), &mut self.rng())
                .await?;
        }
        self.fixtures.borrow_mut().push(Rc::new(Fixture {
            claimables,
            products,
            lists: RefCell::default(),
        }));
        Ok(())
    }

    /// Uploads a list, and returns the distribution's path. Of every fifty rows one is invalid and
    /// one is a duplicate, and the stock runs out before the valid rows do.
    pub async fn send_list(&self) -> Result<String> {
        let rows = self.options.scenarios_per_second() as u64 * 40;
        let (stock, row) = (rows / 10 * 9, |n: u64| match n % 50 {
            7 => "bad\n".to_owned(),
            8 => "c0@x.example\n".to_owned(),
            _ => format!("c{n}@x.example\n"),
        });
        let template = self.publish(stock, PER_PERSON, "private").await?;
        let (content_type, body) =
            lists::upload_form(&template, String::from_iter((0..rows).map(row)).as_bytes());
        let call =
            Call { content_type, body, ..self.shop_call("POST", "/distributions", &Value::Null) };
        let path = format!(
            "{}/{}",
            call.path.clone(),
            text(&self.expect_success(call, None, &mut self.rng()).await?["id"])?
        );
        self.current_fixture()?.lists.borrow_mut().push(List {
            template,
            path: path.clone(),
            rows,
            stock,
        });
        Ok(path)
    }

    /// Fetches `path` once as the merchant, without recording it. Returns `Null` on any failure.
    pub async fn try_get(&self, path: &str) -> Value {
        let answer =
            self.client.send(&self.cluster.address(0), &Call::get(path, &self.merchant)).await;
        answer.body().cloned().unwrap_or_default()
    }
}

fn just_now() -> String {
    (jiff::Timestamp::now() - jiff::SignedDuration::from_secs(1)).to_string()
}
