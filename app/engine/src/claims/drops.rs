//! A drop as something to claim. Its prizes are coupons.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::{
    coupon::Coupon,
    draw::Allocation,
    guards::Guards,
    id::{AccountId, Campaign, CouponId, ShopId, StockId, TemplateId},
    template::Phase,
};
use dibs_infra::{
    Result,
    cache::InOutage,
    db::{Conn, Tx},
};
use jiff::Timestamp;

use super::{
    claim::{Claim, Decisions},
    claimable::Claimable,
    context::ClaimsContext,
    group_commit::{self, MAX_CLAIMS_TO_SHARE},
    locked_drop::{self, ClaimLookup},
    optimistic,
};
use crate::{
    coupons::{
        self, drops,
        issuing::{Holdings, HoldingsQuery, Issuing, Wanted},
        templates::PublishedTemplate,
        wallet,
    },
    stock::Availability,
};

/// A published drop, from the cache.
#[derive(Clone)]
pub struct ClaimableDrop(Arc<PublishedTemplate>);

impl ClaimableDrop {
    pub fn id(&self) -> TemplateId {
        self.0.template.id
    }

    /// Says what to read with the drop's lock, for a batch of claims.
    fn wanted(&self, claims: &[Claim]) -> Wanted {
        let has_own_codes = self.0.template.spec.own_codes.is_some();
        Wanted { template: self.id(), count: claims.len(), has_own_codes }
    }
}

impl Claimable for ClaimableDrop {
    type Locked = Issuing;

    async fn find(cx: &ClaimsContext, id: StockId) -> Result<Self> {
        drops::published(&cx.coupons, TemplateId(id.0), InOutage::Fail).await.map(Self)
    }

    fn phase(&self, now: Timestamp) -> Phase {
        self.0.template.phase(now)
    }

    fn shop(&self) -> ShopId {
        self.0.template.shop
    }

    fn campaign(&self) -> Campaign {
        Campaign::Drop(self.0.template.id)
    }

    fn per_person(&self) -> u32 {
        self.0.template.spec.per_person
    }

    fn allocation(&self) -> Allocation {
        self.0.template.spec.allocation
    }

    fn guards(&self) -> Guards {
        self.0.template.spec.guards
    }

    fn opens_at(&self) -> Option<Timestamp> {
        self.0.template.spec.opens_at
    }

    fn ticket_secret(&self) -> [u8; 16] {
        self.0.drop_code
    }

    async fn read_availability(&self, conn: &mut Conn, claims: &[Claim]) -> Result<Availability> {
        let lookup = ClaimLookup::of(self.id(), claims);
        let holdings = Holdings::read(conn, self.shop(), lookup.query()).await?;
        Ok(locked_drop::availability_of(&holdings, &self.0.template))
    }

    /// Sends a small batch to the group commit. A larger one gets an optimistic transaction of its
    /// own if the limit is one a person, and otherwise has no fast path.
    async fn try_fast_path(
        &self,
        cx: &ClaimsContext,
        claims: &[Claim],
    ) -> Result<Option<Decisions<Coupon>>> {
        match claims.len() {
            ..=MAX_CLAIMS_TO_SHARE => group_commit::submit(cx, self.wanted(claims), claims).await,
            _ if self.per_person() == 1 => {
                optimistic::in_own_transaction(cx, self.wanted(claims), claims).await
            }
            _ => Ok(None),
        }
    }

    async fn lock(&self, tx: &mut Tx, claims: &[Claim]) -> Result<(Issuing, Availability)> {
        let lookup = ClaimLookup::of(self.id(), claims);
        let HoldingsQuery { holders, extra, .. } = lookup.query();
        let issuing = Issuing::lock_wanted(tx, self.wanted(claims), holders, extra).await?;
        let availability = locked_drop::availability_of(&issuing.holdings, &issuing.template);
        Ok((issuing, availability))
    }

    async fn prizes(conn: &mut Conn, ids: Vec<u64>) -> Result<HashMap<u64, Coupon>> {
        let found = coupons::by_ids(conn, &Vec::from_iter(ids.into_iter().map(CouponId))).await?;
        Ok(found.into_iter().map(|coupon| (coupon.id.0, coupon)).collect())
    }

    async fn invalidate_winners(cx: &ClaimsContext, winners: &[AccountId]) {
        wallet::invalidate(&cx.coupons, winners).await;
    }
}
