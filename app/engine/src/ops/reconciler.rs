//! Compares the gates and caches with MySQL, and repairs and counts what differs. No answer depends
//! on it: a wrong gate only costs queries, and a cached value lapses by itself.

use std::{collections::HashSet, sync::PoisonError, time::Duration};

use dibs_domain::id::ShopId;
use dibs_infra::{Infra, Result, boxed, db::Columns, sql::Sql};

use super::{
    context::{OpsContext, Suspects},
    findings::{self, DriftKind},
};
use crate::{
    claims::warm_up,
    coupons::templates,
    goods::sales,
    identity::sessions,
    stock::gate::{self, Estimate, Subject},
};

pub(super) const EVERY: Duration = Duration::from_secs(2);

/// Checks the cached templates, sales and sessions that this node has been reading, and repairs
/// those that differ. Every node does this.
#[boxed]
pub async fn caches(cx: &OpsContext) -> Result<()> {
    let cached = templates::reconcile(&cx.coupons).await? + sales::reconcile(&cx.goods).await?;
    count(&cx.infra, DriftKind::Cache, cached).await?;
    count(&cx.infra, DriftKind::Session, sessions::reconcile(&cx.identity).await?).await
}

/// Runs one round of the check on the gates, as a worker does by itself.
#[boxed]
pub async fn gates(cx: &OpsContext) -> Result<()> {
    repair_gates(&cx.infra, &cx.state.suspects).await
}

/// Compares the gates with MySQL, and repairs those that stay wrong. A gate runs ahead of MySQL
/// while a batch is in flight, so one is repaired only if it was wrong in just the same way a round
/// ago.
pub(super) async fn repair_gates(infra: &Infra, suspects: &Suspects) -> Result<()> {
    if infra.redis.up_for().is_none() {
        return Ok(());
    }
    let mut compared = claimables(infra).await?;
    compared.extend(products(infra).await?);
    let wrong: HashSet<_> =
        compared.into_iter().filter(|(estimate, truth)| estimate.units != *truth).collect();
    let before = std::mem::replace(
        &mut *suspects.lock().unwrap_or_else(PoisonError::into_inner),
        wrong.clone(),
    );
    let mut repairs = 0;
    for (estimate, truth) in wrong.intersection(&before) {
        repairs += u64::from(gate::repair(infra, estimate, *truth).await);
    }
    count(infra, DriftKind::Gate, repairs).await
}

/// Pairs the gate of each open or upcoming drop and offer with its remaining stock in MySQL.
async fn claimables(infra: &Infra) -> Result<Vec<(Estimate, u32)>> {
    let (mut compared, mut after) = (Vec::new(), Some(0));
    while let Some(start) = after {
        let page = warm_up::upcoming_gates(infra, start).await?;
        let ids = Vec::from_iter(page.items.iter().map(|claimable| claimable.id));
        let estimates = gate::of_claimables(infra, &ids).await.into_iter().zip(page.items);
        compared
            .extend(estimates.filter_map(|(seen, claimable)| Some((seen?, claimable.remaining))));
        after = page.next;
    }
    Ok(compared)
}

/// Pairs a sample of each shop's product gates with their available stock in MySQL.
async fn products(infra: &Infra) -> Result<Vec<(Estimate, u32)>> {
    let shops = sqlx::query_scalar("SELECT DISTINCT shop_id FROM products");
    let shops: Vec<u64> = shops.fetch_all(&mut *infra.db.conn().await?).await?;
    let mut compared = Vec::new();
    for shop in shops.into_iter().map(ShopId) {
        let sample = gate::sample_of_products(infra, shop).await;
        if sample.is_empty() {
            continue;
        }
        let select = Sql::new(
            "SELECT sku, total - issued AS available FROM products FORCE INDEX (by_sku) JOIN stock USING (id) WHERE shop_id = ",
        );
        let select = select.value(shop.0).then(" AND sku").among(sample.keys());
        for row in select.fetch(&mut *infra.db.conn().await?).await? {
            let (sku, available) = (row.text("sku")?, row.number("available")?);
            let subject = Subject::Product(shop, sku.to_owned());
            compared.extend(sample.get(sku).map(|&units| (Estimate { subject, units }, available)));
        }
    }
    Ok(compared)
}

/// Adds repairs to the metric and, if there were any, to the log and the status page.
async fn count(infra: &Infra, kind: DriftKind, repairs: u64) -> Result<()> {
    let name = <&str>::from(kind);
    metrics::counter!("dibs_drift_repairs_total", "kind" => name).increment(repairs);
    if repairs > 0 {
        tracing::info!(kind = name, repairs, "repaired drift from MySQL");
        findings::add_drift(&mut *infra.db.conn().await?, kind, repairs).await?;
    }
    Ok(())
}
