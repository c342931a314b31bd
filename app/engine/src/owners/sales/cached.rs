//! Published sales, read through memory and Redis.

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    id::{OfferId, SaleId},
    refusal::Code,
    sale::Sale,
};
use futures_util::TryFutureExt;
use serde::{Deserialize, Serialize};
use sqlx::Row;
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{
    Engine, Error, Result,
    mechanisms::{cache, memo::Memo},
};

pub struct Memory {
    sales: Memo<SaleId, Arc<Published>>,
    /// An offer never moves to another sale.
    offers: Memo<OfferId, SaleId>,
    turns: Memo<SaleId, Arc<Mutex<()>>>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            sales: Memo::with_spares(Duration::from_secs(1)),
            offers: Memo::with_spares(Duration::from_secs(3_600)),
            turns: Memo::new(Duration::from_secs(3_600)),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Published {
    pub sale: Sale,
    /// Never leaves the server in clear.
    pub drop_code: [u8; 16],
}

/// A draft is not found, and that answer is not cached, so a publication shows everywhere at once.
pub async fn published(engine: &Engine, id: SaleId) -> Result<Arc<Published>> {
    let from_redis = async { Box::pin(engine.cache.get(cache_name(id), stored(engine, id))).await };
    engine.sales.sales.get(id, from_redis.map_ok(Arc::new)).await
}

async fn stored(engine: &Engine, id: SaleId) -> Result<Published> {
    let select = sqlx::query("SELECT * FROM flash_sales WHERE id = ? AND was_published");
    let mut conn = engine.db.conn().await?;
    let row = select.bind(id.0).fetch_optional(&mut *conn).await?.ok_or(Code::NotFound)?;
    let drop_code = row.try_get::<&[u8], _>("drop_code")?.try_into().map_err(Error::failed)?;
    Ok(Published { sale: super::with_offers(&mut conn, &row).await?, drop_code })
}

/// Of those that this node has lately read. Returns how many were wrong.
pub async fn reconcile(engine: &Engine) -> Result<u64> {
    let ids = engine.sales.sales.loaded_within(cache::LIFETIME);
    let wrong = engine.cache.reconcile(ids, cache_name, |id| stored(engine, id)).await?;
    wrong.iter().for_each(|id| engine.sales.sales.forget(id));
    Ok(wrong.len() as u64)
}

async fn sale_of(engine: &Engine, id: OfferId) -> Result<SaleId> {
    let load = async {
        let select = sqlx::query_scalar("SELECT sale_id FROM offers WHERE id = ?").bind(id.0);
        Ok(SaleId(
            select.fetch_optional(&mut *engine.db.conn().await?).await?.ok_or(Code::NotFound)?,
        ))
    };
    engine.sales.offers.get(id, load).await
}

/// The sale, and the offer's place in it.
pub async fn of_offer(engine: &Engine, id: OfferId) -> Result<(Arc<Published>, usize)> {
    let found = published(engine, sale_of(engine, id).await?).await?;
    let place = found.sale.offers.iter().position(|offer| offer.id == id).ok_or(Code::NotFound)?;
    Ok((found, place))
}

/// All of a sale's offers need its row. They wait for it here, where waiting holds no connection.
pub async fn turn(engine: &Engine, id: SaleId) -> Result<OwnedMutexGuard<()>> {
    let turn = engine.sales.turns.get(id, async { Ok(Arc::default()) }).await?.lock_owned();
    Ok(tokio::time::timeout(Duration::from_secs(3), turn).await.map_err(|_| Code::Busy)?)
}

/// After a commit that changed the sale.
pub async fn forget(engine: &Engine, id: SaleId) {
    engine.cache.forget(vec![cache_name(id)]).await;
    engine.sales.sales.forget(&id);
}

fn cache_name(id: SaleId) -> String {
    format!("sale:{{{id}}}")
}
