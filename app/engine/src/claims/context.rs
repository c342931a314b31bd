//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_domain::{
    coupon::Coupon,
    id::{AccountId, MemberListId, ShopId, StockId, TemplateId},
    order::Order,
};
use dibs_infra::{
    Infra,
    batcher::{Batcher, Turn},
    seal::Seal,
};

use super::{
    claim::{Claim, Decisions, ShopClaim, Win},
    forecast::Forecasts,
    qualifications::Qualifications,
    sold_out::SoldOutDrops,
};
use crate::{
    coupons::{CouponsContext, issuing::Wanted},
    goods::GoodsContext,
    identity::IdentityContext,
    shops::ShopsContext,
    stock::{StockContext, late_updates::LateUpdates},
};

/// The largest batch that shares a transaction. A larger one is worth a commit of its own.
pub const MAX_CLAIMS_TO_SHARE: usize = 16;

/// A queue of claims for each claimable whose prizes are of type `P`.
pub type Queues<P> = Batcher<StockId, Claim, Win<P>>;

#[derive(Clone)]
pub struct ClaimsContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) stock: Arc<StockContext>,
    pub(super) coupons: Arc<CouponsContext>,
    pub(super) goods: Arc<GoodsContext>,
    pub(super) state: Arc<ClaimState>,
    /// The context that batches run with. It is `None` in that context itself.
    for_batches: Option<Arc<Self>>,
}

impl ClaimsContext {
    #[expect(clippy::too_many_arguments, reason = "one for each thing that claims use")]
    pub(crate) fn new(
        infra: &Arc<Infra>,
        identity: &Arc<IdentityContext>,
        shops: &Arc<ShopsContext>,
        stock: &Arc<StockContext>,
        coupons: &Arc<CouponsContext>,
        goods: &Arc<GoodsContext>,
        state: &Arc<ClaimState>,
        for_batches: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            identity: identity.clone(),
            shops: shops.clone(),
            stock: stock.clone(),
            coupons: coupons.clone(),
            goods: goods.clone(),
            state: state.clone(),
            for_batches: for_batches.cloned(),
        })
    }

    /// Counts the claims that are waiting for a batch on this node.
    pub fn waiting(&self) -> usize {
        self.state.drops.waiting()
            + self.state.for_customers.waiting()
            + self.state.offers.waiting()
    }

    /// Counts the small batches that are waiting to share a transaction.
    pub fn waiting_for_group_commit(&self) -> usize {
        self.state.group_commit.waiting()
    }

    /// Returns the same context on the connections that batches run on.
    pub(super) fn for_batches(&self) -> &Self {
        self.for_batches.as_deref().unwrap_or(self)
    }
}

/// This node's queues of claims, and the keys that seal tickets and challenges.
pub struct ClaimState {
    pub(super) tickets: Seal,
    pub(super) challenges: Seal,
    pub(super) forecasts: Forecasts,
    pub(super) sold_out: SoldOutDrops,
    pub(super) gate_updates: LateUpdates,
    /// A queue for each drop.
    pub(super) drops: Queues<Coupon>,
    /// A queue for each drop, of the claims that its shop makes for customers.
    pub(super) for_customers: Batcher<(ShopId, TemplateId), ShopClaim, Win<Coupon>>,
    /// A queue for each offer.
    pub(super) offers: Queues<Order>,
    /// One queue in which the small batches of all drops wait to share a transaction.
    pub(super) group_commit: Batcher<(), (Wanted, Vec<Claim>), Option<Decisions<Coupon>>>,
    /// Held while a shared transaction runs.
    pub(super) group_turn: Turn,
    /// A queue for each member list, of the accounts that are asking for a ticket.
    pub(super) member_look_ups: Batcher<MemberListId, AccountId, Qualifications>,
}

impl ClaimState {
    /// Makes the keys and the empty queues. `batches` has the thread that the batches run on.
    pub(crate) fn new(batches: &Infra) -> Self {
        let Infra { secret, background, bulk_throttle, .. } = batches;
        let group_turn = Turn::default();
        Self {
            tickets: Seal::new(secret, "tickets"),
            challenges: Seal::new(secret, "challenges"),
            forecasts: Forecasts::new(),
            sold_out: SoldOutDrops::default(),
            gate_updates: LateUpdates::default(),
            drops: Batcher::new("claims", background)
                .with_priority_over(bulk_throttle)
                .with_small_batches_after(&group_turn, MAX_CLAIMS_TO_SHARE),
            group_turn,
            for_customers: Batcher::new("shop_claims", background)
                .with_priority_over(bulk_throttle),
            offers: Batcher::new("orders", background).with_priority_over(bulk_throttle),
            group_commit: Batcher::new("shared_claims", background),
            member_look_ups: Batcher::new("member_tickets", background),
        }
    }
}
