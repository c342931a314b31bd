//! An offer as something to claim. Its prizes are orders.

use std::collections::HashMap;

use dibs_domain::{
    draw::Allocation,
    guards::Guards,
    id::{Campaign, OfferId, OrderId, ShopId, StockId},
    order::Order,
    refusal::{Code, Reason},
    template::Phase,
};
use dibs_infra::{
    Error, Result,
    cache::InOutage,
    db::{Conn, Tx},
};
use jiff::Timestamp;
use tokio::sync::OwnedMutexGuard;

use super::{
    claim::Claim,
    claimable::{Claimable, LockedClaimable},
    context::ClaimsContext,
};
use crate::{
    goods::{
        orders::{self, Placing},
        sales::{self, PublishedOffer},
    },
    stock::Availability,
};

/// Rewords a refusal for a flash sale, because the codes' default messages are about drops.
pub fn with_sale_wording(error: Error) -> Error {
    if matches!(&error, Error::Refused(refusal) if refusal.reason.is_some()) {
        return error;
    }
    let (code, reason) = match error.code() {
        Some(code @ Code::NotOpen) => (code, Reason::SaleNotOpen),
        Some(code @ Code::Closed) => (code, Reason::SaleClosed),
        Some(code @ Code::SoldOut) => (code, Reason::TooFewLeft),
        Some(code @ Code::LimitReached) => (code, Reason::OverOwnLimit),
        _ => return error,
    };
    code.because(reason).into()
}

impl Claimable for ClaimableOffer {
    type Locked = Placing;

    async fn find(cx: &ClaimsContext, id: StockId) -> Result<Self> {
        cx.infra.require_public_id(id.0).await?;
        sales::published_offer(&cx.goods, OfferId(id.0), InOutage::Fail).await.map(Self)
    }

    fn phase(&self, now: Timestamp) -> Phase {
        self.0.sale().phase(now)
    }

    fn shop(&self) -> ShopId {
        self.0.sale().shop
    }

    fn campaign(&self) -> Campaign {
        Campaign::Sale(self.0.sale().id)
    }

    fn per_person(&self) -> u32 {
        self.0.sale().allowance(self.0.offer(), 0, 0)
    }

    fn allocation(&self) -> Allocation {
        self.0.sale().allocation
    }

    fn guards(&self) -> Guards {
        self.0.sale().guards
    }

    fn opens_at(&self) -> Option<Timestamp> {
        Some(self.0.sale().opens_at)
    }

    fn ticket_secret(&self) -> [u8; 16] {
        self.0.ticket_secret()
    }

    async fn read_availability(&self, conn: &mut Conn, claims: &[Claim]) -> Result<Availability> {
        let (accounts, tickets): (Vec<_>, Vec<_>) =
            claims.iter().map(|claim| (claim.ticket.account, claim.ticket.id)).unzip();
        orders::availability(conn, (self.0.sale(), self.0.offer()), &accounts, &tickets).await
    }

    async fn lock_mutex(&self, cx: &ClaimsContext) -> Result<Option<OwnedMutexGuard<()>>> {
        sales::lock_mutex(&cx.goods, self.0.sale().id).await.map(Some)
    }

    async fn lock(&self, tx: &mut Tx, claims: &[Claim]) -> Result<(Placing, Availability)> {
        Ok((Placing::lock(tx, &self.0).await?, self.read_availability(tx, claims).await?))
    }

    async fn prizes(conn: &mut Conn, ids: Vec<u64>) -> Result<HashMap<u64, Order>> {
        let found = orders::by_ids(conn, &Vec::from_iter(ids.into_iter().map(OrderId))).await?;
        Ok(found.into_iter().map(|order| (order.id.0, order)).collect())
    }
}

/// A published offer with its sale, from the cache.
#[derive(Clone)]
pub struct ClaimableOffer(PublishedOffer);

impl LockedClaimable for Placing {
    type Prize = Order;

    fn now(&self) -> Timestamp {
        Placing::now(self)
    }

    fn phase(&self) -> Phase {
        if self.is_published() { self.sale().phase(self.now()) } else { Phase::Closed }
    }

    fn closes_at(&self) -> Option<Timestamp> {
        Some(self.sale().closes_at)
    }

    fn is_shop_suspended(&self) -> bool {
        Placing::is_shop_suspended(self)
    }

    fn can_award(&self) -> bool {
        self.is_published()
    }

    fn grant(&mut self, id: u64, Claim { ticket, quantity }: &Claim) -> Result<Order, Code> {
        Ok(self.place(OrderId(id), ticket.account, *quantity, ticket.id))
    }

    async fn write(self, tx: &mut Tx) -> Result<()> {
        Placing::write(self, tx).await
    }
}
