//! Finds the automatic offers that a shop's carts may get.

use std::sync::Arc;

use dibs_domain::{
    cart::Cart,
    id::{ShopId, TemplateId},
    pricing::Basket,
    refusal::{Code, Reason, Refusal},
    shop::Shop,
    template::Template,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use super::context::CheckoutContext;
use crate::coupons::templates;

/// A shop's automatic offers at one moment.
#[derive(Default)]
pub struct AutomaticOffers {
    live: Arc<Vec<Template>>,
    /// The places in `live` of those that can be used at that moment.
    running: Vec<usize>,
    /// True if the shop has a hold whose time is up, but which still counts as a use.
    pub has_due_holds: bool,
}

/// Lists the shop's automatic offers that are open, paused or yet to open, oldest first.
pub(super) async fn live(cx: &CheckoutContext, shop: ShopId) -> Result<Vec<Template>> {
    templates::automatic::read(&mut *cx.infra.db.conn().await?, shop).await
}

/// True if a cart may get automatic offers. A till's gets only the one that the cashier picked.
pub fn are_wanted_by(cart: &Cart) -> bool {
    !cart.lines.is_empty() && (!cart.is_at_till || cart.automatic.is_some())
}

impl AutomaticOffers {
    /// Returns the columns that [`Self::read`] needs, for a statement that also reads `now`.
    pub fn columns(shop: ShopId) -> Sql {
        Sql::new("(SELECT revision FROM automatic_revisions WHERE shop_id = ")
            .value(shop.0)
            .then(") AS revision, (SELECT id FROM redemptions FORCE INDEX (by_lapse)")
            .then(" WHERE held_until <= UTC_TIMESTAMP(3) AND shop_id = ")
            .value(shop.0)
            .then(" LIMIT 1) AS due")
    }

    /// Returns the offers as of the `row` with their [columns](Self::columns). Unless they have changed,
    /// that takes no statement. `conn` is in a snapshot, or has the shop's checkout lock.
    pub async fn read(
        cx: &CheckoutContext,
        conn: &mut Conn,
        shop: &Shop,
        row: &MySqlRow,
    ) -> Result<Self> {
        let (now, due) = (row.time("now")?, row.try_get_unchecked::<Option<u64>, _>("due")?);
        let Some(revision) = row.try_get_unchecked::<Option<u64>, _>("revision")? else {
            return Ok(Self::default());
        };
        let live = templates::automatic::at_revision(&cx.coupons, conn, shop.id, revision).await?;
        let running =
            (0..live.len()).filter(|at| allow_at(&live[*at], now, shop).is_ok()).collect();
        Ok(Self { live, running, has_due_holds: due.is_some() })
    }

    /// Leaves running only the offers that one of the `carts` fits or names, so that no other's stock
    /// and counts are read or locked.
    pub fn keep_those_for<'a>(&mut self, carts: impl Iterator<Item = &'a Cart>, shop: &Shop) {
        let mut others = std::mem::take(&mut self.running);
        for cart in carts.filter(|cart| are_wanted_by(cart)) {
            if others.is_empty() {
                break;
            }
            let basket = Basket::new(&cart.lines, cart.first_order, shop.currency);
            self.running.extend(others.extract_if(.., |at| {
                let offer = &self.live[*at];
                cart.automatic.map_or_else(|| basket.fits(&offer.spec.value), |id| id == offer.id)
            }));
        }
        self.running.sort_unstable();
    }

    pub fn running(&self) -> impl Iterator<Item = &Template> {
        self.running.iter().map(|at| &self.live[*at])
    }

    /// Returns the offer that a cashier picked, or why it cannot be used `now`.
    pub fn pick(&self, id: TemplateId, now: Timestamp, shop: &Shop) -> Result<&Template, Refusal> {
        let offer = self.live.iter().find(|offer| offer.id == id);
        let offer = offer.ok_or(Code::Closed.because(Reason::OfferNotRunning))?;
        allow_at(offer, now, shop).map(|()| offer)
    }
}

/// Checks that an automatic offer is running at `now`.
pub(super) fn allow_at(offer: &Template, now: Timestamp, shop: &Shop) -> Result<(), Refusal> {
    offer.allow_public_use(now, shop).map_err(|it| it.code.because(Reason::OfferNotRunning))?;
    offer.spec.value.rules.allow_time(now, shop)
}
