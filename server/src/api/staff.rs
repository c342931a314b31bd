//! API routes for a shop's staff and invitations.

use axum::http::StatusCode;
use dibs_domain::id::{AccountId, InvitationId};
use dibs_engine::flows::staff::{self, Invitation, InvitationInput, Member};
use dibs_web::{Item, Visit};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{self, Answer, List, NoContent},
    request::{Body, IdempotencyKey, Manager, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_staff))
        .routes(routes!(remove_staff))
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
    visit: Visit,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<Member>> {
    answer::list(staff::members(visit.engine(), &auth, page).await?)
}

/// Remove somebody, and the invitations that they made
#[utoipa::path(delete, path = "/shops/{shop}/staff/{id}", responses((status = 204)))]
async fn remove_staff(
    visit: Visit,
    Manager(auth): Manager,
    Item(id): Item<AccountId>,
) -> NoContent {
    staff::remove(visit.engine(), &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make an invitation link
#[utoipa::path(post, path = "/shops/{shop}/invitations", request_body = InvitationInput, responses((status = 201, body = NewInvitation)))]
async fn invite(
    visit: Visit,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<InvitationInput>,
) -> Answer<NewInvitation> {
    let (invitation, token) = staff::invite(visit.engine(), &auth, &input, key.as_deref()).await?;
    answer::created(NewInvitation { invitation, link: visit.site.invitation_link(&token) })
}

/// The invitations that are still open
#[utoipa::path(get, path = "/shops/{shop}/invitations", responses((status = 200, body = List<Invitation>)))]
async fn list_invitations(
    visit: Visit,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<Invitation>> {
    answer::list(staff::invitations(visit.engine(), &auth, page).await?)
}

/// Withdraw an invitation
#[utoipa::path(delete, path = "/shops/{shop}/invitations/{id}", responses((status = 204)))]
async fn withdraw_invitation(
    visit: Visit,
    Manager(auth): Manager,
    Item(id): Item<InvitationId>,
) -> NoContent {
    staff::withdraw(visit.engine(), &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
