//! What decides whether a template's coupons may be issued, as MySQL showed it at one moment.

use dibs_domain::{
    former_zones::FormerZones, holder::Holder, id::TemplateId, refusal::Code, template::Template,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::{Timestamp, tz::TimeZone};
use sqlx::mysql::MySqlRow;

use super::{holdings::Holdings, query::HoldingsQuery};
use crate::{
    columns::DomainColumns,
    coupons::{store::codes::CodeKey, templates},
    notify::webhooks::{self, Topic},
    stock,
};

/// A template with its stock, and what some holders have of it. It can only tell what would be
/// allowed. To issue, use [`super::Issuing`], which also holds the lock.
pub struct IssueState {
    pub template: Template,
    /// MySQL's time when this state was read.
    pub now: Timestamp,
    pub holdings: Holdings,
    /// The shop's time zone, which decides a coupon's days.
    pub(super) zone: TimeZone,
    pub(super) former_zones: FormerZones,
    /// The key that makes the coupons' codes. An automatic offer has none, since no use of it is shown.
    pub(super) code_key: Option<CodeKey>,
    /// True if one of the shop's webhooks wants to hear of issued coupons.
    pub(super) is_announced: bool,
    pub is_shop_suspended: bool,
}

impl IssueState {
    /// Reads a template and what the query's holders have of it, starting with `select`, which is
    /// [`Self::select`] and perhaps more. It also returns the rows of that round trip.
    pub(super) async fn read_after(
        conn: &mut Conn,
        mut select: Sql,
        query: HoldingsQuery<'_>,
    ) -> Result<(Self, Vec<MySqlRow>)> {
        let holders = query.holders;
        if !holders.is_empty()
            && let Some(holdings) = Holdings::first_select(query)
        {
            select = select.followed_by(holdings);
        }
        let rows = select.fetch(conn).await?;
        let mut state = Self::find_in(&rows)?;
        if !holders.is_empty() {
            let shop = state.template.shop;
            state.holdings = Holdings::finish_reading(conn, shop, query, &rows).await?;
        }
        Ok((state, rows))
    }

    /// Reads the one template among these rows, with no holder looked up.
    pub(super) fn find_in(rows: &[MySqlRow]) -> Result<Self> {
        let row = rows.iter().find(|row| row.text("kind").is_ok_and(|kind| kind == "template"));
        Self::from_row(row.ok_or(Code::NotFound)?)
    }

    /// Selects the rows that [`Self::from_row`] reads.
    pub(super) fn select(ids: &[TemplateId]) -> Sql {
        Sql::new(
            "SELECT 'template' AS kind, t.*, total, issued, is_addressed, time_zone, former_zones, \
             UTC_TIMESTAMP(3) AS now, is_suspended, ",
        )
        .then(CodeKey::NEWEST)
        .then(" AS newest_code_key, EXISTS(SELECT 1 FROM webhooks WHERE shop_id = t.shop_id AND ")
        .part(&webhooks::wants(Topic::CouponIssued))
        .then(
            ") AS is_announced \
             FROM templates t FORCE INDEX (PRIMARY) STRAIGHT_JOIN stock FORCE INDEX (PRIMARY) ON stock.id = t.id \
             STRAIGHT_JOIN shops FORCE INDEX (PRIMARY) ON shops.id = t.shop_id WHERE t.id",
).among(ids.iter().map(|id| id.0))
    }

    /// Reads a template and its stock, with no holder looked up.
    pub(super) fn from_row(row: &MySqlRow) -> Result<Self> {
        let (template, stock) = (templates::from_row(row)?, stock::from_row(row)?);
        Ok(Self {
            now: row.time("now")?,
            holdings: Holdings {
                is_addressed: row.number::<u32>("is_addressed")? > 0,
                ..Holdings::new(stock, template.spec.per_person, &[])
            },
            template,
            zone: row.time_zone("time_zone")?,
            former_zones: row.former_zones("former_zones")?,
            code_key: Some(CodeKey::parse(row.text("newest_code_key")?)?),
            is_announced: row.number::<u32>("is_announced")? > 0,
            is_shop_suspended: row.number::<u32>("is_suspended")? > 0,
        })
    }

    /// Returns the holder whose per-person limit applies: the account that `holder` belongs to, if
    /// there is one, and otherwise `holder` itself.
    pub fn person<'a>(&'a self, holder: &'a Holder) -> &'a Holder {
        self.holdings.people.person(holder)
    }
}
