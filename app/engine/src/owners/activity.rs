//! A shop's log of who changed what, written in the transaction that makes the change.

use dibs_domain::{id::TemplateId, template::Step};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::Row;
use strum::{EnumIter, IntoStaticStr};

use super::auth::{ManagerAuth, StaffAuth};
use crate::{
    Error, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(tag = "action", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    ShopOpened,
    ShopEdited,
    Created,
    Duplicated,
    /// The fields go by their names in the JSON API.
    Edited {
        fields: Vec<String>,
    },
    Published,
    Paused,
    Resumed,
    Ended,
    ListUploaded,
    ListSent,
    ListCancelled,
    Restocked {
        quantity: u32,
    },
    CodesMade {
        count: u32,
    },
    ListRecalled,
    ProductAdded {
        name: String,
    },
    ProductEdited {
        name: String,
    },
    ProductRestocked {
        name: String,
        count: u32,
    },
    ProductWrittenOff {
        name: String,
        count: u32,
    },
    SaleDrafted {
        name: String,
    },
    SalePublished {
        name: String,
    },
    SaleCancelled {
        name: String,
    },
    OrderCancelled {
        name: String,
    },
    OrderRefunded {
        name: String,
    },
    SeriesStarted,
    SeriesEdited,
    SeriesPaused,
    SeriesResumed,
    SeriesEnded,
    CouponRevoked,
    StaffInvited {
        role: String,
    },
    StaffJoined {
        role: String,
    },
    StaffRemoved {
        name: String,
    },
    BranchAdded {
        name: String,
    },
    BranchChanged {
        name: String,
    },
    KeyCreated {
        name: String,
    },
    KeyRevoked {
        name: String,
    },
    WebhookAdded {
        name: String,
    },
    WebhookRemoved {
        name: String,
    },
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub id: u64,
    pub event: Event,
    pub happened_at: Timestamp,
    /// A username or an API key's name; `None` when Dibs itself acted.
    pub who: Option<String>,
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

pub fn record(
    tx: &mut Conn,
    id: u64,
    auth: &StaffAuth,
    template: Option<TemplateId>,
    event: Event,
) -> Result<()> {
    let (actor, event) = (auth.actor(), serde_json::to_string(&event).map_err(Error::failed)?);
    let (account, key) = (actor.account().map(|id| id.0), actor.key().map(|id| id.0));
    Sql::new("INSERT INTO activity (id, shop_id, account_id, key_id, template_id, event, happened_at) VALUES (")
        .values([Some(id), Some(auth.shop().id.0), account, key, template.map(|id| id.0)])
        .then(",")
        .value(event)
        .then(",UTC_TIMESTAMP(3))")
        .defer(tx);
    Ok(())
}

pub async fn list(conn: &mut Conn, auth: &ManagerAuth, page: Page) -> Result<Paged<Activity>> {
    let select = sqlx::query(
        "SELECT activity.id, event, happened_at, COALESCE(username, api_keys.name) AS who, \
         template_id, templates.name FROM activity \
         LEFT JOIN api_keys ON api_keys.id = key_id \
         LEFT JOIN accounts ON accounts.id = account_id \
         LEFT JOIN templates ON templates.id = template_id \
         WHERE activity.shop_id = ? AND activity.id < ? ORDER BY activity.id DESC LIMIT ?",
    );
    let select = select.bind(auth.shop().id.0).bind(page.below()).bind(page.rows());
    let rows = select.fetch_all(conn).await?;
    let entries = rows.iter().map(|row| {
        let template = row.maybe_id("template_id", TemplateId)?;
        Ok(Activity {
            id: row.try_get("id")?,
            event: row.json("event")?,
            happened_at: row.time("happened_at")?,
            who: row.maybe_text("who")?.map(str::to_owned),
            template: template.zip(row.try_get("name")?),
        })
    });
    Ok(page.cut(entries.collect::<Result<_>>()?, |entry| entry.id))
}
