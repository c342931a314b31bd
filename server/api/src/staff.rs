//! API routes for a shop's staff and invitations.

use axum::http::StatusCode;
use dibs_domain::id::{AccountId, InvitationId};
use dibs_engine::shops::staff::{self, Invitation, InvitationInput, Member, PostChange};
use dibs_web::{Item, RequestContext};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List, NoContent},
    document::Routes,
    request::{Body, BranchManager, IdempotencyKey, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_staff))
        .routes(routes!(change_staff, remove_staff))
        .routes(routes!(invite, list_invitations))
        .routes(routes!(withdraw_invitation))
}

#[derive(Serialize, ToSchema)]
struct NewInvitation {
    #[serde(flatten)]
    invitation: Invitation,
    /// It works once, and is not shown again.
    link: String,
}

/// Who works in a shop
#[utoipa::path(get, path = "/shops/{shop}/staff", responses((status = 200, body = List<Member>)))]
async fn list_staff(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    Paging(page): Paging,
) -> Answer<List<Member>> {
    answer::list(staff::members(&cx.engine().shops, &auth, page).await?)
}

/// Set the branches that somebody is limited to
#[utoipa::path(patch, path = "/shops/{shop}/staff/{id}", request_body = PostChange, responses((status = 200, body = Member)))]
async fn change_staff(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    Item(id): Item<AccountId>,
    Body(change): Body<PostChange>,
) -> Answer<Member> {
    answer::ok(staff::change(&cx.engine().shops, &auth, id, &change).await?)
}

/// Remove somebody, and the invitations that they made
#[utoipa::path(delete, path = "/shops/{shop}/staff/{id}", responses((status = 204)))]
async fn remove_staff(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    Item(id): Item<AccountId>,
) -> NoContent {
    staff::remove(&cx.engine().shops, &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make an invitation link
#[utoipa::path(post, path = "/shops/{shop}/invitations", request_body = InvitationInput, responses((status = 201, body = NewInvitation)))]
async fn invite(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<InvitationInput>,
) -> Answer<NewInvitation> {
    let (invitation, token) =
        staff::invite(&cx.engine().shops, &auth, &input, key.as_deref()).await?;
    answer::created(NewInvitation { invitation, link: cx.site.invitation_link(&token) })
}

/// The invitations that are still open
#[utoipa::path(get, path = "/shops/{shop}/invitations", responses((status = 200, body = List<Invitation>)))]
async fn list_invitations(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    Paging(page): Paging,
) -> Answer<List<Invitation>> {
    answer::list(staff::invitations(&cx.engine().shops, &auth, page).await?)
}

/// Withdraw an invitation
#[utoipa::path(delete, path = "/shops/{shop}/invitations/{id}", responses((status = 204)))]
async fn withdraw_invitation(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    Item(id): Item<InvitationId>,
) -> NoContent {
    staff::withdraw(&cx.engine().shops, &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
