//! The SQL for the members of one generation, and for the index of their aliases.

use std::collections::HashSet;

use anyhow::anyhow;
use dibs_domain::{holder::Holder, member::Member};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

/// With more values than this in a statement, MySQL may give up planning and scan the whole list.
const MAX_KEYS: usize = 1_000;

fn select(generation: u64) -> Sql {
    Sql::new("SELECT * FROM members FORCE INDEX (PRIMARY) WHERE generation = ").value(generation)
}

/// Returns those of the holders that some member has.
pub async fn known(
    conn: &mut Conn,
    generation: u64,
    holders: &[&Holder],
) -> Result<HashSet<Holder>> {
    let (keys, mut found) = (keys(holders), HashSet::new());
    for keys in keys.chunks(MAX_KEYS) {
        let select = Sql::new("SELECT holder FROM members FORCE INDEX (PRIMARY) WHERE generation = ")
            .value(generation)
            .then(" AND holder")
            .among(keys)
            .then(" UNION ALL SELECT DISTINCT alias FROM member_aliases FORCE INDEX (PRIMARY) WHERE generation = ")
            .value(generation)
            .then(" AND alias")
            .among(keys);
        for row in select.fetch(conn).await? {
            found.insert(parse(row.text("holder")?)?);
        }
    }
    Ok(found)
}

/// Returns the members whose own holder is among these.
pub async fn by_holders(
    conn: &mut Conn,
    generation: u64,
    holders: &[&Holder],
) -> Result<Vec<Member>> {
    let (keys, mut found) = (keys(holders), Vec::new());
    for keys in keys.chunks(MAX_KEYS) {
        for row in select(generation).then(" AND holder").among(keys).fetch(conn).await? {
            found.push(from_row(&row)?);
        }
    }
    Ok(found)
}

/// Returns, for each of these aliases that is in use, the holder of one member who has it.
pub async fn one_for_each_alias(
    conn: &mut Conn,
    generation: u64,
    aliases: &[&Holder],
) -> Result<Vec<Holder>> {
    let (keys, mut found) = (keys(aliases), Vec::new());
    for keys in keys.chunks(MAX_KEYS) {
        let select = Sql::new(
            "SELECT MIN(holder) AS holder FROM member_aliases FORCE INDEX (PRIMARY) WHERE generation = ",
        );
        let select = select.value(generation).then(" AND alias").among(keys);
        for row in select.then(" GROUP BY alias").fetch(conn).await? {
            found.push(parse(row.text("holder")?)?);
        }
    }
    Ok(found)
}

/// Returns the member whose own holder this is, or else up to `limit` who have it as an alias.
pub async fn with_holder(
    conn: &mut Conn,
    generation: u64,
    holder: &Holder,
    limit: u32,
) -> Result<Vec<Member>> {
    let own = by_holders(conn, generation, &[holder]).await?;
    if !own.is_empty() {
        return Ok(own);
    }
    let select = sqlx::query(
        "SELECT m.* FROM member_aliases a STRAIGHT_JOIN members m ON m.generation = a.generation AND m.holder = a.holder \
         WHERE a.generation = ? AND a.alias = ? ORDER BY a.holder LIMIT ?",
    );
    let select = select.bind(generation).bind(holder.to_string().into_bytes()).bind(limit);
    select.fetch_all(conn).await?.iter().map(from_row).collect()
}

/// Returns the members who follow `after` in the order of their holders.
pub async fn after(
    conn: &mut Conn,
    generation: u64,
    after: &str,
    limit: u32,
) -> Result<Vec<Member>> {
    let select = select(generation).then(" AND holder > ").value(after);
    let rows = select.then(" ORDER BY holder LIMIT ").value(limit).fetch(conn).await?;
    rows.iter().map(from_row).collect()
}

/// Adds members who are not there yet. The statements are deferred, and each is in key order, which
/// MySQL inserts fastest.
pub fn insert(tx: &mut Tx, generation: u64, members: &[Member]) {
    let (mut rows, mut index) = (Vec::with_capacity(members.len()), Vec::new());
    for member in members {
        let holder = member.holder.to_string();
        let aliases = Vec::from_iter(member.aliases.iter().map(Holder::to_string));
        let lines = aliases.join("\n");
        index.extend(aliases.into_iter().map(|alias| (generation, alias, holder.clone())));
        rows.push((generation, holder, lines, member.refuses_mail, member.refuses_texts));
    }
    rows.sort_unstable();
    index.sort_unstable();
    let head =
        "INSERT INTO members (generation, holder, aliases, refuses_mail, refuses_texts) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
    Sql::defer_insert(
        tx,
        "INSERT INTO member_aliases (generation, alias, holder) VALUES ",
        index,
        "",
    );
}

/// Deletes members, who must be as they are stored. The statements are deferred.
pub fn delete(tx: &mut Tx, generation: u64, members: &[Member]) {
    for members in members.chunks(MAX_KEYS / 2) {
        let holders = members.iter().map(|member| member.holder.to_string());
        let delete = Sql::new("DELETE FROM members WHERE generation = ").value(generation);
        delete.then(" AND holder").among(holders).defer(tx);

        let mut delete = Sql::new("DELETE FROM member_aliases WHERE FALSE");
        for member in members {
            for alias in &member.aliases {
                delete = delete.then(" OR generation = ").value(generation);
                delete = delete.then(" AND alias = ").value(alias.to_string());
                delete = delete.then(" AND holder = ").value(member.holder.to_string());
            }
        }
        delete.defer(tx);
    }
}

fn keys(holders: &[&Holder]) -> Vec<String> {
    holders.iter().map(ToString::to_string).collect()
}

pub fn parse(stored: &str) -> Result<Holder> {
    Ok(Holder::try_from(stored.to_owned())
        .map_err(|damage| anyhow!("a stored member: {damage}"))?)
}

fn from_row(row: &MySqlRow) -> Result<Member> {
    Ok(Member {
        holder: parse(row.text("holder")?)?,
        aliases: row.text("aliases")?.lines().map(parse).collect::<Result<_>>()?,
        refuses_mail: row.try_get("refuses_mail")?,
        refuses_texts: row.try_get("refuses_texts")?,
    })
}
