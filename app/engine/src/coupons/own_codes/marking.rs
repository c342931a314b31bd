//! Marks a batch of codes that the shop's own store says were used.

use std::collections::{BTreeSet, HashMap};

use dibs_domain::{
    claim::Stock,
    coupon::{Coupon, Status},
    own_code::Fault,
};
use dibs_infra::{
    Result,
    db::{self, Tx},
};
use dibs_lists::codes::CodeRow;

use super::store::{
    codes::{self, KeyedCode, StoredCode},
    failures, issues,
    uploads::LockedUpload,
};
use crate::{coupons::store::spending, stock};

/// Marks the rows' coupons as used, and takes out of the stock any code that nobody has been given. A
/// row that has no code, that says its code is unused, or that was marked before, changes nothing.
pub async fn mark(tx: &mut Tx, upload: &mut LockedUpload, rows: &[CodeRow]) -> Result<()> {
    let (numbered, mut skipped) = look_up(tx, upload, rows).await?;
    let checkout = spending::lock_checkout(tx, upload.shop);
    let (lock, before) = stock::lock(tx, upload.template).await?;
    let numbers = Vec::from_iter(numbered.iter().map(|(_, number)| *number));
    let mut given = issues::coupons(tx, upload.template, &numbers).await?;

    let (mut marked, mut ungiven) = (Vec::<Coupon>::new(), BTreeSet::new());
    for (row, number) in numbered {
        match given.get_mut(&number) {
            None => _ = ungiven.insert(number),
            Some(coupon) if coupon.state == Status::Revoked => skipped.push((row, Fault::Revoked)),
            Some(coupon) if coupon.state == Status::Used => {}
            Some(coupon) => {
                coupon.state = Status::Used;
                marked.push(coupon.clone());
            }
        }
    }
    let now = db::now(tx).await?;
    spending::save_states(tx, &checkout, &Vec::from_iter(&marked), now);
    if !ungiven.is_empty() {
        codes::withdraw(tx, upload, &ungiven).await?;
        let total = before.total - ungiven.len() as u32;
        stock::save(tx, &lock, Stock { total, ..before }).await?;
    }
    failures::insert(tx, upload, &skipped);
    upload.marked += marked.len() as u32;
    upload.withdrawn += ungiven.len() as u32;
    upload.failed += skipped.len() as u32;
    Ok(())
}

/// The rows whose codes are the template's, each with its code's number, and the rows to report.
type Sorted<'a> = (Vec<(&'a CodeRow, u32)>, Vec<(&'a CodeRow, Fault)>);

/// Finds the codes that the rows say were used.
async fn look_up<'a>(
    tx: &mut Tx,
    upload: &LockedUpload,
    rows: &'a [CodeRow],
) -> Result<Sorted<'a>> {
    let says_used = |row: &&CodeRow| !row.code.is_empty() && row.is_used != Some(false);
    let used = Vec::from_iter(rows.iter().filter(says_used));
    let keyed = Vec::from_iter(used.iter().map(|row| KeyedCode::new(&row.code)));
    let mut by_case = HashMap::<String, Vec<StoredCode>>::new();
    for stored in codes::alike(tx, upload.shop, &keyed).await? {
        by_case.entry(stored.code.to_lowercase()).or_default().push(stored);
    }
    let (mut numbered, mut skipped) = (Vec::new(), Vec::new());
    for row in used {
        let alike = by_case.get(&row.code.to_lowercase()).map_or(&[][..], Vec::as_slice);
        // A store's reports may change a code's case, so one that nothing else could be counts too.
        let exact = alike.iter().find(|it| it.code == row.code);
        let found = exact.or(alike.first().filter(|_| alike.len() == 1));
        match found.filter(|it| it.template == upload.template) {
            Some(stored) => numbered.extend(stored.number.map(|number| (row, number))),
            None => skipped.push((row, row.fault.unwrap_or(Fault::Unknown))),
        }
    }
    Ok((numbered, skipped))
}
