//! Reads the domain's own types from the columns of a row.

use anyhow::{Context, anyhow};
use dibs_domain::{
    former_zones::FormerZones, guards::Guards, holder::Holder, id::MemberListId, locale::Locale,
    reference::Reference, shop,
};
use dibs_infra::{Result, db::Columns};
use jiff::tz::TimeZone;
use sqlx::{Row, mysql::MySqlRow};

/// Adds readers for references, languages, time zones and holders to [`Columns`].
pub trait DomainColumns: Columns {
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

    fn maybe_holder(&self, column: &str) -> Result<Option<Holder>> {
        let holder = self.maybe_text(column)?.map(|stored| Holder::try_from(stored.to_owned()));
        Ok(holder.transpose().map_err(|damage| anyhow!("a stored holder: {damage}"))?)
    }
}

impl DomainColumns for MySqlRow {}

/// Reads the guards from a row of `templates` or `flash_sales`.
pub fn guards(row: &MySqlRow) -> Result<Guards> {
    Ok(Guards {
        who: row.word("who")?,
        member_list: row.maybe_id("member_list_id", MemberListId)?,
        verified_only: row.try_get("verified_only")?,
        proof_of_work: row.try_get("proof_of_work")?,
    })
}

/// In the dashboard's sums, this `branch_id` stands for what happened at no branch.
pub const NO_BRANCH: u64 = 0;
/// This `branch_id` stands for the whole shop. No real id is so small.
pub const ALL_BRANCHES: u64 = 1;
/// This `template_id` stands for all of a shop's templates.
pub const ALL_TEMPLATES: u64 = 0;
