//! The Redis estimates that keep losers off a stock row's lock: one for each drop or offer, and
//! one for each shop's products.

use std::{collections::HashMap, sync::LazyLock, time::Duration};

use dibs_domain::{
    deduction::Wanted,
    id::{AccountId, ShopId, StockId},
};
use redis::Script;

use crate::Engine;

const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const SAMPLE_SKUS: u32 = 1_000;

static ADMIT: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../../lua/gate_admit.lua")));
static OVERWRITE: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../../lua/gate_overwrite.lua")));
static ADMIT_DEDUCTIONS: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../../lua/shelf_admit.lua")));
static REPAIR: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../../lua/gate_repair.lua")));

/// What a gate says is left.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Estimate {
    pub subject: Subject,
    pub units: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Claimable(StockId),
    Product(ShopId, String),
}

/// What the gate made of a batch.
#[derive(Debug, PartialEq, Eq)]
pub struct Sorting {
    pub admitted: Vec<bool>,
    pub remaining: u32,
}

/// Each claim is an account and a quantity. `None` if the gate is missing or silent.
pub async fn admit(
    engine: &Engine,
    id: StockId,
    per_person: u32,
    claims: &[(AccountId, u32)],
) -> Option<Sorting> {
    let mut call = ADMIT.key(&keys(engine, id));
    call.arg(per_person).arg(LIFETIME.as_secs());
    claims.iter().for_each(|(account, quantity)| _ = call.arg(account.0).arg(quantity));
    let (remaining, verdicts) = engine.redis.script::<Option<(u32, String)>>(&call).await??;
    Some(Sorting { admitted: verdicts.bytes().map(|verdict| verdict == b'1').collect(), remaining })
}

pub async fn overwrite(engine: &Engine, id: StockId, remaining: u32, spent: &[(AccountId, u32)]) {
    let mut call = OVERWRITE.key(&keys(engine, id));
    call.arg(remaining).arg(LIFETIME.as_secs());
    spent.iter().for_each(|(account, count)| _ = call.arg(account.0).arg(count));
    engine.redis.script::<()>(&call).await;
}

/// Sets up a gate that is missing, to last until a day after `wait`. It never touches a live one.
pub async fn warm(engine: &Engine, id: StockId, remaining: u32, wait: Duration) {
    let ([stock, _], mut set) = (keys(engine, id), redis::cmd("SET"));
    set.arg(stock).arg(remaining).arg("NX").arg("EX").arg((wait + LIFETIME).as_secs());
    engine.redis.command::<()>(&set).await;
}

/// The braces are a hash tag, which keeps both keys on one node of a Redis Cluster.
fn keys(engine: &Engine, id: StockId) -> [String; 2] {
    ["stock", "counts"].map(|part| engine.redis.key(format_args!("gate:{{{id}}}:{part}")))
}

/// For each deduction, whether all its lines seem to be in stock. With no answer, none does.
pub async fn admit_deductions(engine: &Engine, shop: ShopId, all: &[&Wanted]) -> Vec<bool> {
    let mut call = ADMIT_DEDUCTIONS.key(shelf_key(engine, shop));
    for wanted in all {
        call.arg(wanted.iter().len());
        wanted.iter().for_each(|(sku, quantity)| _ = call.arg(sku).arg(quantity));
    }
    let verdicts: Vec<u8> = engine.redis.script(&call).await.unwrap_or_default();
    (0..all.len()).map(|index| verdicts.get(index) == Some(&b'1')).collect()
}

pub async fn overwrite_products(engine: &Engine, shop: ShopId, available: &[(&String, &u32)]) {
    if !available.is_empty() {
        let (key, mut write) = (shelf_key(engine, shop), redis::pipe());
        write.atomic().hset_multiple(&key, available).expire(&key, LIFETIME.as_secs() as i64);
        engine.redis.pipeline(&write).await;
    }
}

fn shelf_key(engine: &Engine, shop: ShopId) -> String {
    engine.redis.key(format_args!("gate:{{{shop}}}:products"))
}

pub async fn of_claimables(engine: &Engine, ids: &[StockId]) -> Vec<Option<Estimate>> {
    let keys = Vec::from_iter(ids.iter().map(|id| keys(engine, *id)).map(|[stock, _]| stock));
    let estimate = |(id, units): (&StockId, Option<u32>)| {
        Some(Estimate { subject: Subject::Claimable(*id), units: units? })
    };
    ids.iter().zip(engine.redis.values(&keys).await).map(estimate).collect()
}

/// All of a shop's estimates by SKU, or of very many a random part.
pub async fn sample_of_products(engine: &Engine, shop: ShopId) -> HashMap<String, u32> {
    let mut sample = redis::cmd("HRANDFIELD");
    sample.arg(shelf_key(engine, shop)).arg(SAMPLE_SKUS).arg("WITHVALUES");
    let pairs: Vec<(String, u32)> = engine.redis.command(&sample).await.unwrap_or_default();
    pairs.into_iter().collect()
}

/// `false` if the estimate has changed meanwhile.
pub async fn repair(engine: &Engine, wrong: &Estimate, units: u32) -> bool {
    let (key, sku) = match &wrong.subject {
        Subject::Claimable(id) => (keys(engine, *id)[0].clone(), None),
        Subject::Product(shop, sku) => (shelf_key(engine, *shop), Some(sku)),
    };
    engine.redis.script(REPAIR.key(key).arg(wrong.units).arg(units).arg(sku)).await == Some(true)
}
