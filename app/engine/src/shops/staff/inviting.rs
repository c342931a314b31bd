//! Invites people to work in a shop, and lets them join.

use std::sync::Arc;

use dibs_domain::{
    holder::Actor,
    id::{AccountId, InvitationId, ShopId},
    refusal::{Code, Reason},
    shop::Shop,
    staff::Role,
    text,
};
use dibs_infra::{Page, Paged, Result, boxed, idempotency};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{
    invitation_store::{self, Invitation},
    post::Post,
    store,
};
use crate::{
    quotas,
    shops::{
        self, BranchManagerAuth, ShopsContext,
        activity::{self, Event},
        authorizing,
    },
};

const INVITATION_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct InvitationInput {
    pub role: Role,
    /// The id or name of the one branch that a cashier or a manager is limited to.
    pub branch: Option<String>,
    /// The ids or names of the branches that a manager is limited to, besides `branch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branches: Option<Vec<String>>,
}

/// Creates an invitation, and returns it with the token for its link. The link works once.
#[boxed]
pub async fn invite(
    cx: &ShopsContext,
    auth: &BranchManagerAuth,
    input: &InvitationInput,
    idempotency_key: Option<&str>,
) -> Result<(Invitation, String)> {
    let (shop, actor, [id, activity_id]) =
        (auth.shop().id, auth.actor(), cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let all = shops::store::branches(&mut tx, shop).await?;
    // As at the till, a cashier's branch means nothing in a shop that has none.
    let branch = input.branch.as_deref().and_then(text::filled);
    let branch = branch.filter(|_| input.role != Role::Cashier || !all.is_empty());
    let mut typed = input.branches.clone().unwrap_or_default();
    typed.extend(branch.map(str::to_owned));
    let field = if input.branches.is_some() { "branches" } else { "branch" };
    let post = Post::parse(auth, input.role, (field, &typed), &all)?;
    let first =
        idempotency::earlier(&mut tx, shop.0, idempotency_key, &("invite", input), id).await?;
    let id = InvitationId(first.unwrap_or(id));
    let invitation =
        Invitation { id, shop, post, expires_at: cx.infra.now() + INVITATION_LIFETIME };
    let token = cx.infra.secret.token_for(id.0, idempotency_key);
    if first.is_none() {
        quotas::INVITATIONS.require(&mut tx, shop.0, 1).await?;
        let inviter = actor.account().map(|id| id.0).or(actor.key().map(|id| id.0));
        invitation_store::invite(&mut tx, &invitation, &token, inviter).await?;
        let role = <&str>::from(input.role).to_owned();
        activity::record(&mut tx, activity_id, auth, None, Event::StaffInvited { role })?;
    }
    tx.commit().await.map(|()| (invitation, token))
}

/// Lists the open invitations. A manager of some branches sees only those for her cashiers.
#[boxed]
pub async fn invitations(
    cx: &ShopsContext,
    auth: &BranchManagerAuth,
    page: Page,
) -> Result<Paged<Invitation>> {
    let mut conn = cx.infra.db.conn().await?;
    invitation_store::invitations(&mut conn, auth.shop().id, auth.branches(), page).await
}

/// Deletes an invitation, if the caller may give the post that it offers.
#[boxed]
pub async fn withdraw(cx: &ShopsContext, auth: &BranchManagerAuth, id: InvitationId) -> Result<()> {
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    invitation_store::invitation_by_id(&mut tx, auth.shop().id, id)
        .await?
        .post
        .require_under(auth)?;
    invitation_store::withdraw(&mut tx, id).await?;
    tx.commit().await
}

/// Returns the shop and the post that an invitation link offers. Knowing the token is the only
/// authority needed.
#[boxed]
pub async fn offer(cx: &ShopsContext, token: &str) -> Result<(Arc<Shop>, Post)> {
    let invitation = invitation_store::invitation(&mut *cx.infra.db.conn().await?, token).await?;
    Ok((shops::get(cx, invitation.shop).await?, invitation.post))
}

/// Returns the shop that the account joined by this very link, if it still works there.
#[boxed]
pub async fn joined_by(
    cx: &ShopsContext,
    account: AccountId,
    token: &str,
) -> Result<Option<ShopId>> {
    store::joined_by(&mut *cx.infra.db.conn().await?, account, token).await
}

/// Adds the account to the shop's staff, and uses up the invitation. Somebody who already works
/// there is refused, and the link stays valid for the person it was meant for.
#[boxed]
pub async fn accept(cx: &ShopsContext, account: AccountId, token: &str) -> Result<ShopId> {
    let ((shop, _), [activity_id]) = (offer(cx, token).await?, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access(cx, shop.id).await?;
    let Invitation { id, post, .. } = invitation_store::invitation(&mut tx, token).await?;
    if !store::add(&mut tx, shop.id, account, &post, Some(token)).await? {
        return Err(Code::Conflict.because(Reason::AlreadyStaff).into());
    }
    invitation_store::withdraw(&mut tx, id).await?;
    let event = Event::StaffJoined { role: <&str>::from(post.role).to_owned() };
    activity::record_as(&mut tx, activity_id, (shop.id, Actor::Account(account)), None, event)?;
    tx.commit().await.map(|()| shop.id)
}
