//! A shop's log of who changed what, written in the transaction that makes the change.

use dibs_domain::{id::TemplateId, template::Step};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::Row;
use strum::{EnumIter, IntoStaticStr};

use super::shops::Access;
use crate::{
    Error, Page, Paged, Result,
    mechanisms::{db::Conn, sql::Columns},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(tag = "action", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    ShopOpened,
    Created,
    Duplicated,
    /// The fields go by their names in the JSON API.
    Edited { fields: Vec<String> },
    Published,
    Paused,
    Resumed,
    Ended,
    Restocked { quantity: u32 },
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub id: u64,
    pub event: Event,
    pub happened_at: Timestamp,
    /// `None` when Dibs itself acted.
    pub username: Option<String>,
    pub template: Option<(TemplateId, String)>,
}

impl From<Step> for Event {
    fn from(step: Step) -> Self {
        match step {
            Step::Publish => Self::Published,
            Step::Pause => Self::Paused,
            Step::Resume => Self::Resumed,
            Step::End => Self::Ended,
        }
    }
}

pub async fn record(
    tx: &mut Conn,
    id: u64,
    access: &Access,
    template: Option<TemplateId>,
    event: Event,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO activity (id, shop_id, account_id, template_id, event, happened_at) \
         VALUES (?, ?, ?, ?, ?, UTC_TIMESTAMP(3))",
    )
    .bind(id)
    .bind(access.shop().id.0)
    .bind(access.actor().account().map(|account| account.0))
    .bind(template.map(|template| template.0))
    .bind(serde_json::to_string(&event).map_err(Error::failed)?)
    .execute(tx)
    .await?;
    Ok(())
}

pub async fn list(conn: &mut Conn, access: &Access, page: Page) -> Result<Paged<Activity>> {
    let select = sqlx::query(
        "SELECT activity.id, event, happened_at, username, template_id, name FROM activity \
         LEFT JOIN accounts ON accounts.id = account_id \
         LEFT JOIN templates ON templates.id = template_id \
         WHERE activity.shop_id = ? AND activity.id < ? ORDER BY activity.id DESC LIMIT ?",
    );
    let select = select.bind(access.shop().id.0).bind(page.below()).bind(page.rows());
    let rows = select.fetch_all(conn).await?;
    let entries = rows.iter().map(|row| {
        let template = row.try_get::<Option<u64>, _>("template_id")?.map(TemplateId);
        Ok(Activity {
            id: row.try_get("id")?,
            event: serde_json::from_str(row.text("event")?).map_err(Error::failed)?,
            happened_at: row.time("happened_at")?,
            username: row.try_get("username")?,
            template: template.zip(row.try_get("name")?),
        })
    });
    Ok(page.cut(entries.collect::<Result<_>>()?, |entry| entry.id))
}
