//! What the pages of a drop and of an offer have in common, and who is a stranger to them.

use std::sync::Arc;

use dibs_domain::{
    account::{AccountKind, Shopper},
    guards::Guards,
    id::{Campaign, ClaimableId, OfferId},
    shop::Shop,
    template::Phase,
    who::Who,
};
use dibs_engine::{
    Error, Result, claims,
    coupons::{drops, templates::DropView},
    goods::sales::{self, SaleView},
};
use dibs_web::{RequestContext, claimable_path, sizes_path};

/// A drop or an offer, as far as taking part in it goes.
pub struct Claimable {
    pub id: ClaimableId,
    pub campaign: Campaign,
    pub shop: Arc<Shop>,
    pub guards: Guards,
    pub is_draw: bool,
    /// True if its opening is still to come, so that a reminder can be set.
    pub is_upcoming: bool,
    /// True if its units go to the first comers and it has not closed, so that one may come back.
    pub takes_stock_alerts: bool,
    /// True if it takes stock alerts, and has no unit left.
    pub is_sold_out: bool,
    /// True if it only stands for its product's sizes, of which the visitor has chosen none.
    pub awaits_size: bool,
}

/// What asking for a ticket showed about a visitor.
#[derive(Default)]
pub struct Admission {
    pub ticket: Option<String>,
    /// What they must prove first.
    pub needs: Option<Who>,
}

impl Claimable {
    pub fn of_drop(cx: &RequestContext, DropView { template, shop, stock }: &DropView) -> Self {
        let now = cx.engine().now();
        let takes_stock_alerts = !template.spec.is_draw() && template.phase(now) != Phase::Closed;
        Self {
            id: ClaimableId::Drop(template.id),
            campaign: Campaign::Drop(template.id),
            shop: shop.clone(),
            guards: template.spec.guards,
            is_draw: template.spec.is_draw(),
            is_upcoming: template.phase(now) != Phase::Closed && template.spec.opens_at > Some(now),
            takes_stock_alerts,
            is_sold_out: takes_stock_alerts && stock.remaining() == 0,
            awaits_size: false,
        }
    }

    pub fn of_offer(cx: &RequestContext, view: &SaleView, id: OfferId) -> Self {
        let (SaleView { sale, shop, .. }, phase) = (view, view.sale.phase(cx.engine().now()));
        let takes_stock_alerts = !sale.is_draw() && phase != Phase::Closed;
        let is_gone = view.offers().any(|(offer, stock)| offer.id == id && stock.remaining() == 0);
        Self {
            id: ClaimableId::Offer(id),
            campaign: Campaign::Sale(sale.id),
            shop: shop.clone(),
            guards: sale.guards,
            is_draw: sale.is_draw(),
            is_upcoming: phase == Phase::Upcoming,
            takes_stock_alerts,
            is_sold_out: takes_stock_alerts && is_gone,
            awaits_size: false,
        }
    }

    /// Describes an offer's product in all its sizes, before one is chosen.
    pub fn of_sizes(cx: &RequestContext, view: &SaleView, id: OfferId) -> Self {
        let one = Self::of_offer(cx, view, id);
        Self { takes_stock_alerts: false, is_sold_out: false, awaits_size: true, ..one }
    }

    pub async fn load(cx: &RequestContext, id: ClaimableId) -> Result<Self> {
        let engine = cx.engine();
        Ok(match id {
            ClaimableId::Drop(id) => Self::of_drop(cx, &drops::get(&engine.coupons, id).await?),
            ClaimableId::Offer(id) => {
                let view = sales::of_offer(&engine.goods, id).await?;
                Self::of_offer(cx, &view, id)
            }
        })
    }

    pub fn path(&self) -> String {
        match self.id {
            ClaimableId::Offer(id) if self.awaits_size => sizes_path(id),
            id => claimable_path(id),
        }
    }

    /// Returns the visitor, unless they are a stranger: signed out, or another shop's customer.
    pub fn shopper(&self, cx: &RequestContext) -> Result<Option<Shopper>> {
        Ok(cx.maybe_shopper()?.filter(|shopper| shopper.may_reach(self.shop.id)))
    }

    /// Asks for a ticket, and makes no guest. A refusal that names no need is left for the press of
    /// the button to report.
    pub async fn admit(&self, cx: &RequestContext, shopper: Option<Shopper>) -> Admission {
        let Some(shopper) = shopper else {
            let needs = self.guards.needs(AccountKind::Guest, false, false);
            return Admission { ticket: None, needs };
        };
        match claims::ticket(&cx.engine().claims, shopper, self.id, &Default::default()).await {
            Err(Error::Refused(refusal)) => Admission { ticket: None, needs: refusal.needs },
            ticket => Admission { ticket: ticket.ok(), needs: None },
        }
    }
}
