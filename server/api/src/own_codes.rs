//! API routes that upload a template's own codes, and the ones that were used.

use axum::extract::Request;
use dibs_domain::id::{OwnCodeUploadId, ShopId, TemplateId};
use dibs_engine::coupons::own_codes;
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
        .routes(routes!(upload_own_codes, list_own_code_uploads))
        .routes(routes!(get_own_code_upload))
        .routes(routes!(cancel_own_code_upload))
        .routes(routes!(list_own_code_failures))
}

type AtUpload = PathParams<(ShopId, TemplateId, OwnCodeUploadId)>;

#[derive(Serialize, ToSchema)]
struct OwnCodeUpload {
    id: OwnCodeUploadId,
    file_name: String,
    /// The file lists codes that were used.
    used: bool,
    /// `running`, `done`, `cancelled` or `failed`.
    status: &'static str,
    /// The rows that have been dealt with so far.
    rows: u32,
    /// The codes that were added to the stock.
    added: u32,
    /// The coupons that were marked as used.
    marked: u32,
    /// The used codes that nobody had been given, and that left the stock.
    withdrawn: u32,
    /// The rows that were skipped, which `failures` lists.
    failed: u32,
    /// Why the file was refused as a whole.
    error: Option<FileError>,
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
struct OwnCodeFailure {
    /// As a spreadsheet numbers it.
    row: u32,
    value: String,
    /// `duplicate`, `invalid`, `lost_digits`, `used`, `inactive`, `unknown` or `revoked`.
    code: &'static str,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form, which is read as a stream")]
struct OwnCodeFile {
    #[schema(format = Binary)]
    file: String,
    /// Mark the file's codes as used, instead of adding them.
    used: Option<bool>,
}

impl OwnCodeUpload {
    fn of(cx: &RequestContext, it: own_codes::OwnCodeUpload) -> Self {
        let error =
            |why| FileError { cause: <&str>::from(why), detail: cx.language.unreadable_codes(why) };
        Self {
            id: it.id,
            used: it.marks_used,
            status: it.state.into(),
            rows: it.rows,
            added: it.added,
            marked: it.marked,
            withdrawn: it.withdrawn,
            failed: it.failed,
            error: it.unreadable.as_ref().map(error),
            created_at: it.created_at,
            file_name: it.file_name,
        }
    }
}

/// Add your own store's codes to a template's stock, or mark those that were used
///
/// The template must have `own_codes`, or else have a stock of 0 and have issued nothing. Each of its
/// coupons gets one of the codes as its `own_code`. A code that the shop has uploaded before is
/// skipped, and listed among the upload's failures.
#[utoipa::path(post, path = "/shops/{shop}/templates/{id}/own-codes",
    request_body(content = OwnCodeFile, content_type = "multipart/form-data"), responses((status = 202, body = Id)))]
async fn upload_own_codes(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    IdempotencyKey(key): IdempotencyKey,
    request: Request,
) -> Answer<Id> {
    answer::accepted(Id::of(cx.upload_own_codes(&auth, id, request, key.as_deref()).await?))
}

/// A template's uploads of own codes
///
/// The newest comes first.
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}/own-codes", responses((status = 200, body = List<OwnCodeUpload>)))]
async fn list_own_code_uploads(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    Paging(page): Paging,
) -> Answer<List<OwnCodeUpload>> {
    let uploads = own_codes::list(&cx.engine().coupons, &auth, id, page).await?;
    answer::list(uploads.map(|it| OwnCodeUpload::of(&cx, it)))
}

/// An upload of own codes, and its progress
///
/// Its counts are final once its `status` is no longer `running`.
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}/own-codes/{upload}", responses((status = 200, body = OwnCodeUpload)))]
async fn get_own_code_upload(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
) -> Answer<OwnCodeUpload> {
    let (_, template, id) = path;
    answer::ok(OwnCodeUpload::of(&cx, cx.own_code_upload(&auth, template, id).await?))
}

/// Stop an upload of own codes
///
/// What it has already added or marked stays.
#[utoipa::path(post, path = "/shops/{shop}/templates/{id}/own-codes/{upload}/cancel", responses((status = 200, body = OwnCodeUpload)))]
async fn cancel_own_code_upload(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
    _: Body<Nothing>,
) -> Answer<OwnCodeUpload> {
    let (_, template, id) = path;
    let it = cx.own_code_upload(&auth, template, id).await?;
    own_codes::cancel(&cx.engine().coupons, &it).await?;
    answer::ok(OwnCodeUpload::of(&cx, cx.own_code_upload(&auth, template, id).await?))
}

/// The rows that an upload of own codes skipped
///
/// They come in the file's own order, and are kept for 30 days.
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}/own-codes/{upload}/failures", responses((status = 200, body = List<OwnCodeFailure>)))]
async fn list_own_code_failures(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): AtUpload,
    Paging(page): Paging,
) -> Answer<List<OwnCodeFailure>> {
    let (_, template, id) = path;
    let it = cx.own_code_upload(&auth, template, id).await?;
    let rows = own_codes::failures(&cx.engine().coupons, &it, page).await?;
    answer::list(rows.map(|it| OwnCodeFailure {
        row: it.row,
        code: it.fault.into(),
        value: it.value,
    }))
}
