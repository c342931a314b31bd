//! Lists customers by when they were last seen, at a cost that does not grow with the shop's past.
//!
//! It walks back through the shop's coupons, redemptions and orders, a window at a time. Someone is
//! listed in the window that holds their latest dealing, and so only once.

use std::cmp::Reverse;

use dibs_domain::{
    holder::Holder,
    id::{AccountId, RedemptionId, ShopId},
};
use dibs_infra::{
    Page, Paged, Result, boxed,
    db::{Columns, Conn},
    sql::Sql,
};

use super::summary::{self, Customer};
use crate::{
    checkout, columns::DomainColumns, coupons, reports::ReportsContext, shops::ManagerAuth,
};

/// The most rows that a window takes from each table, and from each template.
const WINDOW_ROWS: u32 = 100;
/// The most windows that are read for one page.
const MAX_WINDOWS: usize = 10;

/// Lists the shop's customers, the last seen first. A page may be short, and still have another
/// after it.
#[boxed]
pub async fn recent(
    cx: &ReportsContext,
    auth: &ManagerAuth,
    page: Page,
) -> Result<Paged<Customer>> {
    let _place = cx.infra.shares.for_report(auth.shop().id.0).await?;
    let (shop, mut conn) = (auth.shop().id, cx.infra.db.conn().await?);
    let (mut below, mut customers) = (page.below(), Vec::new());
    for _ in 0..MAX_WINDOWS {
        let mut window = Window { shop, below, floor: 0, seen: Vec::new() };
        window.read_coupons(&mut conn).await?;
        window.read_orders(&mut conn).await?;
        window.read_redemptions(&mut conn).await?;
        let holders = window.holders();
        let mut found = summary::of(&mut conn, shop, &holders).await?;
        found.retain(|customer| (window.floor..below).contains(&customer.latest));
        customers.extend(found);
        below = window.floor;
        if below == 0 || customers.len() > page.limit as usize {
            break;
        }
    }
    // A redemption may be several people's, and a page must not end between them.
    let last = customers.get(page.limit as usize - 1).map_or(0, |customer| customer.latest);
    let is_cut = customers.iter().any(|customer| customer.latest < last);
    customers.retain(|customer| customer.latest >= last);
    let next = if is_cut { Some(last) } else { (below > 0).then_some(below) };
    Ok(Paged { items: customers, next })
}

/// The shop's dealings whose ids are in `floor..below`.
struct Window {
    shop: ShopId,
    below: u64,
    /// It rises whenever a source may have more rows than were read.
    floor: u64,
    seen: Vec<(u64, Holder)>,
}

impl Window {
    /// Raises the floor to the last of these ids, which run newest first, if they fill a window.
    fn note_end(&mut self, ids: &[u64]) {
        self.floor = self.floor.max(ids.get(WINDOW_ROWS as usize - 1).copied().unwrap_or(0));
    }

    fn newest(&self, select: &'static str) -> Sql {
        let select = Sql::new(select).then(" WHERE shop_id = ").value(self.shop.0);
        let select = select.then(" AND id < ").value(self.below).then(" AND id >= ");
        select.value(self.floor).then(" ORDER BY id DESC LIMIT ").value(WINDOW_ROWS)
    }

    /// Coupons have no index by shop, so this reads the templates that have the newest ones.
    async fn read_coupons(&mut self, conn: &mut Conn) -> Result<()> {
        let heads = coupons::heads(conn, self.shop, self.below, WINDOW_ROWS).await?;
        self.note_end(&Vec::from_iter(heads.iter().map(|(_, head)| *head)));
        let mut select = Sql::new("DO 0");
        for (template, head) in heads {
            select = select
                .then("; SELECT id, template_id, holder, distribution_id FROM coupons")
                .then(" FORCE INDEX (by_template) WHERE template_id = ")
                .value(template)
                .then(" AND id BETWEEN ")
                .value(self.floor)
                .then(" AND ")
                .value(head)
                .then(" ORDER BY id DESC LIMIT ")
                .value(WINDOW_ROWS);
        }
        let (mut template, mut count) = (0, 0);
        for row in select.fetch(conn).await? {
            let (id, holder) = (row.number::<u64>("id")?, row.maybe_holder("holder")?);
            let own = row.number::<u64>("template_id")?;
            (template, count) = (own, if own == template { count + 1 } else { 1 });
            if count == WINDOW_ROWS {
                // Codes for flyers have no holder, and there may be millions. So the walk jumps
                // back to their distribution's id. It misses any other coupon that the template
                // issued while they were being made.
                let flyers = row.maybe_id("distribution_id", |id| id)?.filter(|_| holder.is_none());
                self.floor = self.floor.max(flyers.map_or(id, |asked_for| asked_for.min(id)));
            }
            self.seen.extend(holder.map(|holder| (id, holder)));
        }
        Ok(())
    }

    async fn read_orders(&mut self, conn: &mut Conn) -> Result<()> {
        let select = self.newest("SELECT id, account_id FROM orders FORCE INDEX (by_shop)");
        let mut ids = Vec::new();
        for row in select.fetch(conn).await? {
            let id = row.number("id")?;
            ids.push(id);
            self.seen.push((id, Holder::Account(AccountId(row.number("account_id")?))));
        }
        self.note_end(&ids);
        Ok(())
    }

    /// A redemption is a dealing of each of its coupons' holders.
    async fn read_redemptions(&mut self, conn: &mut Conn) -> Result<()> {
        let select = self.newest("SELECT id FROM redemptions FORCE INDEX (by_shop)");
        let rows = select.fetch(conn).await?;
        let ids = rows.iter().map(|row| row.number("id")).collect::<Result<Vec<u64>>>()?;
        self.note_end(&ids);
        let (ids, mut used) = (Vec::from_iter(ids.into_iter().map(RedemptionId)), Vec::new());
        for redemption in checkout::redemptions_by_ids(conn, self.shop, &ids).await? {
            used.extend(redemption.uses.iter().map(|it| it.coupon));
        }
        for coupon in coupons::by_ids(conn, &used).await? {
            self.seen.extend(coupon.redemption.map(|id| id.0).zip(coupon.holder));
        }
        Ok(())
    }

    /// Narrows the window to its newest dealings, and returns whose they are.
    fn holders(&mut self) -> Vec<Holder> {
        let mut seen = std::mem::take(&mut self.seen);
        seen.retain(|(id, _)| *id < self.below);
        seen.sort_by_key(|(id, _)| Reverse(*id));
        self.note_end(&Vec::from_iter(seen.iter().map(|(id, _)| *id)));
        seen.into_iter().filter(|(id, _)| *id >= self.floor).map(|(_, holder)| holder).collect()
    }
}
