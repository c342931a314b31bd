//! API routes for member lists, and for sending a template to one.

use axum::http::StatusCode;
use dibs_domain::id::{MemberListId, TemplateId};
use dibs_engine::{
    distributions::{Sending, ToMembers},
    shops::members,
};
use dibs_web::{Item, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, Id, List, NoContent},
    document::Routes,
    request::{Body, IdempotencyKey, Manager, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_member_list, list_member_lists))
        .routes(routes!(get_member_list, rename_member_list, delete_member_list))
        .routes(routes!(send_to_members))
}

#[derive(Serialize, ToSchema)]
struct MemberList {
    id: MemberListId,
    name: String,
    /// How many people are on it.
    members: u32,
    created_at: Timestamp,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemberListName {
    name: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemberSending {
    template_id: TemplateId,
    send_at: Option<String>,
    #[serde(default)]
    notify: bool,
    /// Text each coupon that goes to a mobile number.
    #[serde(default)]
    text: bool,
    /// Send to the number of a member who has an address too.
    #[serde(default)]
    prefer_phone: bool,
    /// Read the members, but send nothing yet.
    #[serde(default)]
    draft: bool,
}

impl MemberList {
    fn of(it: members::MemberList) -> Self {
        Self { id: it.id, members: it.members, created_at: it.created_at, name: it.name }
    }
}

/// Make an empty member list
#[utoipa::path(post, path = "/shops/{shop}/member-lists", request_body = MemberListName, responses((status = 201, body = MemberList)))]
async fn create_member_list(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(MemberListName { name }): Body<MemberListName>,
) -> Answer<MemberList> {
    let made = members::create(&cx.engine().shops, &auth, &name, key.as_deref()).await?;
    answer::created(MemberList::of(made))
}

/// A shop's member lists
#[utoipa::path(get, path = "/shops/{shop}/member-lists", responses((status = 200, body = List<MemberList>)))]
async fn list_member_lists(
    cx: RequestContext,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<MemberList>> {
    let all = members::choices(&cx.engine().shops, &auth).await?;
    answer::list(page.of(all, |it| it.id.0).map(MemberList::of))
}

/// A member list
#[utoipa::path(get, path = "/shops/{shop}/member-lists/{id}", responses((status = 200, body = MemberList)))]
async fn get_member_list(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MemberListId>,
) -> Answer<MemberList> {
    answer::ok(MemberList::of(members::get(&cx.engine().shops, &auth, id).await?))
}

/// Rename a member list
#[utoipa::path(patch, path = "/shops/{shop}/member-lists/{id}", request_body = MemberListName, responses((status = 200, body = MemberList)))]
async fn rename_member_list(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MemberListId>,
    Body(MemberListName { name }): Body<MemberListName>,
) -> Answer<MemberList> {
    answer::ok(MemberList::of(members::rename(&cx.engine().shops, &auth, id, &name).await?))
}

/// Delete a member list, unless an unfinished offer is for its members
#[utoipa::path(delete, path = "/shops/{shop}/member-lists/{id}", responses((status = 204)))]
async fn delete_member_list(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MemberListId>,
) -> NoContent {
    members::delete(&cx.engine().shops, &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Send a template to a list's members, as a distribution
#[utoipa::path(post, path = "/shops/{shop}/member-lists/{id}/distributions", request_body = MemberSending, responses((status = 202, body = Id)))]
async fn send_to_members(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MemberListId>,
    IdempotencyKey(key): IdempotencyKey,
    Body(asked): Body<MemberSending>,
) -> Answer<Id> {
    let MemberSending { template_id, send_at, notify, text, prefer_phone, draft } = asked;
    let sending = (!draft).then_some(Sending { send_at, notify, text, version: None });
    let asked = ToMembers { list: id, template: template_id, prefers_phone: prefer_phone, sending };
    let made = cx.send_to_members(&auth, &asked, key.as_deref()).await?;
    answer::accepted(Id::of(made))
}
