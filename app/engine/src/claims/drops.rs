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
    context::{ClaimsContext, MAX_CLAIMS_TO_SHARE},
    group_commit,
    locked_drop::{self, ClaimLookup},
    optimistic,
};
use crate::{
    coupons::{
        self, drops,
        issuing::{Holdings, Issuing, Wanted},
        templates::PublishedTemplate,
        wallet,
    },
    stock::Availability,
};

/// A published drop, from the cache.
#[derive(Clone)]
pub struct ClaimableDrop {
    published: Arc<PublishedTemplate>,
}

impl ClaimableDrop {
    pub fn id(&self) -> TemplateId {
        self.published.template.id
    }

    /// Says what to read with the drop's lock, for a batch of claims.
    fn wanted(&self, claims: &[Claim]) -> Wanted {
        let has_own_codes = self.published.template.spec.own_codes.is_some();
        Wanted { template: self.id(), count: claims.len(), has_own_codes }
    }
}

impl Claimable for ClaimableDrop {
    type Locked = Issuing;
    const SHARES_COMMITS: bool = true;

    async fn find(cx: &ClaimsContext, id: StockId) -> Result<Self> {
        let published = drops::published(&cx.coupons, TemplateId(id.0), InOutage::Fail).await?;
        Ok(Self { published })
    }

    fn phase(&self, now: Timestamp) -> Phase {
        self.published.template.phase(now)
    }

    fn shop(&self) -> ShopId {
        self.published.template.shop
    }

    fn campaign(&self) -> Campaign {
        Campaign::Drop(self.published.template.id)
    }

    fn per_person(&self) -> u32 {
        self.published.template.spec.per_person
    }

    fn allocation(&self) -> Allocation {
        self.published.template.spec.allocation
    }

    fn guards(&self) -> Guards {
        self.published.template.spec.guards
    }

    fn opens_at(&self) -> Option<Timestamp> {
        self.published.template.spec.opens_at
    }

    fn ticket_secret(&self) -> [u8; 16] {
        self.published.drop_code
    }

    async fn read_availability(&self, conn: &mut Conn, claims: &[Claim]) -> Result<Availability> {
        let lookup = ClaimLookup::of(self.id(), claims);
        let holdings = Holdings::read(conn, self.shop(), lookup.query()).await?;
        Ok(locked_drop::availability_of(&holdings, &self.published.template))
    }

    async fn find_sold_out(&self, cx: &ClaimsContext, claims: &[Claim]) -> Result<Vec<Claim>> {
        cx.state.sold_out.losers(&cx.infra, self.id(), claims).await
    }

    /// Sends a small batch to the group commit. A larger one gets an optimistic transaction of its
    /// own, unless its holders will have to be looked up.
    async fn try_fast_path(
        &self,
        cx: &ClaimsContext,
        claims: &[Claim],
    ) -> Result<Option<Decisions<Coupon>>> {
        match claims.len() {
            ..=MAX_CLAIMS_TO_SHARE => group_commit::submit(cx, self.wanted(claims), claims).await,
            _ if cx.state.forecasts.expects_only_newcomers(self.id().into()) => {
                optimistic::in_own_transaction(cx, self.wanted(claims), claims).await
            }
            _ => Ok(None),
        }
    }

    async fn lock(&self, tx: &mut Tx, claims: &[Claim]) -> Result<(Issuing, Availability)> {
        let lookup = ClaimLookup::of(self.id(), claims);
        let issuing = Issuing::lock_wanted(tx, self.wanted(claims), lookup.query()).await?;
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
