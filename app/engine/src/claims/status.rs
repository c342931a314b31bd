//! The status of a drop or an offer, for a page that polls it. It may be a second old, and during
//! an outage it is as old as the outage.

use dibs_domain::{
    claim::Stock,
    guards::Guards,
    id::{ClaimableId, OfferId, ShopId},
    template::Phase,
};
use dibs_infra::{Result, boxed, cache::InOutage};
use jiff::Timestamp;

use super::context::ClaimsContext;
use crate::{
    coupons::{drops, templates::DropView},
    goods::sales,
    stock,
};

/// What a page needs to show a claimable's countdown, stock and button.
pub struct ClaimableStatus {
    pub shop: ShopId,
    pub phase: Phase,
    pub opens_at: Timestamp,
    pub stock: Stock,
    /// The most units that someone who has none may have.
    pub per_person: u32,
    pub guards: Guards,
    pub is_draw: bool,
}

impl ClaimableStatus {
    pub fn of_drop(DropView { template, stock, .. }: &DropView, now: Timestamp) -> Self {
        Self {
            shop: template.shop,
            phase: template.phase(now),
            opens_at: template.spec.opens_at.unwrap_or_default(),
            stock: *stock,
            per_person: template.spec.per_person,
            guards: template.spec.guards,
            is_draw: template.spec.is_draw(),
        }
    }
}

/// Returns a claimable's status, from the caches.
#[boxed]
pub async fn status(cx: &ClaimsContext, id: ClaimableId) -> Result<ClaimableStatus> {
    match id {
        ClaimableId::Drop(id) => {
            Ok(ClaimableStatus::of_drop(&drops::get(&cx.coupons, id).await?, cx.infra.now()))
        }
        ClaimableId::Offer(id) => of_offer(cx, id).await,
    }
}

async fn of_offer(cx: &ClaimsContext, id: OfferId) -> Result<ClaimableStatus> {
    cx.infra.require_public_id(id.0).await?;
    let found = sales::published_offer(&cx.goods, id, InOutage::ServeStale).await?;
    let (sale, issued) = (found.sale(), stock::recent(&cx.stock, id).await?.issued);
    Ok(ClaimableStatus {
        shop: sale.shop,
        phase: sale.phase(cx.infra.now()),
        opens_at: sale.opens_at,
        stock: Stock { total: found.offer().stock, issued },
        per_person: sale.allowance(found.offer(), 0, 0),
        guards: sale.guards,
        is_draw: sale.is_draw(),
    })
}
