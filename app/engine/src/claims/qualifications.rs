//! Reads what shoppers have proved about themselves, for many accounts at once.

use std::collections::HashMap;

use dibs_domain::{
    account::AccountKind,
    id::{AccountId, MemberListId},
};
use dibs_infra::{Result, db::Conn, sql::Sql};
use sqlx::{Row, mysql::MySqlRow};

use crate::columns::DomainColumns;

/// Holds what a drop's or a sale's guards can ask about an account.
#[derive(Clone, Copy)]
pub struct Qualifications {
    pub kind: AccountKind,
    /// True if its current address is verified. One that it has replaced does not count.
    pub has_email: bool,
    pub has_phone: bool,
    /// True if that address, its number or its customer id is on the list that was asked about.
    pub is_member: bool,
}

impl Qualifications {
    /// Returns those of an account that has proved nothing.
    pub const fn none(kind: AccountKind) -> Self {
        Self { kind, has_email: false, has_phone: false, is_member: false }
    }
}

/// The tables in which a member can be found, each with its column of holders.
const PLACES: [(&str, &str); 2] = [("members", "holder"), ("member_aliases", "alias")];
/// The holders by which an account can be a member. One that it lacks is NULL, and costs no look-up.
const HOLDERS: [&str; 3] =
    ["CONCAT('email:', v.email)", "CONCAT('phone:', a.phone)", "CONCAT('customer:', a.customer)"];

/// Reads the accounts' qualifications, in the order of `accounts`. An account that is gone has those
/// of a guest. It is one statement, so an upload that replaces the list is seen whole or not at all.
pub async fn read(
    conn: &mut Conn,
    list: Option<MemberListId>,
    accounts: &[AccountId],
) -> Result<Vec<Qualifications>> {
    let mut select = Sql::new(
        "SELECT a.id, a.kind, a.shop_id, v.email IS NOT NULL AS has_email, a.phone IS NOT NULL AS has_phone, FALSE",
    );
    // MySQL stops at the first look-up that finds the member.
    for (table, column) in PLACES {
        for holder in HOLDERS {
            select = select.then(" OR EXISTS (SELECT 1 FROM ").then(table);
            select =
                select.then(" m FORCE INDEX (PRIMARY) WHERE m.generation = l.generation AND m.");
            select = select.then(column).then(" = CAST(").then(holder).then(" AS BINARY))");
        }
    }
    let select = select
        .then(
            " AS is_member FROM accounts a FORCE INDEX (PRIMARY) \
             LEFT JOIN verified_emails v FORCE INDEX (by_account) ON v.account_id = a.id AND v.email = a.email \
             LEFT JOIN member_lists l ON l.id = ",
        )
        .value(list.map(|list| list.0))
        .then(" WHERE a.id")
        .among(accounts.iter().map(|id| id.0));
    let rows = select.fetch(conn).await?;
    let found = rows.iter().map(from_row).collect::<Result<HashMap<_, _>>>()?;
    let gone = Qualifications::none(AccountKind::Guest);
    Ok(accounts.iter().map(|id| found.get(id).copied().unwrap_or(gone)).collect())
}

fn from_row(row: &MySqlRow) -> Result<(AccountId, Qualifications)> {
    let proved = Qualifications {
        kind: row.account_kind()?,
        has_email: row.try_get("has_email")?,
        has_phone: row.try_get("has_phone")?,
        is_member: row.try_get("is_member")?,
    };
    Ok((AccountId(row.try_get("id")?), proved))
}
