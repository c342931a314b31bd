//! Compares the gates and caches with MySQL, and repairs and counts what differs. No answer depends
//! on it: a wrong gate only costs queries, and a cached value lapses by itself.

use std::{
    collections::HashSet,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use dibs_domain::id::ShopId;

use super::warm_up;
use crate::{
    Engine, Result,
    mechanisms::sql::{Columns, Sql},
    owners::{
        findings::{self, Copied},
        sales, sessions,
        stock::gate::{self, Estimate, Subject},
        templates,
    },
};

pub(crate) const EVERY: Duration = Duration::from_secs(2);

/// The estimates that were wrong in the last round, each with what MySQL had.
#[derive(Default)]
pub(crate) struct Suspects(Mutex<HashSet<(Estimate, u32)>>);

/// What this node has been reading. Every node does this.
pub async fn caches(engine: &Engine) -> Result<()> {
    let cached = templates::reconcile(engine).await? + sales::reconcile(engine).await?;
    count(engine, Copied::Cache, cached).await?;
    count(engine, Copied::Session, sessions::reconcile(engine).await?).await
}

/// A gate runs ahead of MySQL while a batch is in flight. So one is repaired only if it was wrong
/// in just the same way a round ago.
pub async fn gates(engine: &Engine) -> Result<()> {
    if engine.redis.up_for().is_none() {
        return Ok(());
    }
    let mut compared = claimables(engine).await?;
    compared.extend(products(engine).await?);
    let wrong: HashSet<_> =
        compared.into_iter().filter(|(estimate, truth)| estimate.units != *truth).collect();
    let before = std::mem::replace(
        &mut *engine.suspects.0.lock().unwrap_or_else(PoisonError::into_inner),
        wrong.clone(),
    );
    let mut repairs = 0;
    for (estimate, truth) in wrong.intersection(&before) {
        repairs += u64::from(gate::repair(engine, estimate, *truth).await);
    }
    count(engine, Copied::Gate, repairs).await
}

async fn claimables(engine: &Engine) -> Result<Vec<(Estimate, u32)>> {
    let (mut compared, mut after) = (Vec::new(), Some(0));
    while let Some(start) = after {
        let page = warm_up::upcoming_gates(engine, start).await?;
        let ids = Vec::from_iter(page.items.iter().map(|claimable| claimable.id));
        let estimates = gate::of_claimables(engine, &ids).await.into_iter().zip(page.items);
        compared
            .extend(estimates.filter_map(|(seen, claimable)| Some((seen?, claimable.remaining))));
        after = page.next;
    }
    Ok(compared)
}

async fn products(engine: &Engine) -> Result<Vec<(Estimate, u32)>> {
    let shops = sqlx::query_scalar("SELECT DISTINCT shop_id FROM products");
    let shops: Vec<u64> = shops.fetch_all(&mut *engine.db.conn().await?).await?;
    let mut compared = Vec::new();
    for shop in shops.into_iter().map(ShopId) {
        let sample = gate::sample_of_products(engine, shop).await;
        if sample.is_empty() {
            continue;
        }
        let select = Sql::new(
            "SELECT sku, total - issued AS available FROM products FORCE INDEX (by_sku) JOIN stock USING (id) WHERE shop_id = ",
        );
        let select = select.value(shop.0).then(" AND sku").among(sample.keys());
        for row in select.fetch(&mut *engine.db.conn().await?).await? {
            let (sku, available) = (row.text("sku")?, row.number("available")?);
            let subject = Subject::Product(shop, sku.to_owned());
            compared.extend(sample.get(sku).map(|&units| (Estimate { subject, units }, available)));
        }
    }
    Ok(compared)
}

async fn count(engine: &Engine, kind: Copied, repairs: u64) -> Result<()> {
    let name = <&str>::from(kind);
    metrics::counter!("dibs_drift_repairs_total", "kind" => name).increment(repairs);
    if repairs > 0 {
        tracing::info!(kind = name, repairs, "repaired drift from MySQL");
        findings::add_drift(&mut *engine.db.conn().await?, kind, repairs).await?;
    }
    Ok(())
}
