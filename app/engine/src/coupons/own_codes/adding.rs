//! Adds a batch of uploaded codes to a template's stock.

use std::collections::HashSet;

use dibs_domain::{claim::Stock, own_code::Fault, spec::MAX_STOCK, template::State};
use dibs_infra::{Result, db::Tx};
use dibs_lists::codes::CodeRow;

use super::store::{
    codes::{self, KeyedCode},
    failures,
    uploads::LockedUpload,
};
use crate::{coupons::templates, stock};

/// Adds the rows' new codes, and reports the other rows. Returns `false` if the template takes no more
/// codes, and the caller must then roll back.
pub async fn add(tx: &mut Tx, upload: &mut LockedUpload, rows: &[CodeRow]) -> Result<bool> {
    let keyed = Vec::from_iter(rows.iter().map(|row| KeyedCode::new(&row.code)));
    let stored = codes::alike(tx, upload.shop, &keyed).await?;
    let mut seen: HashSet<&str> = stored.iter().map(|it| it.code.as_str()).collect();
    let (mut new, mut skipped) = (Vec::new(), Vec::new());
    for (row, code) in rows.iter().zip(&keyed) {
        match fault(row) {
            Some(fault) => skipped.push((row, fault)),
            None if seen.insert(code.code) => new.push(code),
            None => skipped.push((row, Fault::Duplicate)),
        }
    }
    failures::insert(tx, upload, &skipped);
    codes::append(tx, upload, &new).await?;
    upload.failed += skipped.len() as u32;
    upload.added += new.len() as u32;

    // The stock row is locked last, so claims do not wait while the codes are written.
    let (lock, before) = stock::lock(tx, upload.template).await?;
    let (template, _) = templates::current(tx, upload.template).await?;
    let total = before.total + new.len() as u32;
    if template.spec.own_codes.is_none() || template.state == State::Ended || total > MAX_STOCK {
        return Ok(false);
    }
    stock::save(tx, &lock, Stock { total, ..before }).await?;
    Ok(true)
}

/// Returns what the file itself says against handing out a row's code.
fn fault(row: &CodeRow) -> Option<Fault> {
    let used = (row.is_used == Some(true)).then_some(Fault::Used);
    row.fault.or(used).or(row.is_inactive.then_some(Fault::Inactive))
}
