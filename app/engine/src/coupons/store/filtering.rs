//! Lists a shop's coupons by status and by time of change, neither of which has an index. It finds
//! the ids of those that may match, newest first, and then tests their rows.

use dibs_domain::{
    coupon::{Coupon, Status},
    id::{ShopId, TemplateId},
    list_filter::StatusFilter,
};
use dibs_infra::{Page, Paged, Result, changes, db::Conn, sql::Sql};
use jiff::Timestamp;

use super::{
    lots, rows,
    search::{self, IdRange},
};

/// A page tests this many coupons at a time, for at most [`MAX_ROUNDS`]. So it may be short or empty,
/// and the next one goes on from there.
const IDS_PER_ROUND: u32 = 1_000;
const MAX_ROUNDS: usize = 10;

/// Selects some of a shop's coupons.
pub(in crate::coupons) struct Selection {
    pub shop: ShopId,
    /// It must be the shop's own, and not one whose coupons only record uses.
    pub template: Option<TemplateId>,
    pub filter: StatusFilter<Status>,
    pub now: Timestamp,
}

impl Selection {
    /// True if the filter narrows anything.
    pub fn is_filtered(&self) -> bool {
        self.filter.status.is_some() || self.filter.updated_since.is_some()
    }

    /// Returns the condition on a coupon `c`. It follows [`Coupon::status`] and
    /// [`Coupon::last_change`].
    pub fn condition(&self) -> Sql {
        let mut sql = Sql::new("TRUE");
        if let Some(template) = self.template {
            sql = sql.then(" AND c.template_id = ").value(template.0);
        }
        if let Some(status) = self.filter.status {
            sql = sql.then(" AND IF(c.state = 'unused' OR c.held_until <= ").value(self.now);
            sql = sql.then(", IF(c.expires_at <= ").value(self.now);
            sql = sql.then(", 'expired', 'unused'), c.state) = ").value(<&str>::from(status));
        }
        if let Some(since) = self.filter.updated_since {
            sql = sql.then(" AND (COALESCE(c.updated_at, c.issued_at) >= ").value(since);
            sql = sql.then(" OR c.state = 'unused' AND c.expires_at BETWEEN ").value(since);
            sql = sql.then(" AND ").value(self.now).then(")");
        }
        sql
    }

    pub async fn page(&self, conn: &mut Conn, page: Page) -> Result<Paged<Coupon>> {
        let (mut found, mut below) = (Vec::new(), page.below());
        let expired = self.expired(conn, below).await?;
        for _ in 0..MAX_ROUNDS {
            let ids = self.candidates(conn, &expired, below).await?;
            let select = Sql::new("SELECT * FROM coupons c FORCE INDEX (PRIMARY) WHERE id");
            let select = select.among(&ids).then(" AND ").part(&self.condition());
            let select = select.then(" ORDER BY id DESC LIMIT ").value(page.rows());
            for row in select.fetch(conn).await? {
                found.push(rows::from_row(&row)?);
            }
            match ids.get(IDS_PER_ROUND as usize - 1) {
                Some(last) if found.len() < page.rows() as usize => below = *last,
                _ => return Ok(page.cut(found, |coupon| coupon.id.0)),
            }
        }
        Ok(Paged { items: found, next: Some(below) })
    }

    /// Returns the lowest id from which every coupon is a candidate.
    fn first_recent_id(&self) -> u64 {
        self.filter.updated_since.map_or(0, changes::first_recent_id)
    }

    /// Returns the ranges of the older coupons that have expired in the filter's time.
    async fn expired(&self, conn: &mut Conn, below: u64) -> Result<Vec<IdRange>> {
        let Some(since) = self.filter.updated_since else { return Ok(Vec::new()) };
        let below = below.min(self.first_recent_id());
        let mut ranges = lots::expired_between(conn, self.shop, (since, self.now), below).await?;
        ranges.retain(|range| self.template.is_none_or(|id| id.0 == range.template));
        Ok(ranges)
    }

    /// Returns the next round's ids, from the recent coupons, the expired and those with a recorded
    /// change.
    async fn candidates(
        &self,
        conn: &mut Conn,
        expired: &[IdRange],
        below: u64,
    ) -> Result<Vec<u64>> {
        let lowest = self.first_recent_id();
        let mut ranges = match self.template {
            Some(template) => vec![IdRange { template: template.0, lowest, below }],
            None => search::newest_ranges(conn, self.shop, lowest..below, IDS_PER_ROUND).await?,
        };
        ranges.extend(expired.iter().map(|it| IdRange { below: it.below.min(below), ..*it }));
        let mut ids = search::highest_ids(conn, &ranges, IDS_PER_ROUND).await?;
        if let Some(since) = self.filter.updated_since {
            ids.extend(
                rows::changes(self.shop).older_ids(conn, since, below, IDS_PER_ROUND).await?,
            );
        }
        ids.sort_unstable_by_key(|id| std::cmp::Reverse(*id));
        ids.dedup();
        ids.truncate(IDS_PER_ROUND as usize);
        Ok(ids)
    }
}
