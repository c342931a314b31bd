//! The SQL for a member list's own row.

use dibs_domain::{
    id::{MemberListId, ShopId},
    refusal::Code,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

#[derive(Clone, Debug)]
pub struct MemberList {
    pub id: MemberListId,
    pub shop: ShopId,
    pub name: String,
    /// The number of people, each of whom may be known by several holders.
    pub members: u32,
    pub created_at: Timestamp,
    /// Names the rows that are its members.
    pub(in crate::shops::members) generation: u64,
    /// The last number that was given to one of its uploads or logged changes.
    pub(in crate::shops::members) last_turn: u64,
}

impl MemberList {
    pub(in crate::shops::members) fn next_turn(&mut self) -> u64 {
        self.last_turn += 1;
        self.last_turn
    }
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedList = Locked<MemberList, LockWitness>;

pub fn insert(tx: &mut Tx, list: &MemberList) {
    Sql::new("INSERT INTO member_lists (id, shop_id, name, generation, members, last_turn, created_at) VALUES ")
        .value((list.id.0, list.shop.0, &list.name, list.generation, list.members, list.last_turn, list.created_at))
        .defer(tx);
}

pub async fn get(conn: &mut Conn, shop: ShopId, id: MemberListId) -> Result<MemberList> {
    let select = sqlx::query("SELECT * FROM member_lists WHERE id = ? AND shop_id = ?");
    from_row(&select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

/// Returns the generation that holds a list's members, or `None` if there is no such list.
pub async fn generation(conn: &mut Conn, id: MemberListId) -> Result<Option<u64>> {
    let select = sqlx::query_scalar("SELECT generation FROM member_lists WHERE id = ?");
    Ok(select.bind(id.0).fetch_optional(conn).await?)
}

/// Returns a shop's lists, oldest first.
pub async fn of_shop(conn: &mut Conn, shop: ShopId, limit: u32) -> Result<Vec<MemberList>> {
    let select = sqlx::query("SELECT * FROM member_lists WHERE shop_id = ? ORDER BY id LIMIT ?");
    select.bind(shop.0).bind(limit).fetch_all(conn).await?.iter().map(from_row).collect()
}

pub async fn lock(tx: &mut Tx, shop: ShopId, id: MemberListId) -> Result<LockedList> {
    let select = sqlx::query(
        "SELECT * FROM member_lists FORCE INDEX (PRIMARY) WHERE id = ? AND shop_id = ? FOR UPDATE",
    );
    let row = select.bind(id.0).bind(shop.0).fetch_optional(&mut **tx).await?;
    Ok(Locked::new(tx, from_row(&row.ok_or(Code::NotFound)?)?, LockWitness(())))
}

/// Takes a shared lock on a list, and returns false if the shop has no such list.
pub async fn hold(conn: &mut Conn, shop: ShopId, id: MemberListId) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM member_lists FORCE INDEX (PRIMARY) WHERE id = ? AND shop_id = ? LOCK IN SHARE MODE",
    );
    Ok(select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.is_some())
}

/// Saves a list. Whatever changes its members ends with this, which invalidates what is cached of them.
pub fn save(tx: &mut Tx, list: &LockedList) {
    let list = list.held_by(tx);
    let update = Sql::new("UPDATE member_lists SET name = ").value(&list.name);
    let update = update.then(", generation = ").value(list.generation);
    let update = update.then(", members = ").value(list.members);
    update
        .then(", last_turn = ")
        .value(list.last_turn)
        .then(" WHERE id = ")
        .value(list.id.0)
        .defer(tx);
}

pub fn delete(tx: &mut Tx, list: &LockedList) {
    Sql::new("DELETE FROM member_lists WHERE id = ").value(list.held_by(tx).id.0).defer(tx);
}

/// Returns the name of an offer that is for this list's members and can still let somebody in: a
/// draft, one that has yet to close, a recurring drop's model, or a draw that may yet give a prize.
pub async fn unfinished_offer(conn: &mut Conn, list: &MemberList) -> Result<Option<String>> {
    let selects = [
        "SELECT t.name FROM templates t WHERE t.shop_id = ? AND t.member_list_id = ? AND t.state <> 'ended' \
         AND (t.state = 'draft' OR t.closes_at IS NULL OR t.closes_at > UTC_TIMESTAMP(3) \
         OR EXISTS (SELECT 1 FROM series s WHERE s.template_id = t.id AND s.state <> 'ended') \
         OR EXISTS (SELECT 1 FROM draws d WHERE d.id = t.id AND (d.state NOT IN ('drawn', 'cancelled') \
         OR d.state = 'drawn' AND d.served < d.entry_count \
         AND (t.valid_until IS NULL OR t.valid_until > UTC_TIMESTAMP(3))))) LIMIT 1",
        "SELECT name FROM flash_sales WHERE shop_id = ? AND member_list_id = ? \
         AND state IN ('draft', 'published') LIMIT 1",
    ];
    for select in selects {
        let select = sqlx::query(select).bind(list.shop.0).bind(list.id.0);
        if let Some(row) = select.fetch_optional(&mut *conn).await? {
            return Ok(Some(row.text("name")?.to_owned()));
        }
    }
    Ok(None)
}

fn from_row(row: &MySqlRow) -> Result<MemberList> {
    Ok(MemberList {
        id: MemberListId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        name: row.text("name")?.to_owned(),
        members: row.try_get("members")?,
        created_at: row.time("created_at")?,
        generation: row.try_get("generation")?,
        last_turn: row.try_get("last_turn")?,
    })
}
