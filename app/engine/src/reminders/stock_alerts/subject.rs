//! Finds what a stock alert is about, and whether a unit of it can be had now.

use std::sync::Arc;

use dibs_domain::{
    id::{AccountId, Campaign, ClaimableId, StockId},
    refusal::Code,
    shop::Shop,
    template::Phase,
};
use dibs_infra::Result;

use crate::{
    coupons::{
        drops,
        templates::{self, DropView},
        wallet,
    },
    goods::{
        orders,
        sales::{self, SaleView},
    },
    reminders::context::RemindersContext,
    stock,
};

/// The drop or the offer that a stock alert is about.
pub struct Subject {
    pub id: ClaimableId,
    /// An offer's name has its size.
    pub name: String,
    pub shop: Arc<Shop>,
    pub(super) campaign: Campaign,
    pub(super) is_draw: bool,
    pub(super) phase: Phase,
    /// The units that MySQL has free.
    pub(super) remaining: u32,
}

impl Subject {
    /// Looks up a drop or an offer. One that the public cannot see is refused.
    pub(super) async fn find(cx: &RemindersContext, id: ClaimableId) -> Result<Self> {
        let (name, shop, campaign, is_draw, phase) = match id {
            ClaimableId::Drop(id) => {
                let DropView { template, shop, .. } = drops::get(&cx.coupons, id).await?;
                let mut conn = cx.infra.db.conn().await?;
                let (current, now) = templates::current(&mut conn, id).await?;
                let is_draw = template.spec.is_draw();
                (template.spec.name, shop, Campaign::Drop(id), is_draw, current.phase(now))
            }
            ClaimableId::Offer(id) => {
                let SaleView { sale, shop, .. } = sales::of_offer(&cx.goods, id).await?;
                let name = sale.offer(id).ok_or(Code::NotFound)?.product.title();
                (name, shop, Campaign::Sale(sale.id), sale.is_draw(), sale.phase(cx.infra.now()))
            }
        };
        let row = StockId::from(id);
        let stocks = stock::many(&mut *cx.infra.db.conn().await?, vec![row]).await?;
        let remaining = stocks.get(&row).map_or(0, |stock| stock.remaining());
        Ok(Self { id, name, shop, campaign, is_draw, phase, remaining })
    }

    pub(super) fn is_available(&self) -> bool {
        self.phase == Phase::Open && self.remaining > 0
    }

    /// True if the account already has as many as one person may.
    pub(super) async fn is_at_limit(
        &self,
        cx: &RemindersContext,
        account: AccountId,
    ) -> Result<bool> {
        Ok(match self.id {
            ClaimableId::Drop(id) => {
                let most = drops::get(&cx.coupons, id).await?.template.spec.per_person;
                wallet::holding(&cx.coupons, account, id, 0).await?.count >= most
            }
            ClaimableId::Offer(id) => {
                let sale = sales::of_offer(&cx.goods, id).await?.sale;
                let offer = sale.offer(id).ok_or(Code::NotFound)?;
                orders::allowance(&cx.goods, account, &sale, offer).await? == 0
            }
        })
    }
}
