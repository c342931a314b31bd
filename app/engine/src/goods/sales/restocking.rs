//! Adds units to an offer of a published sale.

use dibs_domain::{
    id::SaleId,
    product::MovementKind,
    refusal::{At, Code, Reason},
    sale::{Sale, State},
    spec::MAX_STOCK,
    text,
};
use dibs_infra::{Result, boxed, idempotency};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{commands::commit_and_get, reads, store, view::SaleView};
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
pub struct OfferRestock {
    /// The SKU of one of the sale's offers.
    pub sku: String,
    pub quantity: i64,
}

/// Sets more of a product's units aside for its offer, at most once for each idempotency `key`.
/// The offer's gate needs no change: the next claim that it turns away is looked up in MySQL, which
/// corrects it.
#[boxed]
pub async fn restock(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: SaleId,
    input: &OfferRestock,
    key: Option<&str>,
) -> Result<SaleView> {
    reads::get(cx, auth, id).await?;
    let count = text::within(input.quantity, 1..=MAX_STOCK).at("quantity")?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, input), id.0).await?.is_some() {
        return commit_and_get(cx, auth, tx, id).await;
    }
    let lock = store::lock(&mut tx, id).await?;
    let sale = store::get(&mut tx, id).await?;
    require_running(&sale, lock.now)?;
    let offer = sale.offers.iter().find(|offer| offer.product.sku == input.sku.trim());
    let offer = offer.ok_or(Reason::NotInSale).at("sku")?;

    let mut stock_rows = LockedStockRows::default();
    stock_rows.lock(&mut tx, vec![offer.product.id.into()]).await?;
    let now = stock_rows.lock(&mut tx, vec![offer.id.into()]).await?;
    let available = stock_rows.stock(offer.product.id).remaining();
    if count > available {
        let refusal = Code::SoldOut.because(Reason::NotEnoughStock { count: available.into() });
        return Err(refusal.at("quantity").into());
    }
    stock_rows.apply(offer.product.id, MovementKind::SetAside, count, &sale.name);
    stock_rows.offer(offer.id).total += count;
    stock_rows.write(&mut tx, now);
    store::set_offer_stock(&mut tx, &lock, offer.id, offer.stock + count).await?;
    let restocked = Event::OfferRestocked { name: offer.product.title(), count };
    activity::record(&mut tx, activity_id, auth, None, restocked)?;
    commit_and_get(cx, auth, tx, id).await
}

/// Refuses unless the sale is published and has not closed. A draw stays published after its
/// closing, but by then a merchant could see whom more units would reach.
fn require_running(sale: &Sale, now: Timestamp) -> Result<()> {
    let refusal = match sale.state {
        State::Draft => Code::Conflict.because(Reason::NotPublished),
        State::Published if now < sale.closes_at => return Ok(()),
        State::Published if sale.is_draw() => Code::Conflict.because(Reason::FixedOnceClosed),
        _ => Code::Conflict.because(Reason::SaleClosed),
    };
    Err(refusal.into())
}
