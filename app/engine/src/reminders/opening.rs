//! Finds when a drop or a sale opens, for a reminder or a calendar event.

use std::sync::Arc;

use dibs_domain::{draw::Allocation, id::Campaign, shop::Shop, template::Phase};
use dibs_infra::{Result, boxed, db::Conn};
use jiff::Timestamp;

use super::context::RemindersContext;
use crate::{
    coupons::{
        drops,
        templates::{self, DropView},
    },
    goods::sales::{self, SaleView},
};

/// Holds what a reminder or a calendar event says of a drop or a sale.
pub struct Opening {
    pub of: Campaign,
    pub name: String,
    pub shop: Arc<Shop>,
    pub allocation: Allocation,
    pub phase: Phase,
    pub opens_at: Timestamp,
    pub closes_at: Option<Timestamp>,
}

impl Opening {
    /// True if reminders should wait, because the drop is paused, or has been withdrawn by a series
    /// that may yet bring it back.
    pub(super) fn is_on_hold(&self, now: Timestamp) -> bool {
        match (self.phase, self.of) {
            (Phase::Closed, Campaign::Drop(_)) => self.opens_at > now,
            (phase, _) => phase == Phase::Paused,
        }
    }

    /// True if the opening is still to come, and no longer at the time that a reminder named.
    pub(super) fn has_moved_from(&self, named: Timestamp, now: Timestamp) -> bool {
        self.opens_at != named && self.opens_at > now
    }

    /// Reads a drop's phase and opening again from MySQL, since the caches may be behind the change
    /// that woke a job. A published sale's opening never moves.
    pub(super) async fn refresh(&mut self, conn: &mut Conn) -> Result<()> {
        if let Campaign::Drop(id) = self.of {
            let (template, now) = templates::current(conn, id).await?;
            (self.phase, self.opens_at) = (template.phase(now), template.opens_at().unwrap_or(now));
        }
        Ok(())
    }
}

/// Looks up the opening of a drop or a sale, as the public sees it.
#[boxed]
pub async fn find_opening(cx: &RemindersContext, of: Campaign) -> Result<Opening> {
    let now = cx.infra.now();
    Ok(match of {
        Campaign::Drop(id) => {
            let DropView { template, shop, .. } = drops::get(&cx.coupons, id).await?;
            let (phase, opens_at) = (template.phase(now), template.opens_at().unwrap_or(now));
            let (closes_at, allocation) = (template.spec.ends_at(), template.spec.allocation);
            Opening { of, name: template.spec.name, shop, allocation, phase, opens_at, closes_at }
        }
        Campaign::Sale(id) => {
            let SaleView { sale, shop, .. } = sales::public(&cx.goods, id).await?;
            let (phase, opens_at, closes_at) =
                (sale.phase(now), sale.opens_at, Some(sale.closes_at));
            Opening {
                of,
                name: sale.name,
                shop,
                allocation: sale.allocation,
                phase,
                opens_at,
                closes_at,
            }
        }
    })
}
