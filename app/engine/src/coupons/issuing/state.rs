//! What decides whether a template's coupons may be issued, as MySQL showed it at one moment.

use std::collections::HashMap;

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

use super::holdings::{ExtraLookup, Holdings, HoldingsQuery};
use crate::{columns::DomainColumns, coupons::templates, identity::addresses, stock};

/// A template with its stock, and what some holders have of it. It can only tell what would be
/// allowed. To issue, use [`super::Issuing`], which also holds the lock.
pub struct IssueState {
    pub template: Template,
    /// MySQL's time when this state was read.
    pub now: Timestamp,
    pub holdings: Holdings,
    /// The account that has verified each holder's email address, by address.
    accounts: HashMap<String, Holder>,
    /// The shop's time zone, which decides a coupon's days.
    pub(super) zone: TimeZone,
    pub(super) former_zones: FormerZones,
    /// True if the shop has any webhook, whatever its topics.
    pub has_webhooks: bool,
    pub is_shop_suspended: bool,
    /// True if any of the template's coupons has ever gone to an email address.
    pub(super) is_addressed: bool,
}

impl IssueState {
    /// Reads the template and what `holders` have of it, without locking anything.
    pub async fn read(
        conn: &mut Conn,
        id: TemplateId,
        holders: &[Holder],
        extra: ExtraLookup<'_>,
    ) -> Result<Self> {
        let emails: Vec<&str> = holders.iter().filter_map(Holder::email).collect();
        let mut accounts = HashMap::new();
        if !emails.is_empty() {
            let owners = addresses::owners(conn, &emails).await?.into_iter();
            accounts.extend(owners.map(|(email, account)| (email, Holder::Account(account))));
        }
        let everyone: Vec<Holder> = holders.iter().chain(accounts.values()).cloned().collect();
        let query = HoldingsQuery { template: id, holders: &everyone, extra };
        let mut select = Self::select(&[id]);
        if !holders.is_empty() {
            select = select.followed_by(Holdings::select(&[query]));
        }
        let rows = select.fetch(conn).await?;
        let template_row =
            rows.iter().find(|row| row.text("kind").is_ok_and(|kind| kind == "template"));
        let mut state = Self::from_row(template_row.ok_or(Code::NotFound)?)?;
        if !holders.is_empty()
            && let Some(holdings) = Holdings::from_rows(&rows, &[query])?.remove(&id)
        {
            state.holdings = holdings;
        }
        Ok(Self { accounts, ..state })
    }

    /// Selects the rows that [`Self::from_row`] reads.
    pub(super) fn select(ids: &[TemplateId]) -> Sql {
        Sql::new(
            "SELECT 'template' AS kind, t.*, total, issued, is_addressed, time_zone, former_zones, \
             UTC_TIMESTAMP(3) AS now, \
             EXISTS(SELECT 1 FROM webhooks WHERE shop_id = t.shop_id) AS has_webhooks, is_suspended \
             FROM templates t FORCE INDEX (PRIMARY) STRAIGHT_JOIN stock FORCE INDEX (PRIMARY) ON stock.id = t.id \
             STRAIGHT_JOIN shops FORCE INDEX (PRIMARY) ON shops.id = t.shop_id WHERE t.id",
).among(ids.iter().map(|id| id.0))
    }

    /// Reads a template and its stock, with no holder looked up.
    pub(super) fn from_row(row: &MySqlRow) -> Result<Self> {
        let (template, stock) = (templates::from_row(row)?, stock::from_row(row)?);
        Ok(Self {
            now: row.time("now")?,
            holdings: Holdings::new(stock, template.spec.per_person, &[]),
            template,
            accounts: HashMap::new(),
            zone: row.time_zone("time_zone")?,
            former_zones: row.former_zones("former_zones")?,
            has_webhooks: row.number::<u32>("has_webhooks")? > 0,
            is_shop_suspended: row.number::<u32>("is_suspended")? > 0,
            is_addressed: row.number::<u32>("is_addressed")? > 0,
        })
    }

    /// Returns the holder whose per-person limit applies. That is the account that has verified the
    /// address, if `holder` is such an address, and otherwise `holder` itself.
    pub fn person<'a>(&'a self, holder: &'a Holder) -> &'a Holder {
        holder.email().and_then(|email| self.accounts.get(email)).unwrap_or(holder)
    }
}
