//! Restocks a product, and writes off its units.

use dibs_domain::{
    claim::Stock,
    id::ProductId,
    product::MovementKind,
    reference,
    refusal::{At, Code, Reason},
    spec::MAX_STOCK,
    text,
};
use dibs_infra::{Result, boxed, db::Tx, idempotency};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    reads::{ProductWithStock, get},
    store,
};
use crate::{
    goods::GoodsContext,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
    stock::LockedStockRows,
};

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub quantity: i64,
    /// Kept with the movement.
    pub note: Option<String>,
}

#[boxed]
pub async fn restock(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    adjustment: &Adjustment,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    adjust(cx, auth, id, (MovementKind::Restock, adjustment), key).await
}

/// Removes units that were lost, broken or miscounted from a product's stock.
#[boxed]
pub async fn write_off(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    adjustment: &Adjustment,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    adjust(cx, auth, id, (MovementKind::WriteOff, adjustment), key).await
}

/// Restocks or writes off, as `kind` says, at most once for each idempotency `key`.
async fn adjust(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    (kind, adjustment): (MovementKind, &Adjustment),
    key: Option<&str>,
) -> Result<ProductWithStock> {
    let (name, [activity_id]) = (get(cx, auth, id).await?.0.title(), cx.infra.ids.array().await?);
    let count = text::within(adjustment.quantity, 1..=MAX_STOCK).at("quantity")?;
    let note =
        text::paragraphs(adjustment.note.as_deref().unwrap_or_default(), reference::MAX_CHARS)
            .at("note")?;
    let mut tx = cx.infra.db.begin().await?;
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, kind, adjustment), id.0)
        .await?
        .is_none()
    {
        move_stock(&mut tx, id, kind, count, &note).await?;
        let event = if kind.is_inward() {
            Event::ProductRestocked { name, count }
        } else {
            Event::ProductWrittenOff { name, count }
        };
        activity::record(&mut tx, activity_id, auth, None, event)?;
    }
    let stocked = store::get(&mut tx, id).await?;
    tx.commit().await.map(|()| stocked)
}

/// Locks a product's stock row, applies one movement and returns the new stock. It refuses to go
/// above [`MAX_STOCK`], or to take more than is available.
pub async fn move_stock(
    tx: &mut Tx,
    id: ProductId,
    kind: MovementKind,
    quantity: u32,
    note: &str,
) -> Result<Stock> {
    let mut stock_rows = LockedStockRows::default();
    let now = stock_rows.lock(tx, vec![id.into()]).await?;
    let stock = stock_rows.stock(id);
    if kind.is_inward() && quantity > MAX_STOCK - stock.total {
        return Err(Reason::StockFull { max: MAX_STOCK.into() }.at("quantity").into());
    }
    if !kind.is_inward() && quantity > stock.remaining() {
        return Err(Code::SoldOut
            .because(Reason::NotEnoughStock { count: stock.remaining().into() })
            .at("quantity")
            .into());
    }
    if quantity > 0 {
        stock_rows.apply(id, kind, quantity, note);
    }
    stock_rows.write(tx, now);
    Ok(stock_rows.stock(id))
}
