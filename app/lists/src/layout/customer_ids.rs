//! Finds the column that holds the shop's own ids for its customers, which only a member list reads.

use super::{
    columns::Column,
    header::{Header, MAX_ROWS_ABOVE},
    sample::Sample,
};
use crate::{
    cell::{compact, is_among},
    line::Line,
    phone::Country,
    recipient::{Kind, evident_contact},
};

/// A heading that is one of these and then one of `IDS` names the column beyond doubt. Both are in
/// lower case, without spaces or punctuation.
const OWNERS: &str = "customer client member membership loyalty user account external kunden \
    mitglieds 顾客 客户 会员 用户 顧客 客戶 會員";
const IDS: &str =
    "id ids no nr number nummer code ref card cardno cardnumber 号 编号 卡号 號 編號 卡號";
/// These may as well head row numbers or names, so they count only where nothing else does.
const VAGUE: &str = "id ids customer customers member members 编号 卡号";

fn is_certain(heading: &str) -> bool {
    let heading = compact(heading);
    OWNERS.split(' ').any(|owner| heading.strip_prefix(owner).is_some_and(|id| is_among(id, IDS)))
}

fn is_vague(heading: &str) -> bool {
    is_among(&compact(heading), VAGUE)
}

/// Looks for a header by its heading for ids alone, above the first address or number. `found` is
/// the header that other evidence showed.
pub fn header(head: &[Line], country: Country, found: Option<Header>) -> Option<Header> {
    let has_no_contact =
        |line: &&Line| line.cells.iter().all(|cell| evident_contact(cell, country).is_none());
    let find = |is_heading: fn(&str) -> bool| {
        let mut above = head.iter().take(MAX_ROWS_ABOVE).take_while(has_no_contact);
        let position = above.position(|line| line.cells.iter().any(|cell| is_heading(cell)))?;
        Some(Header { position, names_recipients: true })
    };
    match found {
        Some(header) if header.names_recipients => Some(header),
        found => find(is_certain).or(found).or_else(|| find(is_vague)),
    }
}

/// Turns the columns that a sending would read into a member list's. No account is a member, and the
/// ids come last, so that a mistyped address is reported as it is in a sending.
pub fn adapt(columns: &mut Vec<Column>, is_chosen: bool, headings: &[String], sample: Sample) {
    let names_account = |column: &Column| matches!(column.kind, Kind::Username | Kind::Account);
    let holds_ids = |column: &Column| {
        names_account(column) || (column.kind != Kind::Email && is_certain(&headings[column.index]))
    };
    if is_chosen {
        columns.iter_mut().filter(|it| holds_ids(it)).for_each(|it| it.kind = Kind::Customer);
        return;
    }
    columns.retain(|column| !holds_ids(column));
    let is_free = |index: &usize| columns.iter().all(|column| column.index != *index);
    let has_no_names = |index: usize| sample.filled(index).all(|cell| !cell.contains(' '));
    let is_only_hope =
        |index: &usize| columns.is_empty() && is_vague(&headings[*index]) && has_no_names(*index);
    let certain = (0..headings.len()).filter(is_free).find(|index| is_certain(&headings[*index]));
    let found = certain.or_else(|| (0..headings.len()).find(is_only_hope));
    columns.extend(found.map(|index| Column { index, kind: Kind::Customer }));
}
