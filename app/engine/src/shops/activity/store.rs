//! A shop's log of who changed what, written in the transaction that makes the change.

use dibs_domain::{
    holder::Actor,
    id::{ShopId, TemplateId},
};
use dibs_infra::{
    Error, Page, Paged, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::Row;

use super::event::Event;
use crate::{
    columns::ACCOUNT_NAME,
    shops::{ManagerAuth, StaffAuth},
};

/// Deletes lines after two years. A change to a limit per person stays, since the audit tells by it
/// why somebody holds more than the limit now allows.
pub const SWEEP: &str = "DELETE FROM activity WHERE happened_at < UTC_TIMESTAMP(3) - INTERVAL 2 YEAR \
    AND event NOT LIKE '%per_person%' ORDER BY happened_at LIMIT ?";

/// Describes one line of the activity log.
#[derive(Clone, Debug)]
pub struct Activity {
    pub id: u64,
    pub event: Event,
    pub happened_at: Timestamp,
    /// The username or API key's name that acted, or `None` when Dibs itself did.
    pub who: Option<String>,
    /// The id and current name of the template concerned, if there is one.
    pub template: Option<(TemplateId, String)>,
}

/// Adds a line to the shop's activity log, under the fresh id `id`. The insert is deferred until
/// the transaction's next statement or its commit.
pub fn record(
    tx: &mut Tx,
    id: u64,
    auth: &StaffAuth,
    template: Option<TemplateId>,
    event: Event,
) -> Result<()> {
    record_as(tx, id, (auth.shop().id, auth.actor()), template, event)
}

/// Does the same as [`record`] for any actor, such as Dibs itself.
pub fn record_as(
    tx: &mut Tx,
    id: u64,
    (shop, actor): (ShopId, Actor),
    template: Option<TemplateId>,
    event: Event,
) -> Result<()> {
    let event = serde_json::to_string(&event).map_err(Error::failed)?;
    let (account, key) = (actor.account().map(|id| id.0), actor.key().map(|id| id.0));
    Sql::new("INSERT INTO activity (id, shop_id, account_id, key_id, template_id, event, happened_at) VALUES (")
        .values([Some(id), Some(shop.0), account, key, template.map(|id| id.0)])
        .then(",")
        .value(event)
        .then(",UTC_TIMESTAMP(3))")
        .defer(tx);
    Ok(())
}

/// Reads a page of the shop's activity log, newest first.
pub async fn page(conn: &mut Conn, auth: &ManagerAuth, page: Page) -> Result<Paged<Activity>> {
    let select =
        Sql::new("SELECT activity.id, event, happened_at, COALESCE(").then(ACCOUNT_NAME).then(
            ", api_keys.name) AS who, \
         template_id, templates.name FROM activity \
         LEFT JOIN api_keys ON api_keys.id = key_id \
         LEFT JOIN accounts ON accounts.id = account_id \
         LEFT JOIN templates ON templates.id = template_id \
         WHERE activity.shop_id = ",
        );
    let select = select.value(auth.shop().id.0).then(" AND activity.id < ").value(page.below());
    let rows =
        select.then(" ORDER BY activity.id DESC LIMIT ").value(page.rows()).fetch(conn).await?;
    let activities = rows.iter().map(|row| {
        let template = row.maybe_id("template_id", TemplateId)?;
        Ok(Activity {
            id: row.try_get("id")?,
            event: row.json("event")?,
            happened_at: row.time("happened_at")?,
            who: row.maybe_text("who")?.map(str::to_owned),
            template: template.zip(row.try_get("name")?),
        })
    });
    Ok(page.cut(activities.collect::<Result<_>>()?, |activity| activity.id))
}
