//! Reads the domain's own types from the columns of a row.

use anyhow::{Context, anyhow};
use dibs_domain::{
    account::AccountKind,
    former_zones::FormerZones,
    guards::Guards,
    holder::Holder,
    id::{MemberListId, ShopId},
    locale::Locale,
    reference::Reference,
    shipping::{Address, Delivery, Tracking},
    shop,
};
use dibs_infra::{Result, db::Columns};
use jiff::tz::TimeZone;
use sqlx::{Row, mysql::MySqlRow};

/// Adds readers for references, languages, time zones, holders and kinds of account to [`Columns`].
pub trait DomainColumns: Columns {
    /// Reads the columns `kind` and `shop_id` of an account or a session.
    fn account_kind(&self) -> Result<AccountKind> {
        match (self.text("kind")?, self.maybe_id("shop_id", ShopId)?) {
            ("full", None) => Ok(AccountKind::Full),
            ("guest", None) => Ok(AccountKind::Guest),
            ("customer", Some(shop)) => Ok(AccountKind::Customer(shop)),
            (kind, _) => Err(anyhow!("the stored kind of account {kind} is damaged").into()),
        }
    }

    fn reference(&self, column: &str) -> Result<Reference> {
        Ok(Reference::parse(self.text(column)?, column)?)
    }

    fn language(&self, column: &str) -> Result<Locale> {
        Ok(Locale::from_tag(self.text(column)?).context("a stored language is unknown")?)
    }

    fn former_zones(&self, column: &str) -> Result<FormerZones> {
        self.maybe_text(column)?.map_or_else(|| Ok(FormerZones::default()), |_| self.json(column))
    }

    fn time_zone(&self, column: &str) -> Result<TimeZone> {
        let name = self.text(column)?;
        Ok(shop::time_zone(name).map_err(|_| anyhow!("the stored time zone {name} is unknown"))?)
    }

    fn holder(&self, column: &str) -> Result<Holder> {
        Ok(self.maybe_holder(column)?.context("a stored holder is missing")?)
    }

    fn maybe_holder(&self, column: &str) -> Result<Option<Holder>> {
        let holder = self.maybe_text(column)?.map(|stored| Holder::try_from(stored.to_owned()));
        Ok(holder.transpose().map_err(|damage| anyhow!("a stored holder: {damage}"))?)
    }
}

impl DomainColumns for MySqlRow {}

/// The SQL for what people are shown as the name of a row of `accounts`. It is `Account::name`, or
/// `GUEST_NAME` for a guest. The result is binary, so read it with [`Columns::text`].
pub const ACCOUNT_NAME: &str = "CAST(CASE \
    WHEN accounts.username = CONCAT('(guest ', accounts.id, ')') THEN '(guest)' \
    WHEN accounts.username LIKE CONCAT('user-', accounts.id, '-%') THEN COALESCE( \
    (SELECT own.email FROM verified_emails own WHERE own.account_id = accounts.id AND own.email = accounts.email), \
    accounts.phone, accounts.username) \
    ELSE COALESCE(accounts.customer, accounts.username) END AS BINARY)";

/// Reads the guards from a row of `templates` or `flash_sales`.
pub fn guards(row: &MySqlRow) -> Result<Guards> {
    Ok(Guards {
        who: row.word("who")?,
        member_list: row.maybe_id("member_list_id", MemberListId)?,
        verified_only: row.try_get("verified_only")?,
        proof_of_work: row.try_get("proof_of_work")?,
    })
}

/// Reads the delivery from a row of `flash_sales`.
pub fn delivery(row: &MySqlRow) -> Result<Delivery> {
    let Some(fee) = row.try_get::<Option<i64>, _>("shipping_fee")? else {
        return Ok(Delivery::Pickup);
    };
    let countries = row.text("ships_to")?.split(',').map(str::to_owned).collect();
    Ok(Delivery::Shipping { fee, countries })
}

/// Reads the columns of `order_addresses`, which are all NULL in a join that found no address.
pub fn address(row: &MySqlRow) -> Result<Option<Address>> {
    let Some(name) = row.maybe_text("name")? else { return Ok(None) };
    Ok(Some(Address {
        name: name.to_owned(),
        lines: row.text("street")?.lines().map(str::to_owned).collect(),
        city: row.text("city")?.to_owned(),
        region: row.maybe_text("region")?.map(str::to_owned),
        postal_code: row.maybe_text("postal_code")?.map(str::to_owned),
        country: row.text("country")?.to_owned(),
        phone: row.maybe_text("phone")?.map(str::to_owned),
    }))
}

/// Reads the carrier and the number from a row of `shipments`.
pub fn tracking(row: &MySqlRow) -> Result<Tracking> {
    Ok(Tracking {
        carrier: row.maybe_text("carrier")?.map(str::to_owned),
        number: row.maybe_text("tracking")?.map(str::to_owned),
    })
}

/// In the dashboard's sums, this `branch_id` stands for what happened at no branch.
pub const NO_BRANCH: u64 = 0;
/// This `branch_id` stands for the whole shop. No real id is so small.
pub const ALL_BRANCHES: u64 = 1;
/// This `template_id` stands for all of a shop's templates.
pub const ALL_TEMPLATES: u64 = 0;
