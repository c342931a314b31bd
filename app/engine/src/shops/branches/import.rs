//! Adds all the new branches of a list, or none.

use std::{collections::HashSet, path::Path};

use dibs_domain::{
    branch_form::BranchIndex,
    id::BranchId,
    name,
    refusal::{Code, Reason, Refusal},
    shop::{Branch, MAX_BRANCHES, MAX_NAME_CHARS},
    text,
};
use dibs_infra::{Result, boxed, idempotency};
use dibs_lists::{Unreadable, names};

use crate::{
    list_reader,
    shops::{
        ManagerAuth, ShopsContext,
        activity::{self, Event},
        authorizing, store,
    },
};

/// Holds the names to import: pasted text, a file, or both.
pub struct BranchList<'a> {
    pub pasted: &'a str,
    pub file: Option<&'a Path>,
}

/// Says what became of each of a list's rows.
#[derive(Default)]
pub struct Imported {
    pub added: Vec<Branch>,
    /// The branches that the shop had already. A closed one stays closed.
    pub existing: Vec<Branch>,
    /// The number of rows that repeat an earlier row's name.
    pub repeats: u32,
    /// The number of rows that were left out as titles, headers or totals.
    pub headings: u32,
}

/// Adds the listed branches that the shop does not have yet. One bad row refuses the whole list.
#[boxed]
pub async fn import(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    list: &BranchList<'_>,
    key: Option<&str>,
) -> Result<Imported> {
    let (shop, mut imported) = (auth.shop().id, Imported::default());
    let listed = distinct_names(cx, auth, list, &mut imported).await?;
    let ids = cx.infra.ids.take(listed.len() + 1).await?;
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let first = idempotency::earlier(&mut tx, shop.0, key, &("branches", &listed), ids[0]).await?;
    let branches = store::branches(&mut tx, shop).await?;
    let index = BranchIndex::new(&branches);
    for (name, id) in listed.into_iter().zip(&ids[1..]) {
        match (index.named(&name), first) {
            // A repeated request reports the same branches as added. They are those with ids above
            // the one that the first request stored.
            (Some(branch), Some(first)) if branch.id.0 > first => {
                imported.added.push(branch.clone());
            }
            (Some(branch), _) => imported.existing.push(branch.clone()),
            (None, Some(_)) => {}
            (None, None) => {
                imported.added.push(Branch { id: BranchId(*id), name, is_closed: false });
            }
        }
    }
    if first.is_none() && !imported.added.is_empty() {
        if branches.len() + imported.added.len() > MAX_BRANCHES {
            return Err(too_many().into());
        }
        store::insert_branches(&mut tx, shop, &imported.added).await?;
        let event = Event::BranchesImported { count: imported.added.len() as u32 };
        activity::record(&mut tx, ids[0], auth, None, event)?;
    }
    tx.commit().await.map(|()| imported)
}

/// Reads and validates the list's names, and counts in `imported` the rows that it leaves out.
async fn distinct_names(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    list: &BranchList<'_>,
    imported: &mut Imported,
) -> Result<Vec<String>> {
    let mut sources = Vec::new();
    if text::filled(list.pasted).is_some() {
        sources.push(("names", names::read_pasted(list.pasted)));
    }
    if let Some(file) = list.file {
        let read = list_reader::read_names(&cx.infra, &cx.program, file, auth.shop()).await?;
        sources.push(("file", read));
    }
    let (mut listed, mut seen) = (Vec::new(), HashSet::new());
    for (field, read) in sources {
        let read = read.map_err(|why| unreadable(&why).at(field))?;
        imported.headings += read.headings;
        for (row, typed) in read.rows {
            let name = name::parse(&typed, MAX_NAME_CHARS);
            let name = name.map_err(|why| bad_row(row.into(), &why).at(field))?;
            match seen.insert(name::fold(&name)) {
                true => listed.push(name),
                false => imported.repeats += 1,
            }
        }
    }
    match listed.len() {
        0 => Err(Reason::NoBranchesListed.at("names").into()),
        count if count > MAX_BRANCHES => Err(too_many().into()),
        _ => Ok(listed),
    }
}

fn too_many() -> Refusal {
    Code::Conflict.because(Reason::TooManyBranches { max: MAX_BRANCHES as i64 })
}

fn bad_row(row: i64, why: &Reason) -> Reason {
    match *why {
        Reason::Required => Reason::RowWithoutName { row },
        Reason::TooLong { max } => Reason::RowNameTooLong { row, max },
        _ => Reason::RowUnreadable { row },
    }
}

fn unreadable(why: &Unreadable) -> Reason {
    match *why {
        Unreadable::Empty => Reason::NoBranchesListed,
        Unreadable::TooManyRows { .. } => Reason::TooManyBranches { max: MAX_BRANCHES as i64 },
        Unreadable::UnclosedQuote { row } | Unreadable::RowTooLarge { row } => {
            Reason::RowUnreadable { row: row.into() }
        }
        _ => Reason::FileUnreadable,
    }
}
