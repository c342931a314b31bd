//! Lists, moves and removes a shop's staff. A person's post is read from MySQL for every request,
//! so a change takes effect as soon as it commits.

use dibs_domain::{
    id::AccountId,
    refusal::{Code, Reason},
};
use dibs_infra::{Page, Paged, Result, boxed, db::Tx, locks};
use serde::Deserialize;

use super::{
    invitation_store,
    post::Post,
    store::{self, Member},
};
use crate::{
    identity::accounts,
    shops::{
        self, BranchManagerAuth, ShopsContext,
        activity::{self, Event},
        authorizing,
    },
    versions,
};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PostChange {
    /// The ids or names of the branches to limit the person to. Empty means the whole shop.
    pub branches: Vec<String>,
    /// The change is refused if the person's post has changed since this version.
    pub version: Option<String>,
}

/// Sets the branches that a person is limited to. If they lose any, the invitations that they made
/// are withdrawn, since those may be for what they lost.
#[boxed]
pub async fn change(
    cx: &ShopsContext,
    auth: &BranchManagerAuth,
    account: AccountId,
    change: &PostChange,
) -> Result<Member> {
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let old = store::post_of(&mut tx, shop, account).await?.ok_or(Code::NotFound)?;
    old.require_under(auth)?;
    let all = shops::store::branches(&mut tx, shop).await?;
    let new = Post::parse(auth, old.role, ("branches", &change.branches), &all)?;
    versions::check(change.version.as_deref(), &old.version(), new != old)?;
    let name = accounts::fresh(&mut tx, account).await?.into_name();
    if new != old {
        store::set_branches(&mut tx, shop, account, &new).await?;
        let loses_one = old.branches.iter().any(|id| !new.branches.contains(id));
        if !new.branches.is_empty() && (old.branches.is_empty() || loses_one) {
            invitation_store::withdraw_all_by(&mut tx, shop, account.0).await?;
        }
        let event = Event::StaffMoved { name: name.clone() };
        activity::record(&mut tx, activity_id, auth, None, event)?;
    }
    tx.commit().await.map(|()| Member::new(account, name, new))
}

/// Removes a person from the staff, and withdraws the invitations that they made. The last owner
/// cannot be removed.
#[boxed]
pub async fn remove(cx: &ShopsContext, auth: &BranchManagerAuth, account: AccountId) -> Result<()> {
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let post = store::post_of(&mut tx, shop, account).await?.ok_or(Code::NotFound)?;
    post.require_under(auth)?;
    store::delete(&mut tx, shop, account).await?;
    if !store::has_owner(&mut tx, shop).await? {
        return Err(Code::Conflict.because(Reason::LastOwner).into());
    }
    invitation_store::withdraw_all_by(&mut tx, shop, account.0).await?;
    let name = accounts::fresh(&mut tx, account).await?.into_name();
    activity::record(&mut tx, activity_id, auth, None, Event::StaffRemoved { name })?;
    tx.commit().await?;
    Ok(())
}

/// Lists the staff. A manager of some branches sees only the cashiers of those.
#[boxed]
pub async fn members(
    cx: &ShopsContext,
    auth: &BranchManagerAuth,
    page: Page,
) -> Result<Paged<Member>> {
    store::members(&mut *cx.infra.db.conn().await?, auth.shop().id, auth.branches(), page).await
}

/// Returns one of those whom [`members`] lists.
#[boxed]
pub async fn member(cx: &ShopsContext, auth: &BranchManagerAuth, id: AccountId) -> Result<Member> {
    let mut conn = cx.infra.db.conn().await?;
    let post = store::post_of(&mut conn, auth.shop().id, id).await?;
    let post =
        post.filter(|post| auth.manages_shop() || post.is_under(auth)).ok_or(Code::NotFound)?;
    Ok(Member::new(id, accounts::fresh(&mut conn, id).await?.into_name(), post))
}

/// Removes an account that is being deleted from every shop, unless one would be left ownerless.
pub async fn leave_all_shops(tx: &mut Tx, account: AccountId) -> Result<()> {
    for shop in store::shops_of(tx, account).await? {
        locks::take(tx, "staff", shop.0).await?;
        store::delete(tx, shop, account).await?;
        invitation_store::withdraw_all_by(tx, shop, account.0).await?;
        if !store::has_owner(tx, shop).await? {
            let name = shops::fresh(tx, shop).await?.name;
            return Err(Code::Conflict.because(Reason::OwnsShop { name }).into());
        }
    }
    Ok(())
}
