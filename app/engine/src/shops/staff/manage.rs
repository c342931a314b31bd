//! Invites people to work in a shop, and removes them. A person's role is read from MySQL for every
//! request, so a removal takes effect as soon as it commits.

use std::sync::Arc;

use dibs_domain::{
    holder::Actor,
    id::{AccountId, InvitationId, ShopId},
    refusal::{Code, Reason},
    shop::Shop,
    staff::Role,
};
use dibs_infra::{Page, Paged, Result, boxed, db::Tx, idempotency, locks};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::store::{self, Invitation, Member, Post};
use crate::{
    identity::accounts,
    shops::{
        self, ManagerAuth, ShopsContext, StaffAuth,
        activity::{self, Event},
        authorizing,
    },
};

const INVITATION_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct InvitationInput {
    pub role: Role,
    /// For a cashier: the id or name of the one branch that they work in.
    pub branch: Option<String>,
}

/// Creates an invitation, and returns it with the token for its link. The link works once.
#[boxed]
pub async fn invite(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    input: &InvitationInput,
    idempotency_key: Option<&str>,
) -> Result<(Invitation, String)> {
    auth.require(input.role.appointed_by())?;
    let (shop, actor, [id, activity_id]) =
        (auth.shop().id, auth.actor(), cx.infra.ids.array().await?);
    let branch = auth.shop().find_branch(input.branch.as_deref())?;
    let post = Post { role: input.role, branch: branch.filter(|_| input.role == Role::Cashier) };
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let first =
        idempotency::earlier(&mut tx, shop.0, idempotency_key, &("invite", input), id).await?;
    let id = InvitationId(first.unwrap_or(id));
    let invitation =
        Invitation { id, shop, post, expires_at: cx.infra.now() + INVITATION_LIFETIME };
    let token = cx.infra.secret.token_for(id.0, idempotency_key);
    if first.is_none() {
        let inviter = actor.account().map(|id| id.0).or(actor.key().map(|id| id.0));
        store::invite(&mut tx, &invitation, &token, inviter).await?;
        let role = <&str>::from(input.role).to_owned();
        activity::record(&mut tx, activity_id, auth, None, Event::StaffInvited { role })?;
    }
    tx.commit().await.map(|()| (invitation, token))
}

/// Deletes an invitation, if the caller may appoint the role that it offers.
#[boxed]
pub async fn withdraw(cx: &ShopsContext, auth: &ManagerAuth, id: InvitationId) -> Result<()> {
    let mut conn = cx.infra.db.conn().await?;
    let invitation = store::invitation_by_id(&mut conn, auth.shop().id, id).await?;
    auth.require(invitation.post.role.appointed_by())?;
    store::withdraw(&mut conn, id).await
}

/// Returns the shop and the post that an invitation link offers. Knowing the token is the only
/// authority needed.
#[boxed]
pub async fn offer(cx: &ShopsContext, token: &str) -> Result<(Arc<Shop>, Post)> {
    let invitation = store::invitation(&mut *cx.infra.db.conn().await?, token).await?;
    Ok((shops::get(cx, invitation.shop).await?, invitation.post))
}

/// Adds the account to the shop's staff, and uses up the invitation. Somebody who already works
/// there is refused, and the link stays valid for the person it was meant for.
#[boxed]
pub async fn accept(cx: &ShopsContext, account: AccountId, token: &str) -> Result<ShopId> {
    let ((shop, _), [activity_id]) = (offer(cx, token).await?, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access(cx, shop.id).await?;
    let Invitation { id, post, .. } = store::invitation(&mut tx, token).await?;
    if !store::add(&mut tx, shop.id, account, post).await? {
        return Err(Code::Conflict.because(Reason::AlreadyStaff).into());
    }
    store::withdraw(&mut tx, id).await?;
    let auth = StaffAuth {
        shop,
        actor: Actor::Account(account),
        permission: post.role.permission(),
        branch: post.branch,
    };
    let role = <&str>::from(post.role).to_owned();
    activity::record(&mut tx, activity_id, &auth, None, Event::StaffJoined { role })?;
    tx.commit().await?;
    Ok(auth.shop().id)
}

/// Removes a person from the staff, and withdraws the invitations that they made. The last owner
/// cannot be removed.
#[boxed]
pub async fn remove(cx: &ShopsContext, auth: &ManagerAuth, account: AccountId) -> Result<()> {
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let post = store::post_of(&mut tx, shop, account).await?.ok_or(Code::NotFound)?;
    auth.require(post.role.appointed_by())?;
    store::delete(&mut tx, shop, account).await?;
    if !store::has_owner(&mut tx, shop).await? {
        return Err(Code::Conflict.because(Reason::LastOwner).into());
    }
    store::withdraw_all_by(&mut tx, shop, account.0).await?;
    let name = accounts::fresh(&mut tx, account).await?.username;
    activity::record(&mut tx, activity_id, auth, None, Event::StaffRemoved { name })?;
    tx.commit().await?;
    Ok(())
}

#[boxed]
pub async fn members(cx: &ShopsContext, auth: &ManagerAuth, page: Page) -> Result<Paged<Member>> {
    store::members(&mut *cx.infra.db.conn().await?, auth.shop().id, page).await
}

#[boxed]
pub async fn invitations(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    page: Page,
) -> Result<Paged<Invitation>> {
    store::invitations(&mut *cx.infra.db.conn().await?, auth.shop().id, page).await
}

/// Removes an account that is being deleted from every shop, unless one would be left ownerless.
pub async fn leave_all_shops(tx: &mut Tx, account: AccountId) -> Result<()> {
    for shop in store::shops_of(tx, account).await? {
        locks::take(tx, "staff", shop.0).await?;
        store::delete(tx, shop, account).await?;
        store::withdraw_all_by(tx, shop, account.0).await?;
        if !store::has_owner(tx, shop).await? {
            let name = shops::fresh(tx, shop).await?.name;
            return Err(Code::Conflict.because(Reason::OwnsShop { name }).into());
        }
    }
    Ok(())
}
