//! A copy of an account's data, for its owner.

use std::io::Write;

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::{
    Error, Result,
    batcher::MAX_BATCH,
    boxed,
    db::Columns,
    files::{self, Download},
};
use serde_json::{Map, Value, json};
use sqlx::{Column, Row, mysql::MySqlRow};

use super::{context::PrivacyContext, queries};
use crate::identity::{accounts, addresses, links, sessions};

/// Exports an account's data as JSON, in which every value is text, times are UTC and money is in
/// minor units.
#[boxed]
pub async fn export_account(cx: &PrivacyContext, id: AccountId) -> Result<Download> {
    cx.infra.disks.require_temporary(0)?;
    let _permit = cx.export_permits.0.try_acquire().map_err(|_| Code::Busy)?;
    let mut conn = cx.infra.db.conn().await?;
    let (account, emails) =
        (accounts::fresh(&mut conn, id).await?, addresses::of_account(&mut conn, id).await?);
    let head = json!({
        "id": id,
        "kind": account.kind.name(),
        "username": account.username,
        "email": account.email,
        "pending_email": account.pending_email,
        "verified_emails": emails,
        "phone": account.phone,
        "customer": account.customer,
    });
    let file = tempfile::NamedTempFile::new()?;
    let mut out = std::io::BufWriter::new(&file);
    write!(out, "{{\n\"account\": {head}")?;
    let released = links::released_by(&mut conn, id).await?;
    write!(out, ",\n\"former_contacts\": {}", json!(released))?;
    let signed_in = sessions::details(&mut conn, id, None, cx.infra.now()).await?;
    write!(out, ",\n\"sessions\": {}", json!(signed_in))?;
    for &(name, query, key) in queries::LISTS {
        write!(out, ",\n\"{name}\": [")?;
        let mut after = 0;
        loop {
            let select =
                queries::for_account(query, id).then(" AND ").then(key).then(" > ").value(after);
            let select =
                select.then(" ORDER BY ").then(key).then(" LIMIT ").value(MAX_BATCH as u32);
            let rows = select.fetch(&mut conn).await?;
            for row in &rows {
                write!(out, "{}\n  {}", if after == 0 { "" } else { "," }, row_to_json(row)?)?;
                after = row.number::<u64>("id")?;
            }
            if rows.len() < MAX_BATCH {
                break;
            }
            cx.infra.disks.require_temporary(0)?;
        }
        write!(out, "\n]")?;
    }
    writeln!(out, "\n}}")?;
    out.into_inner().map_err(|error| Error::from(error.into_error()))?;
    files::from_disk(file.reopen()?)
}

/// Turns a row into a JSON object, with a field for each column.
fn row_to_json(row: &MySqlRow) -> Result<Value> {
    let field = |name: &str| Ok((name.to_owned(), row.maybe_text(name)?.into()));
    row.columns()
        .iter()
        .map(|column| field(column.name()))
        .collect::<Result<Map<_, _>>>()
        .map(Value::Object)
}
