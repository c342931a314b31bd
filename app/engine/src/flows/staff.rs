//! Inviting people to work in a shop, and removing them. A pass is read from MySQL for every
//! request, so a removal holds from its commit.

use std::sync::Arc;

use dibs_domain::{
    holder::Actor,
    id::{AccountId, InvitationId, ShopId},
    refusal::{Code, Reason},
    shop::Shop,
    staff::Role,
};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

pub use crate::owners::staff::{Invitation, Member, Post};
use crate::{
    Engine, Event, ManagerAuth, Page, Paged, Result, StaffAuth,
    mechanisms::{db::Tx, idempotency, locks},
    owners::{accounts, activity, api_keys, shops, staff},
};

const INVITATION_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct InvitationInput {
    pub role: Role,
    /// For a cashier: the id or name of the one branch that they work in.
    pub branch: Option<String>,
}

/// Returns the token of its link too, which works once.
pub async fn invite(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &InvitationInput,
    once: Option<&str>,
) -> Result<(Invitation, String)> {
    auth.require(input.role.appointed_by())?;
    let (shop, actor, [id, entry]) = (auth.shop().id, auth.actor(), engine.ids.array().await?);
    let branch = auth.shop().find_branch(input.branch.as_deref())?;
    let post = Post { role: input.role, branch: branch.filter(|_| input.role == Role::Cashier) };
    let mut tx = lock_as(engine, auth).await?;
    let first = idempotency::earlier(&mut tx, shop.0, once, &("invite", input), id).await?;
    let id = InvitationId(first.unwrap_or(id));
    let invitation = Invitation { id, shop, post, expires_at: engine.now() + INVITATION_LIFETIME };
    let token = engine.secret().token_for(id.0, once);
    if first.is_none() {
        let inviter = actor.account().map(|id| id.0).or(actor.key().map(|id| id.0));
        staff::invite(&mut tx, &invitation, &token, inviter).await?;
        let role = <&str>::from(input.role).to_owned();
        activity::record(&mut tx, entry, auth, None, Event::StaffInvited { role })?;
    }
    tx.commit().await.map(|()| (invitation, token))
}

pub async fn withdraw(engine: &Engine, auth: &ManagerAuth, id: InvitationId) -> Result<()> {
    let mut conn = engine.db.conn().await?;
    let invitation = staff::invitation_by_id(&mut conn, auth.shop().id, id).await?;
    auth.require(invitation.post.role.appointed_by())?;
    staff::withdraw(&mut conn, id).await
}

/// What a link offers. Knowing its token is the authority.
pub async fn offer(engine: &Engine, token: &str) -> Result<(Arc<Shop>, Post)> {
    let invitation = staff::invitation(&mut *engine.db.conn().await?, token).await?;
    Ok((shops::get(engine, invitation.shop).await?, invitation.post))
}

/// Somebody who already works there is refused, and leaves the link for whom it was meant.
pub async fn accept(engine: &Engine, account: AccountId, token: &str) -> Result<ShopId> {
    let ((shop, _), [entry]) = (offer(engine, token).await?, engine.ids.array().await?);
    let mut tx = lock(engine, shop.id).await?;
    let Invitation { id, post, .. } = staff::invitation(&mut tx, token).await?;
    if !staff::add(&mut tx, shop.id, account, post).await? {
        return Err(Code::Conflict.because(Reason::AlreadyStaff).into());
    }
    staff::withdraw(&mut tx, id).await?;
    let auth = StaffAuth {
        shop,
        actor: Actor::Account(account),
        power: post.role.power(),
        branch: post.branch,
    };
    let role = <&str>::from(post.role).to_owned();
    activity::record(&mut tx, entry, &auth, None, Event::StaffJoined { role })?;
    tx.commit().await?;
    accounts::forget(engine, account).await;
    Ok(auth.shop().id)
}

pub async fn remove(engine: &Engine, auth: &ManagerAuth, account: AccountId) -> Result<()> {
    let (shop, [entry]) = (auth.shop().id, engine.ids.array().await?);
    let mut tx = lock_as(engine, auth).await?;
    let post = staff::post_of(&mut tx, shop, account).await?.ok_or(Code::NotFound)?;
    auth.require(post.role.appointed_by())?;
    staff::remove(&mut tx, shop, account).await?;
    if !staff::has_owner(&mut tx, shop).await? {
        return Err(Code::Conflict.because(Reason::LastOwner).into());
    }
    staff::withdraw_all_by(&mut tx, shop, account.0).await?;
    let name = accounts::fresh(&mut tx, account).await?.username;
    activity::record(&mut tx, entry, auth, None, Event::StaffRemoved { name })?;
    tx.commit().await?;
    accounts::forget(engine, account).await;
    Ok(())
}

pub async fn members(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<Member>> {
    staff::members(&mut *engine.db.conn().await?, auth.shop().id, page).await
}

pub async fn invitations(
    engine: &Engine,
    auth: &ManagerAuth,
    page: Page,
) -> Result<Paged<Invitation>> {
    staff::invitations(&mut *engine.db.conn().await?, auth.shop().id, page).await
}

/// Begins a change to who has access to a shop. These happen one at a time.
async fn lock(engine: &Engine, shop: ShopId) -> Result<Tx> {
    let mut tx = engine.db.begin().await?;
    locks::take(&mut tx, "staff", shop.0).await.map(|()| tx)
}

/// The same, if the caller still has theirs: a slow request must not outlive a removal.
pub(super) async fn lock_as(engine: &Engine, auth: &StaffAuth) -> Result<Tx> {
    let (shop, mut tx) = (auth.shop().id, lock(engine, auth.shop().id).await?);
    let stands = match auth.actor() {
        Actor::Account(id) => staff::post_of(&mut tx, shop, id)
            .await?
            .is_some_and(|post| post.role.power() >= auth.power),
        Actor::Key(id) => api_keys::get(&mut tx, shop, id).await?.revoked_at.is_none(),
        Actor::System => true,
    };
    if stands { Ok(tx) } else { Err(Code::NotFound.into()) }
}
