//! The entry point for a shop that shows a drop in its own app.

use dibs_domain::{
    coupon::Coupon,
    id::{ShopId, TemplateId},
    reference::Reference,
    refusal::{Code, Reason},
};
use dibs_infra::{Result, boxed, cache::InOutage};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{
    claim::{ShopClaim, Win},
    context::ClaimsContext,
    on_behalf,
};
use crate::{coupons::drops, identity::holders, shops::ManagerAuth, stock::TicketId};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomerClaim {
    template_id: String,
    holder: String,
}

/// Grabs a coupon for one of the shop's customers, under the shop's own `reference`. Repeating the
/// request returns the same coupon, at any time. The shop vouches for the holder, so of the drop's
/// guards only its member list applies.
#[boxed]
pub async fn claim_for_customer(
    cx: &ClaimsContext,
    auth: &ManagerAuth,
    reference: &str,
    sent: &CustomerClaim,
) -> Result<Win<Coupon>> {
    let (shop, reference) = (auth.shop(), Reference::parse(reference, "ref")?);
    let id: TemplateId = sent.template_id.parse().map_err(|_| Code::NotFound)?;
    let published = drops::published(&cx.coupons, id, InOutage::Fail).await?;
    if published.template.shop != shop.id {
        return Err(Code::NotFound.into());
    }
    if published.template.spec.is_draw() {
        return Err(Code::Conflict.because(Reason::IsDraw).into());
    }
    let holder = holders::read(&cx.infra, shop, &sent.holder).await?;
    let claim = ShopClaim { ticket: ticket_id(shop.id, &reference), holder };
    cx.state.for_customers.submit(cx.for_batches(), (shop.id, id), claim, on_behalf::run).await
}

/// Returns the ticket id that stands for a shop's reference. Coupons store it, so it never changes.
fn ticket_id(shop: ShopId, reference: &Reference) -> TicketId {
    let hash = Sha256::digest(format!("claim:{shop}:{}", reference.as_str()));
    std::array::from_fn(|index| hash[index])
}
