//! Reads what shoppers have proved about themselves, for many accounts at once.

use std::collections::{HashMap, HashSet};

use dibs_domain::{
    account::AccountKind,
    holder::Holder,
    id::{AccountId, MemberListId},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::{columns::DomainColumns, shops::members};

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

/// Reads the accounts' qualifications in one query, and their membership of `list` in a second.
/// They come in the order of `accounts`. An account that is gone has those of a guest.
pub async fn read(
    conn: &mut Conn,
    list: Option<MemberListId>,
    accounts: &[AccountId],
) -> Result<Vec<Qualifications>> {
    let select = Sql::new(
        "SELECT a.id, a.kind, a.shop_id, a.customer, a.phone, v.email FROM accounts a FORCE INDEX (PRIMARY) \
         LEFT JOIN verified_emails v ON v.account_id = a.id AND v.email = a.email WHERE a.id",
    );
    let rows = select.among(accounts.iter().map(|id| id.0)).fetch(conn).await?;
    let people = rows.iter().map(from_row).collect::<Result<HashMap<AccountId, Person>>>()?;
    let holders: Vec<&Holder> = people.values().flat_map(|person| &person.holders).collect();
    let listed = match list {
        Some(list) if !holders.is_empty() => members::among(conn, list, &holders).await?,
        _ => HashSet::new(),
    };
    let qualifications = |id: &AccountId| match people.get(id) {
        Some(Person { kind, holders }) => Qualifications {
            kind: *kind,
            has_email: holders.iter().any(|holder| matches!(holder, Holder::Email(_))),
            has_phone: holders.iter().any(|holder| matches!(holder, Holder::Phone(_))),
            is_member: holders.iter().any(|holder| listed.contains(holder)),
        },
        None => Qualifications::none(AccountKind::Guest),
    };
    Ok(accounts.iter().map(qualifications).collect())
}

struct Person {
    kind: AccountKind,
    /// The account's current verified address, its number and its customer id, if it has them.
    holders: Vec<Holder>,
}

fn from_row(row: &MySqlRow) -> Result<(AccountId, Person)> {
    let holders = [
        row.maybe_text("email")?.map(|address| Holder::Email(address.to_owned())),
        row.maybe_text("phone")?.map(|number| Holder::Phone(number.to_owned())),
        row.maybe_text("customer")?.map(|id| Holder::Customer(id.to_owned())),
    ];
    let holders = holders.into_iter().flatten().collect();
    Ok((AccountId(row.try_get("id")?), Person { kind: row.account_kind()?, holders }))
}
