//! Plays the merchant during a fault run: puts each fixture on sale, and uploads lists.

use std::{cell::RefCell, rc::Rc};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Run,
    client::Call,
    fixture::{Claimable, Fixture, List},
};
use crate::{lists, node::text};

/// This is the usual limit per person. One drop of each fixture has a limit of one instead, because
/// Dibs has a separate fast path for that.
const PER_PERSON: u64 = 2;
/// This is far more than the guests of one fixture can win.
const GUESTS_STOCK: u64 = 100_000;

impl Run<'_> {
    /// Publishes a template, and returns its id. It opened a second ago, so a node that trusted its
    /// own slow clock would wrongly refuse claims.
    async fn publish(
        &self,
        stock: u64,
        per_person: u64,
        audience: &str,
        who: &str,
    ) -> Result<String> {
        let template = json!({
            "name": "Faults", "discount": { "kind": "amount", "amount": 300 }, "stock": stock,
            "per_person": per_person, "audience": audience, "who": who, "opens_at": just_now(),
        });
        let id = text(&self.post_as_merchant("/templates", template).await?["id"])?;
        self.post_as_merchant(&format!("/templates/{id}/publish"), json!({})).await.map(|_| id)
    }

    /// Creates a product, publishes a sale of all its stock, and returns the offer's id.
    pub async fn publish_offer(
        &self,
        (name, seconds_to_pay): (&str, u64),
        sku: &str,
        (stock, per_person): (u64, u64),
    ) -> Result<String> {
        self.post_as_merchant(
            "/products",
            json!({ "sku": sku, "name": sku, "price": 900, "stock": stock }),
        )
        .await?;
        let sale = json!({
            "name": name, "opens_at": just_now(), "closes_at": "2999-01-01", "pay_within_seconds": seconds_to_pay,
            "offers": [{ "sku": sku, "price": 500, "stock": stock, "per_person": per_person }],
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
        let drop = async |stock, is_one_each, who: &str| {
            let per_person = if is_one_each { 1 } else { PER_PERSON };
            let id = self.publish(stock, per_person, "drop", who).await?;
            anyhow::Ok(Claimable {
                id,
                is_offer: false,
                stock,
                per_person,
                has_cancellations: false,
            })
        };
        let publish_offer = async |name, stock| {
            let sku = format!("{name}-{number}");
            let id = self.publish_offer(("Faults", 86_400), &sku, (stock, PER_PERSON)).await?;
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
            drop(scarce, number % 2 == 1, "account").await?,
            drop(plentiful, number % 2 == 0, "account").await?,
            publish_offer("scarce", scarce).await?,
            publish_offer("plentiful", plentiful).await?,
        ];
        let guests_drop = drop(GUESTS_STOCK, number % 2 == 1, "anyone").await?;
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
            guests_drop,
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
        let template = self.publish(stock, PER_PERSON, "private", "account").await?;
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
}

fn just_now() -> String {
    (jiff::Timestamp::now() - jiff::SignedDuration::from_secs(1)).to_string()
}
