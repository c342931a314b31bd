//! API routes for distributions, which send a template to a list.

use axum::extract::Request;
use dibs_domain::{
    id::{DistributionId, TemplateId},
    list_filter::StatusFilterInput,
    text_kind::TextKind,
};
use dibs_engine::{
    distributions::{self, Sending, codes},
    notify::texts,
    shops::ManagerAuth,
};
use dibs_web::{Item, QueryParams, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, Id, List},
    document::Routes,
    request::{Body, IdempotencyKey, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload_list, list_distributions))
        .routes(routes!(generate_codes))
        .routes(routes!(get_distribution))
        .routes(routes!(send_distribution))
        .routes(routes!(cancel_distribution))
        .routes(routes!(erase_distribution))
        .routes(routes!(revoke_distribution))
}

#[derive(Serialize, ToSchema)]
struct Distribution {
    id: DistributionId,
    template_id: TemplateId,
    /// Empty for generated codes.
    file_name: String,
    /// `draft`, `scheduled`, `running`, `done`, `cancelled` or `failed`.
    status: &'static str,
    read: bool,
    rows: u32,
    /// The rows that reading showed will get no coupon.
    problems: u32,
    /// The rows that a filter or a person hid. With `skip_hidden`, they are not among `rows`.
    hidden_rows: u32,
    skip_hidden: bool,
    /// The recipients who refused marketing, and get no message.
    opted_out: u32,
    issued: u32,
    failed: u32,
    /// Its coupons were revoked as a whole. `revoked` counts those of `issued` that this took back.
    recalled: bool,
    revoked: u32,
    revoking: bool,
    notify: bool,
    text: bool,
    /// The most texts that `text` sends: one for each mobile number in a country that may be texted.
    texts: u32,
    send_at: Option<Timestamp>,
    /// When it last changed or made progress.
    updated_at: Timestamp,
    /// Why the file was refused as a whole.
    error: Option<FileError>,
}

#[derive(Serialize, ToSchema)]
pub struct FileError {
    pub cause: &'static str,
    pub detail: String,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form, which is read as a stream")]
struct ListUpload {
    template_id: TemplateId,
    #[schema(format = Binary)]
    file: String,
    send_at: Option<String>,
    notify: Option<bool>,
    /// Text each row that names a mobile number its coupon.
    text: Option<bool>,
    /// Read it, but send nothing yet.
    draft: Option<bool>,
    /// From 1.
    sheet: Option<u32>,
    column: Option<u32>,
    /// Leave out the rows that are hidden.
    skip_hidden: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CodeCount {
    count: i64,
}

impl Distribution {
    fn of(cx: &RequestContext, it: distributions::Distribution, countries: &[String]) -> Self {
        let error =
            |why| FileError { cause: <&str>::from(why), detail: cx.language.unreadable(why) };
        Self {
            id: it.id,
            template_id: it.template,
            status: it.status(cx.engine().now()),
            read: it.is_read,
            rows: it.rows,
            problems: it.faulty,
            hidden_rows: it.survey.hidden_rows,
            skip_hidden: it.choice.skip_hidden,
            opted_out: it.survey.opted_out,
            issued: it.issued,
            failed: it.failed,
            recalled: it.is_recalled,
            revoked: it.revoked,
            revoking: it.is_being_recalled(),
            notify: it.notify,
            text: it.is_texted,
            texts: it.survey.mobiles_in(countries),
            send_at: it.send_at,
            updated_at: it.updated_at,
            error: it.unreadable.as_ref().map(error),
            file_name: it.file_name,
        }
    }
}

async fn current(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: DistributionId,
) -> Answer<Distribution> {
    let it = distributions::get(&cx.engine().distributions, auth, id).await?;
    let countries =
        texts::countries_for(&cx.engine().notify, auth.shop(), TextKind::Coupon).await?;
    answer::ok(Distribution::of(cx, it, &countries))
}

/// Send a template to a list
#[utoipa::path(post, path = "/shops/{shop}/distributions",
    request_body(content = ListUpload, content_type = "multipart/form-data"), responses((status = 202, body = Id)))]
async fn upload_list(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    request: Request,
) -> Answer<Id> {
    answer::accepted(Id::of(cx.upload(&auth, request, key.as_deref()).await?))
}

/// Generate up to a million single-use codes, as a distribution to nobody
#[utoipa::path(post, path = "/shops/{shop}/templates/{id}/codes", request_body = CodeCount, responses((status = 202, body = Id)))]
async fn generate_codes(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    IdempotencyKey(key): IdempotencyKey,
    Body(CodeCount { count }): Body<CodeCount>,
) -> Answer<Id> {
    answer::accepted(Id::of(
        codes::generate(&cx.engine().distributions, &auth, id, count, key.as_deref()).await?,
    ))
}

/// A shop's distributions
#[utoipa::path(get, path = "/shops/{shop}/distributions", params(StatusFilterInput), responses((status = 200, body = List<Distribution>)))]
async fn list_distributions(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(filter): QueryParams<StatusFilterInput>,
    Paging(page): Paging,
) -> Answer<List<Distribution>> {
    let countries =
        texts::countries_for(&cx.engine().notify, auth.shop(), TextKind::Coupon).await?;
    answer::list(
        distributions::list(&cx.engine().distributions, &auth, &filter, page)
            .await?
            .map(|it| Distribution::of(&cx, it, &countries)),
    )
}

/// A distribution
#[utoipa::path(get, path = "/shops/{shop}/distributions/{id}", responses((status = 200, body = Distribution)))]
async fn get_distribution(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<DistributionId>,
) -> Answer<Distribution> {
    current(&cx, &auth, id).await
}

/// Send a draft
#[utoipa::path(post, path = "/shops/{shop}/distributions/{id}/send", request_body = Sending, responses((status = 200, body = Distribution)))]
async fn send_distribution(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<DistributionId>,
    IdempotencyKey(key): IdempotencyKey,
    Body(sending): Body<Sending>,
) -> Answer<Distribution> {
    distributions::send(&cx.engine().distributions, &auth, id, &sending, key.as_deref()).await?;
    current(&cx, &auth, id).await
}

/// Issue no more; what was issued stays valid
#[utoipa::path(post, path = "/shops/{shop}/distributions/{id}/cancel", responses((status = 200, body = Distribution)))]
async fn cancel_distribution(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<DistributionId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Distribution> {
    distributions::cancel(&cx.engine().distributions, &auth, id, key.as_deref()).await?;
    current(&cx, &auth, id).await
}

/// Delete its file, rows and workbooks now
///
/// They are otherwise deleted after 30 days, and count towards the shop's quotas until then. Its
/// coupons and its counts stay. It is a `conflict` until the distribution has ended. Generated codes
/// have no file, and are left as they are.
#[utoipa::path(post, path = "/shops/{shop}/distributions/{id}/erase", responses((status = 200, body = Distribution)))]
async fn erase_distribution(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<DistributionId>,
    _: Body<Nothing>,
) -> Answer<Distribution> {
    distributions::erase(&cx.engine().distributions, &auth, id).await?;
    current(&cx, &auth, id).await
}

/// Issue no more, and revoke its unused coupons; they are done once `revoking` is false
#[utoipa::path(post, path = "/shops/{shop}/distributions/{id}/revoke", responses((status = 200, body = Distribution)))]
async fn revoke_distribution(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<DistributionId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Distribution> {
    distributions::revoke(&cx.engine().distributions, &auth, id, key.as_deref()).await?;
    current(&cx, &auth, id).await
}
