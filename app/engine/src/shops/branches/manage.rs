//! Lists, adds and changes a shop's branches, one at a time.

use dibs_domain::{
    id::BranchId,
    name,
    refusal::{At, Code, Reason},
    shop::{Branch, MAX_BRANCHES, MAX_NAME_CHARS},
};
use dibs_infra::{Page, Paged, Result, boxed, idempotency};
use serde::Deserialize;

use crate::{
    shops::{
        ManagerAuth, ShopsContext, StaffAuth,
        activity::{self, Event},
        authorizing, staff, store,
    },
    versions,
};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BranchChange {
    pub name: Option<String>,
    pub closed: Option<bool>,
    /// A new name is refused if the branch was renamed since this version.
    pub version: Option<String>,
}

pub fn version(branch: &Branch) -> String {
    versions::of(&branch.name)
}

/// Lists the caller's branches that have `part` in their names, newest first.
pub fn list(auth: &StaffAuth, part: &str, page: Page) -> Paged<Branch> {
    page.of(matching(auth, part).cloned().collect(), |branch| branch.id.0)
}

/// Does the same as [`list`] in the order of the names, and only for ids from `since` on.
pub fn search(auth: &StaffAuth, part: &str, since: u64, page: Page) -> Paged<Branch> {
    let mut found = matching(auth, part).filter(|branch| branch.id.0 >= since);
    if let Some(after) = page.after {
        _ = found.find(|branch| branch.id.0 == after);
    }
    page.cut(found.take(page.rows() as usize).cloned().collect(), |branch| branch.id.0)
}

fn matching<'a>(auth: &'a StaffAuth, part: &str) -> impl Iterator<Item = &'a Branch> + use<'a> {
    let part = name::fold(part);
    auth.shop().branches.iter().filter(move |branch| {
        auth.works_at(Some(branch.id))
            && (part.is_empty() || name::fold(&branch.name).contains(&part))
    })
}

#[boxed]
pub async fn add(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    name: &str,
    key: Option<&str>,
) -> Result<Branch> {
    let (shop, name) = (auth.shop().id, name::parse(name, MAX_NAME_CHARS).at("name")?);
    let [id, activity_id] = cx.infra.ids.array().await?;
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let first = idempotency::earlier(&mut tx, shop.0, key, &("branch", &name), id).await?;
    let branch = Branch { id: BranchId(first.unwrap_or(id)), name, is_closed: false };
    if first.is_some() {
        return Ok(branch);
    }
    let branches = store::branches(&mut tx, shop).await?;
    if branches.len() >= MAX_BRANCHES {
        let reason = Reason::TooManyBranches { max: MAX_BRANCHES as i64 };
        return Err(Code::Conflict.because(reason).into());
    }
    require_own_name(&branch, &branches)?;
    store::insert_branches(&mut tx, shop, std::slice::from_ref(&branch)).await?;
    activity::record(
        &mut tx,
        activity_id,
        auth,
        None,
        Event::BranchAdded { name: branch.name.clone() },
    )?;
    tx.commit().await.map(|()| branch)
}

/// Renames, closes or reopens a branch. It cannot close while anyone is limited to it, or is
/// invited to be. So closing never changes what a person may reach.
#[boxed]
pub async fn change(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    id: BranchId,
    change: &BranchChange,
) -> Result<Branch> {
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let mut branch = store::lock_branch(&mut tx, shop, id).await?;
    if let Some(name) = &change.name {
        let name = name::parse(name, MAX_NAME_CHARS).at("name")?;
        versions::check(change.version.as_deref(), &version(&branch), name != branch.name)?;
        branch.name = name;
        require_own_name(&branch, &store::branches(&mut tx, shop).await?)?;
    }
    branch.is_closed = change.closed.unwrap_or(branch.is_closed);
    if branch.is_closed && staff::is_staffed(&mut tx, shop, id).await? {
        return Err(Code::Conflict.because(Reason::BranchStaffed).into());
    }
    store::update_branch(&mut tx, shop, &branch).await?;
    activity::record(
        &mut tx,
        activity_id,
        auth,
        None,
        Event::BranchChanged { name: branch.name.clone() },
    )?;
    tx.commit().await.map(|()| branch.into_inner())
}

/// Refuses a name that another of the shop's branches has. They must have been read under the
/// shop's access lock. No collation that both MySQL and MariaDB have ignores case but not accents.
fn require_own_name(branch: &Branch, branches: &[Branch]) -> Result<()> {
    let folded = name::fold(&branch.name);
    if branches.iter().any(|other| other.id != branch.id && name::fold(&other.name) == folded) {
        return Err(Code::Conflict.because(Reason::BranchTaken).at("name").into());
    }
    Ok(())
}
