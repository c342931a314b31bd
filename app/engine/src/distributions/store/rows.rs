//! The SQL for a distribution's own row. Whatever advances a distribution locks that row first.

use dibs_domain::{
    id::{DistributionId, MemberListId, ShopId, TemplateId},
    list_filter::StatusFilter,
    refusal::Code,
};
use dibs_infra::{
    Page, Paged, Result, changes,
    db::{Columns, Conn, Locked, Tx, Utc},
    sql::Sql,
};
use jiff::Timestamp;
use serde_json::json;
use sqlx::{Row, mysql::MySqlRow};

use crate::distributions::distribution::{Distribution, Status};

async fn upsert(tx: &mut Tx, distribution: &Distribution) -> Result<()> {
    let statement = sqlx::query(
        "INSERT INTO distributions (id, shop_id, template_id, file_id, file_name, created_at, state, \
         notify, choice, survey, unreadable, reading_id, is_read, row_count, faulty, issued, failed, \
         done_to_row, send_at, started_at, revoked, revoked_to_row, is_recalled, is_texted, updated_at) \
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, UTC_TIMESTAMP(3)) \
         ON DUPLICATE KEY UPDATE state = ?, notify = ?, choice = ?, survey = ?, unreadable = ?, \
         reading_id = ?, is_read = ?, row_count = ?, faulty = ?, issued = ?, failed = ?, \
         done_to_row = ?, send_at = ?, started_at = ?, revoked = ?, revoked_to_row = ?, is_recalled = ?, \
         is_texted = ?, updated_at = UTC_TIMESTAMP(3)",
    );
    let mut statement =
        statement.bind(distribution.id.0).bind(distribution.shop.0).bind(distribution.template.0);
    statement = statement
        .bind(distribution.file)
        .bind(&distribution.file_name)
        .bind(Utc(distribution.created_at));
    for _insert_then_update in 0..2 {
        statement = statement
            .bind(<&str>::from(distribution.state))
            .bind(distribution.notify)
            .bind(json!(distribution.choice).to_string())
            .bind(json!(distribution.survey).to_string())
            .bind(json!(distribution.unreadable).to_string())
            .bind(distribution.reading)
            .bind(distribution.is_read)
            .bind(distribution.rows)
            .bind(distribution.faulty)
            .bind(distribution.issued)
            .bind(distribution.failed)
            .bind(distribution.done_to_row)
            .bind(distribution.send_at.map(Utc))
            .bind(distribution.started_at.map(Utc))
            .bind(distribution.revoked)
            .bind(distribution.revoked_to_row)
            .bind(distribution.is_recalled)
            .bind(distribution.is_texted);
    }
    statement.execute(&mut **tx).await?;
    Ok(())
}

pub async fn get(conn: &mut Conn, id: DistributionId) -> Result<Distribution> {
    let select = sqlx::query("SELECT * FROM distributions WHERE id = ?").bind(id.0);
    from_row(&select.fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub async fn lock(tx: &mut Tx, id: DistributionId) -> Result<LockedDistribution> {
    let select = sqlx::query("SELECT * FROM distributions WHERE id = ? FOR UPDATE").bind(id.0);
    let row = select.fetch_optional(&mut **tx).await?.ok_or(Code::NotFound)?;
    Ok(Locked::new(tx, from_row(&row)?, LockWitness(())))
}

/// Lists a shop's distributions that a filter shows, newest first.
pub async fn of_shop(
    conn: &mut Conn,
    shop: ShopId,
    (filter, now): (StatusFilter<Status>, Timestamp),
    page: Page,
) -> Result<Paged<Distribution>> {
    let select = Sql::new("SELECT * FROM distributions WHERE shop_id = ").value(shop.0);
    let status = filter.status.map(|status| having_status(status, now));
    let rows = changes::select_page(select, status, filter.updated_since, page).fetch(conn).await?;
    page.read(&rows, from_row, |distribution| distribution.id.0)
}

/// Returns the condition for a status as [`Distribution::status`] gives it.
fn having_status(status: Status, now: Timestamp) -> Sql {
    match status {
        Status::Scheduled => Sql::new("state = 'sending' AND send_at > ").value(now),
        Status::Running => Sql::new(
            "state = 'cancelling' OR state = 'sending' AND (send_at IS NULL OR send_at <= ",
        )
        .value(now)
        .then(")"),
        _ => Sql::new("state = ").value(<&str>::from(status)),
    }
}

fn from_row(row: &MySqlRow) -> Result<Distribution> {
    Ok(Distribution {
        id: DistributionId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        template: TemplateId(row.try_get("template_id")?),
        file: row.try_get("file_id")?,
        file_name: row.try_get("file_name")?,
        member_list: row.maybe_id("member_list_id", MemberListId)?,
        state: row.word("state")?,
        notify: row.try_get("notify")?,
        is_texted: row.try_get("is_texted")?,
        choice: row.json("choice")?,
        survey: row.json("survey")?,
        unreadable: row.json("unreadable")?,
        reading: row.try_get("reading_id")?,
        is_read: row.try_get("is_read")?,
        rows: row.try_get("row_count")?,
        faulty: row.try_get("faulty")?,
        issued: row.try_get("issued")?,
        failed: row.try_get("failed")?,
        done_to_row: row.try_get("done_to_row")?,
        is_recalled: row.try_get("is_recalled")?,
        revoked: row.try_get("revoked")?,
        revoked_to_row: row.try_get("revoked_to_row")?,
        created_at: row.time("created_at")?,
        updated_at: changes::last_change(row.try_get("id")?, row.maybe_time("updated_at")?),
        send_at: row.maybe_time("send_at")?,
        started_at: row.maybe_time("started_at")?,
        is_erased: row.try_get("is_erased")?,
    })
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedDistribution = Locked<Distribution, LockWitness>;

pub async fn insert(tx: &mut Tx, new: Distribution) -> Result<LockedDistribution> {
    upsert(tx, &new).await?;
    if let Some(list) = new.member_list {
        let update = sqlx::query("UPDATE distributions SET member_list_id = ? WHERE id = ?");
        update.bind(list.0).bind(new.id.0).execute(&mut **tx).await?;
    }
    Ok(Locked::new(tx, new, LockWitness(())))
}

pub async fn save(tx: &mut Tx, distribution: &LockedDistribution) -> Result<()> {
    let distribution = distribution.held_by(tx);
    upsert(tx, distribution).await
}
