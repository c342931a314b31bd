//! The Redis estimate of stock and counts that keeps losers off the stock row's lock.

use std::sync::LazyLock;

use dibs_domain::{holder::Holder, id::TemplateId};
use redis::Script;

use crate::Engine;

const LIFETIME_SECONDS: u32 = 24 * 60 * 60;

static ADMIT: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../../lua/gate_admit.lua")));
static OVERWRITE: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../../lua/gate_overwrite.lua")));

/// What the gate made of a batch.
#[derive(Debug, PartialEq, Eq)]
pub struct Sorting {
    pub admitted: Vec<bool>,
    pub remaining: u32,
}

/// `None` if the gate is missing or silent.
pub async fn admit(
    engine: &Engine,
    id: TemplateId,
    per_person: u32,
    holders: &[Holder],
) -> Option<Sorting> {
    let mut call = ADMIT.key(&keys(engine, id));
    call.arg(per_person).arg(LIFETIME_SECONDS);
    holders.iter().for_each(|holder| _ = call.arg(holder.to_string()));
    let (remaining, verdicts) = engine.redis.script::<Option<(u32, String)>>(&call).await??;
    Some(Sorting { admitted: verdicts.bytes().map(|verdict| verdict == b'1').collect(), remaining })
}

pub async fn overwrite(engine: &Engine, id: TemplateId, remaining: u32, counts: &[(&Holder, u32)]) {
    let mut call = OVERWRITE.key(&keys(engine, id));
    call.arg(remaining).arg(LIFETIME_SECONDS);
    counts.iter().for_each(|(holder, count)| _ = call.arg(holder.to_string()).arg(count));
    engine.redis.script::<()>(&call).await;
}

/// The braces are a hash tag, which keeps both keys on one node of a Redis Cluster.
fn keys(engine: &Engine, id: TemplateId) -> [String; 2] {
    ["stock", "counts"].map(|part| engine.redis.key(format_args!("gate:{{{id}}}:{part}")))
}
