//! API routes that load a file into a member list.

use axum::extract::Request;
use dibs_domain::id::{MemberListId, MemberUploadId, ShopId};
use dibs_engine::{
    distributions::RowFailure,
    shops::members::{self, uploads},
};
use dibs_web::{Item, PathParams, RequestContext};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, Id, List},
    distributions::FileError,
    document::Routes,
    request::{Body, IdempotencyKey, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload_members, list_member_uploads))
        .routes(routes!(get_member_upload))
        .routes(routes!(confirm_member_upload))
        .routes(routes!(cancel_member_upload))
        .routes(routes!(list_member_upload_failures))
}

type AtUpload = PathParams<(ShopId, MemberListId, MemberUploadId)>;

#[derive(Serialize, ToSchema)]
struct MemberUpload {
    id: MemberUploadId,
    file_name: String,
    replace: bool,
    /// `draft`, `running`, `done`, `cancelled` or `failed`.
    status: &'static str,
    /// The whole file has been read, so `rows` and `failed` are final.
    read: bool,
    rows: u32,
    /// The rows that are invalid, or repeat an earlier row's person.
    failed: u32,
    /// The rows that loading has dealt with so far.
    loaded: u32,
    /// The people who were new to the list. With `replace`, all of its people.
    added: u32,
    /// The people who refused marketing.
    opted_out: u32,
    /// Why the file was refused as a whole.
    error: Option<FileError>,
    created_at: Timestamp,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form, which is read as a stream")]
struct MemberFile {
    #[schema(format = Binary)]
    file: String,
    /// Remove the members who are not in the file, all at once when it is loaded.
    replace: Option<bool>,
    /// Read it, but load nothing until it is confirmed.
    draft: Option<bool>,
    /// From 1.
    sheet: Option<u32>,
    column: Option<u32>,
    /// Leave out the rows that are hidden.
    skip_hidden: Option<bool>,
}

impl MemberUpload {
    fn of(cx: &RequestContext, it: uploads::MemberUpload) -> Self {
        let error = |why| FileError {
            cause: <&str>::from(why),
            detail: cx.language.unreadable_members(why),
        };
        Self {
            id: it.id,
            replace: it.replaces,
            status: it.status(),
            read: it.is_read,
            rows: it.rows,
            failed: it.failed(),
            loaded: it.loaded,
            added: it.added,
            opted_out: it.survey.opted_out,
            error: it.unreadable.as_ref().map(error),
            created_at: it.created_at,
            file_name: it.file_name,
        }
    }
}

/// Add a file's people to a member list, or replace its members with them
#[utoipa::path(post, path = "/shops/{shop}/member-lists/{id}/uploads",
    request_body(content = MemberFile, content_type = "multipart/form-data"), responses((status = 202, body = Id)))]
async fn upload_members(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MemberListId>,
    IdempotencyKey(key): IdempotencyKey,
    request: Request,
) -> Answer<Id> {
    answer::accepted(Id::of(cx.upload_members(&auth, id, request, key.as_deref()).await?))
}

/// A member list's uploads
#[utoipa::path(get, path = "/shops/{shop}/member-lists/{id}/uploads", responses((status = 200, body = List<MemberUpload>)))]
async fn list_member_uploads(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MemberListId>,
    Paging(page): Paging,
) -> Answer<List<MemberUpload>> {
    let shops = &cx.engine().shops;
    let list = members::get(shops, &auth, id).await?;
    answer::list(uploads::list(shops, &list, page).await?.map(|it| MemberUpload::of(&cx, it)))
}

/// An upload of members, and its progress
#[utoipa::path(get, path = "/shops/{shop}/member-lists/{id}/uploads/{upload}", responses((status = 200, body = MemberUpload)))]
async fn get_member_upload(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
) -> Answer<MemberUpload> {
    let (_, list, id) = path;
    answer::ok(MemberUpload::of(&cx, cx.member_upload(&auth, list, id).await?))
}

/// Load a draft that has been read
#[utoipa::path(post, path = "/shops/{shop}/member-lists/{id}/uploads/{upload}/confirm", responses((status = 200, body = MemberUpload)))]
async fn confirm_member_upload(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
    _: Body<Nothing>,
) -> Answer<MemberUpload> {
    let (_, list, id) = path;
    let it = cx.member_upload(&auth, list, id).await?;
    uploads::confirm(&cx.engine().shops, &auth, &it, None).await?;
    answer::ok(MemberUpload::of(&cx, cx.member_upload(&auth, list, id).await?))
}

/// Stop an upload; whoever it has already added stays
#[utoipa::path(post, path = "/shops/{shop}/member-lists/{id}/uploads/{upload}/cancel", responses((status = 200, body = MemberUpload)))]
async fn cancel_member_upload(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
    _: Body<Nothing>,
) -> Answer<MemberUpload> {
    let (_, list, id) = path;
    let it = cx.member_upload(&auth, list, id).await?;
    uploads::cancel(&cx.engine().shops, &it).await?;
    answer::ok(MemberUpload::of(&cx, cx.member_upload(&auth, list, id).await?))
}

/// An upload's rows that are `invalid` or a `duplicate`
#[utoipa::path(get, path = "/shops/{shop}/member-lists/{id}/uploads/{upload}/failures", responses((status = 200, body = List<RowFailure>)))]
async fn list_member_upload_failures(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
    Paging(page): Paging,
) -> Answer<List<RowFailure>> {
    let (_, list, id) = path;
    let it = cx.member_upload(&auth, list, id).await?;
    let rows = uploads::failures(&cx.engine().shops, &it, page).await?;
    answer::list(rows.map(|row| RowFailure::new(&row, row.problem().unwrap_or_default())))
}
