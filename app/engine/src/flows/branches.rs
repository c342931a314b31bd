//! The places where a shop has a till.

use dibs_domain::{
    id::BranchId,
    refusal::{At, Code, Reason},
    shop::{Branch, MAX_BRANCHES, MAX_NAME_CHARS},
    text,
};
use serde::Deserialize;

use super::staff::lock_as;
use crate::{
    Engine, Event, ManagerAuth, Page, Paged, Result, StaffAuth,
    mechanisms::{db::Tx, idempotency},
    owners::{activity, shops, staff},
};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BranchChange {
    pub name: Option<String>,
    pub closed: Option<bool>,
}

pub fn list(auth: &StaffAuth, page: Page) -> Paged<Branch> {
    page.of(auth.shop().branches.clone(), |branch| branch.id.0)
}

pub async fn add(
    engine: &Engine,
    auth: &ManagerAuth,
    name: &str,
    key: Option<&str>,
) -> Result<Branch> {
    let (shop, name) = (auth.shop().id, text::line(name, MAX_NAME_CHARS).at("name")?);
    let [id, entry] = engine.ids.array().await?;
    let mut tx = lock_as(engine, auth).await?;
    let first = idempotency::earlier(&mut tx, shop.0, key, &("branch", &name), id).await?;
    let branch = Branch { id: BranchId(first.unwrap_or(id)), name, is_closed: false };
    if first.is_some() {
        return Ok(branch);
    }
    if shops::branches(&mut tx, shop).await?.len() >= MAX_BRANCHES {
        return Err(Code::Conflict.because(Reason::TooMany { max: MAX_BRANCHES as i64 }).into());
    }
    shops::insert_branch(&mut tx, shop, &branch).await?;
    finish(engine, auth, tx, entry, Event::BranchAdded { name: branch.name.clone() })
        .await
        .map(|()| branch)
}

pub async fn change(
    engine: &Engine,
    auth: &ManagerAuth,
    id: BranchId,
    change: &BranchChange,
) -> Result<Branch> {
    let (shop, [entry]) = (auth.shop().id, engine.ids.array().await?);
    let mut tx = lock_as(engine, auth).await?;
    let found = shops::branches(&mut tx, shop).await?.into_iter().find(|branch| branch.id == id);
    let mut branch = found.ok_or(Code::NotFound)?;
    if let Some(name) = &change.name {
        branch.name = text::line(name, MAX_NAME_CHARS).at("name")?;
    }
    branch.is_closed = change.closed.unwrap_or(branch.is_closed);
    if branch.is_closed && staff::is_staffed(&mut tx, shop, id).await? {
        return Err(Code::Conflict.because(Reason::BranchStaffed).into());
    }
    shops::update_branch(&mut tx, &branch).await?;
    finish(engine, auth, tx, entry, Event::BranchChanged { name: branch.name.clone() })
        .await
        .map(|()| branch)
}

async fn finish(
    engine: &Engine,
    auth: &ManagerAuth,
    mut tx: Tx,
    entry: u64,
    event: Event,
) -> Result<()> {
    activity::record(&mut tx, entry, auth, None, event)?;
    tx.commit().await.map(|()| shops::forget(engine, auth.shop().id))
}
