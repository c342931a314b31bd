//! The most demanding kind of drop: it allows three a person, its shop has a webhook, and some of its
//! coupons have been sent to addresses.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use axum::{Json, Router, extract::State, routing::post};
use serde::Deserialize;
use serde_json::json;
use sqlx::ConnectOptions;
use tokio::time::sleep;

use crate::{
    baseline, claims, lists,
    load::{LoadProfile, Measurement},
    node::{Merchant, Node},
};

/// This many of the accounts get a coupon at their address before each round.
const ADDRESSED: usize = 1_000;
const PAUSE: Duration = Duration::from_millis(50);

pub struct DemandingShop {
    merchant: Merchant,
    /// A list of addresses that accounts have verified.
    list: String,
    announced: Announced,
}

/// The codes that the shop's webhook has been told of in this round.
#[derive(Clone, Default)]
struct Announced(Arc<Mutex<HashSet<String>>>);

#[derive(Deserialize)]
struct Message {
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    code: String,
}

impl DemandingShop {
    pub async fn open(node: &Node) -> Result<Self> {
        let (mut merchant, announced) = (node.merchant().await?, Announced::default());
        let receive = async |State(announced): State<Announced>, Json(message): Json<Message>| {
            announced.codes().extend(message.items.into_iter().map(|item| item.code));
        };
        let router = Router::new().route("/", post(receive)).with_state(announced.clone());
        let url = format!("http://{}/", baseline::serve_in_background(async { Ok(router) })?);
        merchant
            .call("POST", "/webhooks", json!({ "url": url, "events": ["coupon.issued"] }))
            .await?;
        let select = sqlx::query_scalar(
            "SELECT CAST(email AS CHAR) FROM verified_emails ORDER BY RAND(1) LIMIT ?",
        );
        let addresses: Vec<String> =
            select.bind(ADDRESSED as u64).fetch_all(&mut node.database().connect().await?).await?;
        Ok(Self { merchant, list: format!("email\n{}", addresses.join("\n")), announced })
    }

    /// Sends one claim for each shopper, and checks that MySQL and the webhook have exactly the wins
    /// and the list's coupons.
    pub async fn round(
        &mut self,
        profile: LoadProfile<'_>,
        cookies: &[&str],
    ) -> Result<Measurement> {
        let Self { merchant, list, announced } = self;
        let stock = cookies.len() + ADDRESSED;
        let id = merchant.publish(stock, json!({ "per_person": 3 })).await?;
        let (path, form) =
            (format!("{}/distributions", merchant.shop), lists::upload_form(&id, list.as_bytes()));
        merchant.connection.send("POST", &path, &merchant.cookie, form).await?;
        announced.wait_for(ADDRESSED).await?;
        let mut expected = announced.codes().clone();

        let (measurement, won) =
            claims::claim_all(profile, cookies, &[format!("drop={id}")]).await?;
        let (began, so_far) = (Instant::now(), announced.codes().len() - ADDRESSED);
        announced.wait_for(stock).await?;
        let seconds = began.elapsed().as_secs_f64();
        println!("    the webhook had {so_far} wins by the end, and the rest {seconds:.1} s later");
        expected.extend(won);
        ensure!(
            expected == HashSet::from_iter(merchant.codes(&id).await?),
            "the wins are not those in MySQL"
        );
        ensure!(expected == std::mem::take(&mut *announced.codes()), "the webhook heard of others");
        Ok(measurement)
    }
}

impl Announced {
    fn codes(&self) -> MutexGuard<'_, HashSet<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn wait_for(&self, count: usize) -> Result<()> {
        let began = Instant::now();
        while self.codes().len() < count {
            ensure!(began.elapsed() < lists::TIMEOUT, "the webhook did not hear of every coupon");
            sleep(PAUSE).await;
        }
        Ok(())
    }
}
