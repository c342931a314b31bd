//! Gates: estimates of stock in Redis, which keep likely losers off a stock row's lock. There is
//! one for each drop or offer, and one for each shop's products.
//!
//! A gate only predicts, and MySQL decides. So no function here fails when Redis does.

use std::{collections::HashMap, sync::LazyLock, time::Duration};

use dibs_domain::{
    deduction::RequestedUnits,
    id::{AccountId, ShopId, StockId},
};
use dibs_infra::Infra;
use redis::Script;

const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
/// The most SKUs that [`sample_of_products`] returns.
const SAMPLE_SKUS: u32 = 1_000;

static ADMIT: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/gate_admit.lua")));
static OVERWRITE: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/gate_overwrite.lua")));
static ADMIT_DEDUCTIONS: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/gate_admit_deductions.lua")));
static REPAIR: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/gate_repair.lua")));

/// The units that a gate says are left of one subject.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Estimate {
    pub subject: Subject,
    pub units: u32,
}

/// What an estimate counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Claimable(StockId),
    /// A shop's product, by its SKU.
    Product(ShopId, String),
}

/// The gate's prediction for a batch of claims.
#[derive(Debug, PartialEq, Eq)]
pub struct Prediction {
    /// For each claim, in order, whether it is likely to win.
    pub admitted: Vec<bool>,
    /// The units that will be left if exactly the admitted claims win.
    pub remaining: u32,
}

/// Predicts which claims will win, and takes their units from the gate. Each claim is an account
/// and a quantity. Returns `None` if the gate is missing or Redis does not answer.
pub(crate) async fn admit(
    infra: &Infra,
    id: StockId,
    per_person: u32,
    claims: &[(AccountId, u32)],
) -> Option<Prediction> {
    let mut call = ADMIT.key(&keys(infra, id));
    call.arg(per_person).arg(LIFETIME.as_secs());
    claims.iter().for_each(|(account, quantity)| _ = call.arg(account.0).arg(quantity));
    let (remaining, predictions) = infra.redis.script::<Option<(u32, String)>>(&call).await??;
    Some(Prediction {
        admitted: predictions.bytes().map(|prediction| prediction == b'1').collect(),
        remaining,
    })
}

/// Replaces a claimable's estimates with what MySQL showed. `held` says how much of its allowance
/// each of a batch's accounts has used.
pub(crate) async fn overwrite(
    infra: &Infra,
    id: StockId,
    remaining: u32,
    held: &[(AccountId, u32)],
) {
    let mut call = OVERWRITE.key(&keys(infra, id));
    call.arg(remaining).arg(LIFETIME.as_secs());
    held.iter().for_each(|(account, count)| _ = call.arg(account.0).arg(count));
    infra.redis.script::<()>(&call).await;
}

/// Creates a gate if it is missing, and never changes an existing one. `wait` is the time until the
/// opening, and the gate lasts a day longer than that.
pub(crate) async fn warm(infra: &Infra, id: StockId, remaining: u32, wait: Duration) {
    let ([stock, _], mut set) = (keys(infra, id), redis::cmd("SET"));
    set.arg(stock).arg(remaining).arg("NX").arg("EX").arg((wait + LIFETIME).as_secs());
    infra.redis.command::<()>(&set).await;
}

/// Returns the keys of a gate's stock and of its counts by account. The braces are a hash tag,
/// which keeps both keys on one node of a Redis Cluster.
fn keys(infra: &Infra, id: StockId) -> [String; 2] {
    ["stock", "counts"].map(|part| infra.redis.key(format_args!("gate:{{{id}}}:{part}")))
}

/// Predicts for each deduction whether all its lines are in stock, and if so takes them from the
/// gate. If Redis does not answer, none is admitted.
pub(crate) async fn admit_deductions(
    infra: &Infra,
    shop: ShopId,
    deductions: &[&RequestedUnits],
) -> Vec<bool> {
    let mut call = ADMIT_DEDUCTIONS.key(products_key(infra, shop));
    for lines in deductions {
        call.arg(lines.iter().len());
        lines.iter().for_each(|(sku, quantity)| _ = call.arg(sku).arg(quantity));
    }
    let predictions: Vec<u8> = infra.redis.script(&call).await.unwrap_or_default();
    (0..deductions.len()).map(|index| predictions.get(index) == Some(&b'1')).collect()
}

/// Replaces a shop's estimates for these SKUs with the units that MySQL showed.
pub(crate) async fn overwrite_products(infra: &Infra, shop: ShopId, available: &[(&String, &u32)]) {
    if !available.is_empty() {
        let (key, mut write) = (products_key(infra, shop), redis::pipe());
        write.atomic().hset_multiple(&key, available).expire(&key, LIFETIME.as_secs() as i64);
        infra.redis.pipeline(&write).await;
    }
}

/// Returns the key of a shop's hash of estimates by SKU.
fn products_key(infra: &Infra, shop: ShopId) -> String {
    infra.redis.key(format_args!("gate:{{{shop}}}:products"))
}

/// Reads each claimable's estimate, in order. A missing gate gives `None`.
pub(crate) async fn of_claimables(infra: &Infra, ids: &[StockId]) -> Vec<Option<Estimate>> {
    let keys = Vec::from_iter(ids.iter().map(|id| keys(infra, *id)).map(|[stock, _]| stock));
    let estimate = |(id, units): (&StockId, Option<u32>)| {
        Some(Estimate { subject: Subject::Claimable(*id), units: units? })
    };
    ids.iter().zip(infra.redis.values(&keys).await).map(estimate).collect()
}

/// Reads a shop's estimates by SKU. If it has more than [`SAMPLE_SKUS`], a random sample is read.
pub(crate) async fn sample_of_products(infra: &Infra, shop: ShopId) -> HashMap<String, u32> {
    let mut sample = redis::cmd("HRANDFIELD");
    sample.arg(products_key(infra, shop)).arg(SAMPLE_SKUS).arg("WITHVALUES");
    let pairs: Vec<(String, u32)> = infra.redis.command(&sample).await.unwrap_or_default();
    pairs.into_iter().collect()
}

/// Corrects a wrong estimate to `units`. Returns `false` if the estimate has changed since it was
/// read, or if Redis does not answer.
pub(crate) async fn repair(infra: &Infra, wrong: &Estimate, units: u32) -> bool {
    let (key, sku) = match &wrong.subject {
        Subject::Claimable(id) => (keys(infra, *id)[0].clone(), None),
        Subject::Product(shop, sku) => (products_key(infra, *shop), Some(sku)),
    };
    infra.redis.script(REPAIR.key(key).arg(wrong.units).arg(units).arg(sku)).await == Some(true)
}
