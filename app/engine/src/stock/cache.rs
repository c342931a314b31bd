//! Stock as public pages show it.

use dibs_domain::{claim::Stock, id::StockId, refusal::Code};
use dibs_infra::{Result, cache::InOutage};

use super::{context::StockContext, store};

/// Returns the stock from this node's cache. Use it for display, never to decide: it can be a
/// second behind another node's claims.
pub async fn recent(cx: &StockContext, id: impl Into<StockId>) -> Result<Stock> {
    let id = id.into();
    let load = async {
        let mut conn = cx.infra.db.conn().await?;
        store::select(&mut conn, "SELECT total, issued FROM stock WHERE id = ?", id).await
    };
    cx.cache.get_or(InOutage::ServeStale, id, load).await
}

/// Does what [`recent`] does for each id, in order, with at most one query.
pub async fn recent_many(cx: &StockContext, ids: &[StockId]) -> Result<Vec<Stock>> {
    let (all, mut stocks) = (tokio::sync::OnceCell::new(), Vec::new());
    for id in ids {
        let load_all =
            || async { store::many(&mut *cx.infra.db.conn().await?, ids.to_vec()).await };
        let load =
            async { Ok(*all.get_or_try_init(load_all).await?.get(id).ok_or(Code::NotFound)?) };
        stocks.push(cx.cache.get_or(InOutage::ServeStale, *id, load).await?);
    }
    Ok(stocks)
}
