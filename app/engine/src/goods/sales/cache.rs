//! Reads published sales through the local cache and Redis, and holds each sale's in-process mutex.

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    id::{OfferId, SaleId},
    refusal::Code,
};
use dibs_infra::{
    Error, Result,
    cache::{self, InOutage},
};
use futures_util::TryFutureExt;
use sqlx::Row;
use tokio::sync::OwnedMutexGuard;

use super::{
    store::{self, SaleKey},
    view::{PublishedOffer, PublishedSale},
};
use crate::goods::GoodsContext;

/// Returns a published sale. A draft is `not_found`, and that answer is not cached, so a
/// publication shows everywhere at once.
pub async fn published(
    cx: &GoodsContext,
    id: SaleId,
    in_outage: InOutage,
) -> Result<Arc<PublishedSale>> {
    let from_redis =
        async { Box::pin(cx.infra.cache.get(SaleKey(id), load_published(cx, id))).await };
    cx.state.sales.get_or(in_outage, id, from_redis.map_ok(Arc::new)).await
}

/// Loads a published sale and its random code from MySQL.
async fn load_published(cx: &GoodsContext, id: SaleId) -> Result<PublishedSale> {
    let select = sqlx::query("SELECT * FROM flash_sales WHERE id = ? AND was_published");
    let mut conn = cx.infra.db.conn().await?;
    let row = select.bind(id.0).fetch_optional(&mut *conn).await?.ok_or(Code::NotFound)?;
    let drop_code = row.try_get::<&[u8], _>("drop_code")?.try_into().map_err(Error::failed)?;
    Ok(PublishedSale { sale: store::with_offers(&mut conn, &row).await?, drop_code })
}

/// Invalidates the recently read sales whose entries differ from MySQL, and counts them.
pub async fn reconcile(cx: &GoodsContext) -> Result<u64> {
    let keys = cx.state.sales.loaded_within(cache::LIFETIME).into_iter().map(SaleKey).collect();
    Ok(cx.infra.cache.reconcile(keys, |SaleKey(id)| load_published(cx, id)).await?.len() as u64)
}

/// Returns the id of the sale that an offer belongs to.
async fn sale_of(cx: &GoodsContext, id: OfferId, in_outage: InOutage) -> Result<SaleId> {
    let load = async {
        let select = sqlx::query_scalar("SELECT sale_id FROM offers WHERE id = ?").bind(id.0);
        Ok(SaleId(
            select.fetch_optional(&mut *cx.infra.db.conn().await?).await?.ok_or(Code::NotFound)?,
        ))
    };
    cx.state.sale_of_offer.get_or(in_outage, id, load).await
}

/// Returns an offer with its sale. An offer of a draft is `not_found`.
pub async fn published_offer(
    cx: &GoodsContext,
    id: OfferId,
    in_outage: InOutage,
) -> Result<PublishedOffer> {
    let published = published(cx, sale_of(cx, id, in_outage).await?, in_outage).await?;
    let position = published.sale.offers.iter().position(|offer| offer.id == id);
    Ok(PublishedOffer { position: position.ok_or(Code::NotFound)?, published })
}

/// Locks this node's mutex for a sale, or answers `busy` after three seconds. The batches of all
/// the sale's offers need its row lock, and waiting here instead of in MySQL holds no connection.
pub async fn lock_mutex(cx: &GoodsContext, id: SaleId) -> Result<OwnedMutexGuard<()>> {
    let acquire = cx.state.sale_mutexes.get(id, async { Ok(Arc::default()) }).await?.lock_owned();
    Ok(tokio::time::timeout(Duration::from_secs(3), acquire).await.map_err(|_| Code::Busy)?)
}
