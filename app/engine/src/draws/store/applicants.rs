//! Reads what some accounts already have in a raffle, in one round trip.

use std::collections::HashMap;

use dibs_domain::id::{AccountId, EntryId};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};

use super::entries::{self, Entry};
use crate::{draws::raffle::Raffle, identity::links};

#[derive(Default)]
pub struct Applicants {
    pub entries: HashMap<AccountId, Entry>,
    pub withdrawn: HashMap<AccountId, EntryId>,
    /// Those of the accounts that may have siblings.
    pub linked: Vec<AccountId>,
}

pub(in crate::draws) async fn read(
    conn: &mut Conn,
    raffle: &Raffle,
    accounts: &[AccountId],
) -> Result<Applicants> {
    let ids = || accounts.iter().map(|id| id.0);
    let select = Sql::new("SELECT 'entry' AS kind, e.* FROM entries e FORCE INDEX (by_account)")
        .then(" WHERE draw_id")
        .among(raffle.draws.iter().map(|id| id.0))
        .then(" AND account_id")
        .among(ids())
        .then("; SELECT 'withdrawn' AS kind, account_id, entry_id FROM withdrawn_entries")
        .then(" FORCE INDEX (PRIMARY) WHERE raffle_id = ")
        .value(raffle.id())
        .then(" AND account_id")
        .among(ids())
        .followed_by(links::select(accounts));
    let mut found = Applicants::default();
    for row in select.fetch(conn).await? {
        match row.text("kind")? {
            "entry" => {
                let entry = entries::from_row(&row)?;
                found.entries.insert(entry.account, entry);
            }
            "withdrawn" => {
                found.withdrawn.insert(row.number("account_id")?, row.number("entry_id")?);
            }
            _ => found.linked.push(row.number("id")?),
        }
    }
    Ok(found)
}
