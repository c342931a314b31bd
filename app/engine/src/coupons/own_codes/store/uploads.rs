//! The SQL for an upload's own row.

use dibs_domain::{
    id::{OwnCodeUploadId, ShopId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Locked, Tx},
    locks,
    sql::Sql,
};
use serde_json::json;
use sqlx::{Row, mysql::MySqlRow};

use crate::coupons::own_codes::upload::{LoadOwnCodes, OwnCodeUpload};

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

/// An upload under its shop's lock on own codes, which also guards the codes and their numbers.
pub type LockedUpload = Locked<OwnCodeUpload, LockWitness>;

/// Takes the shop's lock on own codes, and reads the upload.
pub async fn lock(tx: &mut Tx, job: LoadOwnCodes) -> Result<LockedUpload> {
    locks::take(tx, "own codes", job.shop.0).await?;
    let upload = get(tx, job.shop, job.upload).await?;
    Ok(Locked::new(tx, upload, LockWitness(())))
}

pub fn insert(tx: &mut Tx, new: &OwnCodeUpload) {
    let insert = Sql::new("INSERT INTO own_code_uploads SET id = ").value(new.id.0);
    let insert = insert.then(", shop_id = ").value(new.shop.0);
    let insert = insert.then(", template_id = ").value(new.template.0);
    let insert = insert.then(", file_id = ").value(new.file);
    let insert = insert.then(", file_name = ").value(&new.file_name);
    let insert = insert.then(", marks_used = ").value(new.marks_used);
    let insert = insert.then(", created_at = ").value(new.created_at);
    with_changing_columns(insert.then(", "), new).defer(tx);
}

pub fn save(tx: &mut Tx, upload: &LockedUpload) {
    let upload = upload.held_by(tx);
    let update = with_changing_columns(Sql::new("UPDATE own_code_uploads SET "), upload);
    update.then(" WHERE id = ").value(upload.id.0).defer(tx);
}

fn with_changing_columns(sql: Sql, it: &OwnCodeUpload) -> Sql {
    let sql = sql.then("state = ").value(<&str>::from(it.state));
    let sql = sql.then(", unreadable = ").value(json!(it.unreadable).to_string());
    let sql = sql.then(", row_count = ").value(it.rows).then(", added = ").value(it.added);
    let sql = sql.then(", marked = ").value(it.marked).then(", withdrawn = ").value(it.withdrawn);
    sql.then(", failed = ").value(it.failed).then(", done_to_row = ").value(it.done_to_row)
}

pub async fn get(conn: &mut Conn, shop: ShopId, id: OwnCodeUploadId) -> Result<OwnCodeUpload> {
    let select = sqlx::query("SELECT * FROM own_code_uploads WHERE id = ? AND shop_id = ?");
    from_row(&select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub async fn of_template(
    conn: &mut Conn,
    template: TemplateId,
    page: Page,
) -> Result<Paged<OwnCodeUpload>> {
    let select = sqlx::query(
        "SELECT * FROM own_code_uploads WHERE template_id = ? AND id < ? ORDER BY id DESC LIMIT ?",
    );
    let rows = select.bind(template.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, from_row, |upload| upload.id.0)
}

pub async fn count_running(conn: &mut Conn, template: TemplateId) -> Result<i64> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM own_code_uploads WHERE template_id = ? AND state = 'running'",
    );
    Ok(select.bind(template.0).fetch_one(conn).await?)
}

fn from_row(row: &MySqlRow) -> Result<OwnCodeUpload> {
    Ok(OwnCodeUpload {
        id: OwnCodeUploadId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        template: TemplateId(row.try_get("template_id")?),
        file: row.try_get("file_id")?,
        file_name: row.text("file_name")?.to_owned(),
        marks_used: row.try_get("marks_used")?,
        state: row.word("state")?,
        unreadable: row.json("unreadable")?,
        rows: row.try_get("row_count")?,
        added: row.try_get("added")?,
        marked: row.try_get("marked")?,
        withdrawn: row.try_get("withdrawn")?,
        failed: row.try_get("failed")?,
        done_to_row: row.try_get("done_to_row")?,
        created_at: row.time("created_at")?,
    })
}
