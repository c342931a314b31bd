//! The SQL for an upload's own row, which its list's lock guards.

use dibs_domain::{
    id::{MemberListId, MemberUploadId, ShopId},
    refusal::Code,
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use serde_json::json;
use sqlx::{Row, mysql::MySqlRow};

use super::lists::LockedList;
use crate::shops::members::uploads::MemberUpload;

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedUpload = Locked<MemberUpload, LockWitness>;

pub fn insert(tx: &mut Tx, list: &LockedList, new: MemberUpload) -> LockedUpload {
    let insert = Sql::new("INSERT INTO member_uploads SET id = ").value(new.id.0);
    let insert = insert.then(", shop_id = ").value(new.shop.0);
    let insert = insert.then(", list_id = ").value(list.held_by(tx).id.0);
    let insert = insert.then(", file_id = ").value(new.file);
    let insert = insert.then(", file_name = ").value(&new.file_name);
    let insert = insert.then(", country = ").value(&new.country);
    let insert = insert.then(", replaces = ").value(new.replaces);
    let insert = insert.then(", created_at = ").value(new.created_at);
    with_changing_columns(insert.then(", "), &new).defer(tx);
    Locked::new(tx, new, LockWitness(()))
}

pub fn save(tx: &mut Tx, upload: &LockedUpload) {
    let upload = upload.held_by(tx);
    let update = with_changing_columns(Sql::new("UPDATE member_uploads SET "), upload);
    update.then(" WHERE id = ").value(upload.id.0).defer(tx);
}

fn with_changing_columns(sql: Sql, it: &MemberUpload) -> Sql {
    let sql = sql.then("state = ").value(<&str>::from(it.state));
    let sql = sql.then(", choice = ").value(json!(it.choice).to_string());
    let sql = sql.then(", survey = ").value(json!(it.survey).to_string());
    let sql = sql.then(", unreadable = ").value(json!(it.unreadable).to_string());
    let sql = sql.then(", reading_id = ").value(it.reading).then(", is_read = ").value(it.is_read);
    let sql = sql.then(", row_count = ").value(it.rows).then(", invalid = ").value(it.invalid);
    let sql = sql.then(", duplicates = ").value(it.duplicates).then(", staged = ").value(it.staged);
    let sql = sql.then(", loaded = ").value(it.loaded).then(", added = ").value(it.added);
    let sql = sql.then(", done_to_row = ").value(it.done_to_row).then(", turn = ").value(it.turn);
    sql.then(", replayed_to = ").value(it.replayed_to)
}

pub fn delete(tx: &mut Tx, upload: &LockedUpload) {
    Sql::new("DELETE FROM member_uploads WHERE id = ").value(upload.held_by(tx).id.0).defer(tx);
}

pub async fn get(conn: &mut Conn, shop: ShopId, id: MemberUploadId) -> Result<MemberUpload> {
    let select = sqlx::query("SELECT * FROM member_uploads WHERE id = ? AND shop_id = ?");
    from_row(&select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

/// Reads one of a locked list's uploads, to be changed.
pub async fn of_locked(tx: &mut Tx, list: &LockedList, id: MemberUploadId) -> Result<LockedUpload> {
    let shop = list.held_by(tx).shop;
    let upload = get(tx, shop, id).await?;
    match upload.list == list.id {
        true => Ok(Locked::new(tx, upload, LockWitness(()))),
        false => Err(Code::NotFound.into()),
    }
}

/// Reads all of a locked list's uploads, to be changed.
pub async fn all_of_locked(tx: &mut Tx, list: &LockedList) -> Result<Vec<LockedUpload>> {
    let select = sqlx::query("SELECT * FROM member_uploads WHERE list_id = ?");
    let rows = select.bind(list.held_by(tx).id.0).fetch_all(&mut **tx).await?;
    rows.iter().map(|row| Ok(Locked::new(tx, from_row(row)?, LockWitness(())))).collect()
}

pub async fn of_list(
    conn: &mut Conn,
    list: MemberListId,
    page: Page,
) -> Result<Paged<MemberUpload>> {
    let select = sqlx::query(
        "SELECT * FROM member_uploads WHERE list_id = ? AND id < ? ORDER BY id DESC LIMIT ?",
    );
    let rows = select.bind(list.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, from_row, |upload| upload.id.0)
}

/// Counts a list's uploads that have not ended, drafts included.
pub async fn count_unfinished(conn: &mut Conn, list: MemberListId) -> Result<i64> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM member_uploads WHERE list_id = ? AND state IN ('draft', 'queued', 'loading', 'finishing')",
    );
    Ok(select.bind(list.0).fetch_one(conn).await?)
}

/// True if an upload that was started before this one has yet to end.
pub async fn is_behind_another(conn: &mut Conn, upload: &MemberUpload) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM member_uploads WHERE list_id = ? AND state IN ('queued', 'loading', 'finishing') AND turn < ? LIMIT 1",
    );
    Ok(select.bind(upload.list.0).bind(upload.turn).fetch_optional(conn).await?.is_some())
}

/// Returns some of the uploads that are older than `days`, and are not under way.
pub async fn older_than(conn: &mut Conn, days: u32) -> Result<Vec<MemberUpload>> {
    let select = sqlx::query(
        "SELECT * FROM member_uploads WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL ? DAY \
         AND state NOT IN ('queued', 'loading', 'finishing') LIMIT 100",
    );
    select.bind(days).fetch_all(conn).await?.iter().map(from_row).collect()
}

fn from_row(row: &MySqlRow) -> Result<MemberUpload> {
    Ok(MemberUpload {
        id: MemberUploadId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        list: MemberListId(row.try_get("list_id")?),
        file: row.try_get("file_id")?,
        file_name: row.text("file_name")?.to_owned(),
        country: row.text("country")?.to_owned(),
        replaces: row.try_get("replaces")?,
        state: row.word("state")?,
        choice: row.json("choice")?,
        survey: row.json("survey")?,
        unreadable: row.json("unreadable")?,
        reading: row.try_get("reading_id")?,
        is_read: row.try_get("is_read")?,
        rows: row.try_get("row_count")?,
        invalid: row.try_get("invalid")?,
        duplicates: row.try_get("duplicates")?,
        staged: row.try_get("staged")?,
        loaded: row.try_get("loaded")?,
        added: row.try_get("added")?,
        done_to_row: row.try_get("done_to_row")?,
        turn: row.try_get("turn")?,
        replayed_to: row.try_get("replayed_to")?,
        created_at: row.time("created_at")?,
    })
}
