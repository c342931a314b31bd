//! What is on sale during one fault. Each fault gets its own, so that each meets wins, sell-outs
//! and a list in mid-delivery.

use std::{cell::RefCell, rc::Rc};

use anyhow::{Context, Result};
use rand::{SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::{
    Plan, Run, Setup,
    client::{Call, Client},
    cluster::Cluster,
    history::History,
};
use crate::{lists, node::text};

/// A limit of one has a shortcut of its own, so one of each stage's drops has that instead.
const PER_PERSON: u64 = 2;

pub struct Stage {
    /// A scarce drop, a plentiful one, a scarce offer and a plentiful one.
    pub claimables: [Claimable; 4],
    /// A scarce one and a plentiful one, each with its stock.
    pub products: [(String, u64); 2],
    pub lists: RefCell<Vec<List>>,
}

pub struct Claimable {
    pub id: String,
    pub is_offer: bool,
    pub stock: u64,
    pub per_person: u64,
    /// Only a plentiful offer's orders are cancelled. Elsewhere, a true refusal stays true.
    pub has_cancellations: bool,
}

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
    pub async fn prepare(plan: Plan, setup: Setup, cluster: Cluster<'a>) -> Result<Self> {
        let seed = async |count: usize| {
            let cookies = cluster.command(&["seed-shoppers", &count.to_string()]).await?;
            anyhow::Ok(Vec::from_iter(cookies.lines().map(str::to_owned)))
        };
        let (shoppers, mut newcomers) =
            (seed(plan.pace() * 2).await?, seed(plan.pace() * 100).await?);
        let mut run = Self {
            merchant: newcomers.pop().context("nobody was seeded")?,
            newcomers: newcomers.into(),
            shoppers,
            plan,
            setup,
            cluster,
            client: Client::new(),
            history: History::default(),
            shop: "/api/v1/shops".into(),
            stages: RefCell::default(),
            are_hanging_up: false.into(),
        };
        let shop =
            json!({ "name": "Faults", "currency": "USD", "time_zone": "UTC", "country": "US" });
        run.shop += &format!("/{}", text(&run.manage("", shop).await?["id"])?);
        Ok(run)
    }

    pub fn stage(&self) -> Result<Rc<Stage>> {
        self.stages.borrow().last().cloned().context("nothing is on sale")
    }

    pub fn newcomer(&self) -> Result<String> {
        self.newcomers.borrow_mut().pop().context("too few accounts were seeded")
    }

    /// For choices that are no errand's.
    pub fn rng(&self) -> StdRng {
        StdRng::seed_from_u64(self.plan.seed ^ self.stages.borrow().len() as u64)
    }

    pub fn shop_call(&self, method: &'static str, path: &str, body: &Value) -> Call {
        Call::new(method, &format!("{}{path}", self.shop), &self.merchant, body)
    }

    async fn manage(&self, path: &str, body: Value) -> Result<Value> {
        self.must(self.shop_call("POST", path, &body), None, &mut self.rng()).await
    }

    /// It opens just now, which a node that went by its own slow clock would deny.
    async fn publish(&self, stock: u64, per_person: u64, audience: &str) -> Result<String> {
        let template = json!({
            "name": "Faults", "discount": { "kind": "amount", "amount": 300 }, "stock": stock,
            "per_person": per_person, "audience": audience, "opens_at": just_now(),
        });
        let id = text(&self.manage("/templates", template).await?["id"])?;
        self.manage(&format!("/templates/{id}/publish"), json!({})).await.map(|_| id)
    }

    async fn offer(&self, sku: &str, stock: u64) -> Result<String> {
        self.manage("/products", json!({ "sku": sku, "name": sku, "price": 900, "stock": stock }))
            .await?;
        let sale = json!({
            "name": "Faults", "opens_at": just_now(), "closes_at": "2999-01-01", "pay_within_seconds": 86_400,
            "offers": [{ "sku": sku, "price": 500, "stock": stock, "per_person": PER_PERSON }],
        });
        let sale = self.manage("/flash-sales", sale).await?;
        self.manage(&format!("/flash-sales/{}/publish", text(&sale["id"])?), json!({})).await?;
        text(&sale["offers"][0]["id"])
    }

    pub async fn next_stage(&self) -> Result<()> {
        let (number, pace) = (self.stages.borrow().len(), self.plan.pace() as u64);
        // The crowd can take four times its pace from a claimable, so a plentiful one never runs out.
        let (scarce, plentiful) = (pace / 3, pace * 4 + 20);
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
        let offer = async |name, stock| {
            let id = self.offer(&format!("{name}-{number}"), stock).await?;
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
            offer("scarce", scarce).await?,
            offer("plentiful", plentiful).await?,
        ];
        let products = [(format!("low-{number}"), pace / 8), (format!("high-{number}"), 1_000_000)];
        for (sku, stock) in &products {
            self.manage(
                "/products",
                json!({ "sku": sku, "name": sku, "price": 900, "stock": stock }),
            )
            .await?;
        }
        for (claimable, node) in
            claimables.iter().flat_map(|claimable| [(claimable, 0), (claimable, 1)])
        {
            self.must(Call::get(&claimable.page(), ""), Some(node), &mut self.rng()).await?;
        }
        self.stages.borrow_mut().push(Rc::new(Stage {
            claimables,
            products,
            lists: RefCell::default(),
        }));
        Ok(())
    }

    /// Two rows in fifty are faulty, and the stock runs out before the rest do.
    pub async fn send_list(&self) -> Result<String> {
        let rows = self.plan.pace() as u64 * 40;
        let (stock, row) = (rows / 10 * 9, |n: u64| match n % 50 {
            7 => "bad\n".to_owned(),
            8 => "c0@x.example\n".to_owned(),
            _ => format!("c{n}@x.example\n"),
        });
        let template = self.publish(stock, PER_PERSON, "private").await?;
        let (content_type, body) =
            lists::form(&template, String::from_iter((0..rows).map(row)).as_bytes());
        let call =
            Call { content_type, body, ..self.shop_call("POST", "/distributions", &Value::Null) };
        let path = format!(
            "{}/{}",
            call.path.clone(),
            text(&self.must(call, None, &mut self.rng()).await?["id"])?
        );
        self.stage()?.lists.borrow_mut().push(List { template, path: path.clone(), rows, stock });
        Ok(path)
    }

    /// `Null` if the node does not say.
    pub async fn peek(&self, path: &str) -> Value {
        let answer =
            self.client.send(&self.cluster.address(0), &Call::get(path, &self.merchant)).await;
        answer.body().cloned().unwrap_or_default()
    }
}

fn just_now() -> String {
    (jiff::Timestamp::now() - jiff::SignedDuration::from_secs(1)).to_string()
}
