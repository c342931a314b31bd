//! Who has entered a draw, and what each was given when their turn came.

use dibs_domain::{
    id::{AccountId, ClaimableId, EntryId, OfferId, StockId, TemplateId},
    locale::Locale,
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Conn, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::{columns::DomainColumns, draw_state::LockedDraw};

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub draw: StockId,
    pub id: EntryId,
    pub account: AccountId,
    pub language: Locale,
}

/// Says what an entry was given when its turn came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    /// It won the coupon or the order with this id.
    Prize(u64),
    /// It was passed over, because the entrant was at their limit or their account is gone.
    AtLimit,
    /// It was passed over, because the entrant could no longer take part or was excluded.
    Ineligible,
}

/// Inserts entries, in a deferred statement. `lock` is that of any draw of their raffle.
pub(in crate::draws) fn insert(
    tx: &mut Tx,
    lock: &LockedDraw,
    entries: impl Iterator<Item = Entry>,
) {
    lock.held_by(tx);
    let rows = entries.map(|it| (it.draw.0, it.id.0, it.account.0, it.language.tag()));
    Sql::defer_insert(
        tx,
        "INSERT INTO entries (draw_id, id, account_id, language) VALUES ",
        rows,
        "",
    );
}

/// Moves an entry to another draw of its raffle, in a deferred statement.
pub(in crate::draws) fn move_to(tx: &mut Tx, lock: &LockedDraw, entry: Entry, draw: StockId) {
    lock.held_by(tx);
    Sql::new("UPDATE entries SET draw_id = ").value(draw.0).part(&only(entry)).defer(tx);
}

/// Deletes an entry, in a deferred statement.
pub(in crate::draws) fn remove(tx: &mut Tx, lock: &LockedDraw, entry: Entry) {
    lock.held_by(tx);
    Sql::new("DELETE FROM entries").part(&only(entry)).defer(tx);
}

fn only(entry: Entry) -> Sql {
    Sql::new(" WHERE draw_id = ").value(entry.draw.0).then(" AND id = ").value(entry.id.0)
}

/// Returns the entries that these accounts have in these draws.
pub(in crate::draws) async fn of_accounts(
    conn: &mut Conn,
    draws: &[StockId],
    accounts: &[AccountId],
) -> Result<Vec<Entry>> {
    let select = Sql::new("SELECT * FROM entries FORCE INDEX (by_account) WHERE draw_id");
    let select = select.among(draws.iter().map(|id| id.0)).then(" AND account_id");
    select.among(accounts.iter().map(|id| id.0)).fetch(conn).await?.iter().map(from_row).collect()
}

/// Lists an account's entries, each with what it is for, newest draw first.
pub(in crate::draws) async fn of_account(
    conn: &mut Conn,
    account: AccountId,
    page: Page,
) -> Result<Paged<(ClaimableId, EntryId)>> {
    let select = sqlx::query(
        "SELECT e.draw_id, e.id, o.id AS offer_id FROM entries e FORCE INDEX (by_account) \
         LEFT JOIN offers o ON o.id = e.draw_id \
         WHERE e.account_id = ? AND e.draw_id < ? ORDER BY e.draw_id DESC LIMIT ?",
    );
    let rows = select.bind(account.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    let read = |row: &MySqlRow| -> Result<(ClaimableId, EntryId)> {
        let claimable = match row.try_get::<Option<u64>, _>("offer_id")? {
            Some(offer) => ClaimableId::Offer(OfferId(offer)),
            None => ClaimableId::Drop(TemplateId(row.try_get("draw_id")?)),
        };
        Ok((claimable, EntryId(row.try_get("id")?)))
    };
    page.read(&rows, read, |(claimable, _)| StockId::from(*claimable).0)
}

pub(in crate::draws) async fn by_ids(
    conn: &mut Conn,
    draw: StockId,
    ids: &[EntryId],
) -> Result<Vec<Entry>> {
    let select = Sql::new("SELECT * FROM entries FORCE INDEX (PRIMARY) WHERE draw_id = ");
    let select = select.value(draw.0).then(" AND id").among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

/// Returns up to `limit` of a draw's entry ids that follow `after`, in ascending order.
pub(in crate::draws) async fn ids(
    conn: &mut Conn,
    draw: StockId,
    after: EntryId,
    limit: u32,
) -> Result<Vec<EntryId>> {
    let select = sqlx::query_scalar(
        "SELECT id FROM entries FORCE INDEX (PRIMARY) WHERE draw_id = ? AND id > ? ORDER BY id LIMIT ?",
    );
    let ids = select.bind(draw.0).bind(after.0).bind(limit).fetch_all(conn).await?;
    Ok(ids.into_iter().map(EntryId).collect())
}

/// Records what each entry was given. The statement is deferred until the transaction's next one or
/// its commit.
pub(in crate::draws) fn add_awards(tx: &mut Tx, draw: &LockedDraw, awards: &[(EntryId, Award)]) {
    let draw = draw.held_by(tx).id;
    let rows = awards.iter().map(|(entry, award)| match *award {
        Award::Prize(prize) => (draw.0, entry.0, Some(prize), false),
        passed_over => (draw.0, entry.0, None, passed_over == Award::Ineligible),
    });
    let insert = "INSERT INTO awards (draw_id, entry_id, prize_id, is_ineligible) VALUES ";
    Sql::defer_insert(tx, insert, rows, "");
}

/// Returns what an entry was given, or `None` while it is still in line.
pub(in crate::draws) async fn award(
    conn: &mut Conn,
    draw: StockId,
    entry: EntryId,
) -> Result<Option<Award>> {
    let select = sqlx::query_as(
        "SELECT prize_id, is_ineligible FROM awards WHERE draw_id = ? AND entry_id = ?",
    );
    let row: Option<(Option<u64>, bool)> =
        select.bind(draw.0).bind(entry.0).fetch_optional(conn).await?;
    Ok(row.map(|row| match row {
        (Some(prize), _) => Award::Prize(prize),
        (None, false) => Award::AtLimit,
        (None, true) => Award::Ineligible,
    }))
}

pub(super) fn from_row(row: &MySqlRow) -> Result<Entry> {
    Ok(Entry {
        draw: StockId(row.try_get("draw_id")?),
        id: EntryId(row.try_get("id")?),
        account: AccountId(row.try_get("account_id")?),
        language: row.language("language")?,
    })
}
