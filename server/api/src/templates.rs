//! API routes for a shop's templates.

use axum::extract::Request;
use dibs_domain::{
    id::{MemberListId, TemplateId},
    spec::TemplateInput,
    template::{Phase, State, Step},
};
use dibs_engine::coupons::templates::{self, TemplateWithStock, photos::PhotoChange};
use dibs_web::{Item, QueryParams, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    guards,
    products::PictureUpload,
    request::{self, Body, IdempotencyKey, Manager, Nothing, Paging, Patch, Search},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_template, list_templates))
        .routes(routes!(get_template, edit_template))
        .routes(routes!(set_template_photo, remove_template_photo))
        .routes(routes!(restock_template))
        .routes(routes!(duplicate_template))
        .routes(routes!(publish_template))
        .routes(routes!(pause_template))
        .routes(routes!(resume_template))
        .routes(routes!(end_template))
}

#[derive(Serialize, ToSchema)]
struct Template {
    id: TemplateId,
    #[serde(flatten)]
    fields: TemplateInput,
    // These four are here so that they are `null` when unset, as the other fields are.
    valid_days: Option<i64>,
    headline: Option<String>,
    item_value: Option<i64>,
    member_list_id: Option<MemberListId>,
    /// The photo's public address.
    photo: Option<String>,
    state: State,
    phase: Phase,
    published_at: Option<Timestamp>,
    issued: u32,
    remaining: u32,
    /// Send it back with an edit, which is then refused if the template has changed since.
    version: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Restock {
    quantity: i64,
}

impl Template {
    fn of(cx: &RequestContext, stocked: TemplateWithStock) -> Self {
        let (version, TemplateWithStock { template, stock }) = (stocked.version(), stocked);
        let mut fields = template.spec.input(stock.total);
        Self {
            id: template.id,
            valid_days: fields.valid_days.take(),
            headline: fields.headline.take(),
            item_value: fields.item_value.take(),
            member_list_id: fields.member_list_id.take(),
            photo: cx.site.photo_link(&template),
            fields,
            state: template.state,
            phase: template.phase(cx.engine().now()),
            published_at: template.published_at,
            issued: stock.issued,
            remaining: stock.remaining(),
            version,
        }
    }
}

/// Make a draft
#[utoipa::path(post, path = "/shops/{shop}/templates", request_body = TemplateInput, responses((status = 201, body = Template)))]
async fn create_template(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<TemplateInput>,
) -> Answer<Template> {
    answer::created(Template::of(
        &cx,
        templates::create(&cx.engine().coupons, &auth, &input, key.as_deref()).await?,
    ))
}

/// A shop's templates
#[utoipa::path(get, path = "/shops/{shop}/templates", params(Search), responses((status = 200, body = List<Template>)))]
async fn list_templates(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(Search { q }): QueryParams<Search>,
    Paging(page): Paging,
) -> Answer<List<Template>> {
    let listed = templates::list(&cx.engine().coupons, &auth, &q.unwrap_or_default(), page).await?;
    answer::list(listed.map(|stocked| Template::of(&cx, stocked)))
}

/// A template
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}", responses((status = 200, body = Template)))]
async fn get_template(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
) -> Answer<Template> {
    answer::ok(Template::of(&cx, templates::get(&cx.engine().coupons, &auth, id).await?))
}

/// Edit a template
///
/// Each field that is sent replaces the one stored, and `null` clears an optional one.
/// `valid_days` and `valid_hours` replace each other.
#[utoipa::path(patch, path = "/shops/{shop}/templates/{id}", request_body = Object, responses((status = 200, body = Template)))]
async fn edit_template(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    Body(patch): Body<Patch>,
) -> Answer<Template> {
    let sets = |name| patch.fields.get(name).is_some_and(|value| !value.is_null());
    let sets_length = sets("valid_days") || sets("valid_hours");
    let rewrite = |mut old: TemplateInput| {
        if sets_length {
            (old.valid_days, old.valid_hours) = (None, None);
        }
        let fields = guards::complete_patch(&patch.fields, old.who, old.allocation);
        Ok(request::patched(&old, &fields)?)
    };
    let edited =
        templates::edit(&cx.engine().coupons, &auth, id, patch.version.as_deref(), rewrite);
    answer::ok(Template::of(&cx, edited.await?))
}

/// Replace a template's photo
#[utoipa::path(put, path = "/shops/{shop}/templates/{id}/photo",
    request_body(content = PictureUpload, content_type = "multipart/form-data"), responses((status = 200, body = Template)))]
async fn set_template_photo(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    request: Request,
) -> Answer<Template> {
    let coupons = &cx.engine().coupons;
    templates::get(coupons, &auth, id).await?;
    let photo = PhotoChange::Set(cx.upload_photo(&auth, request).await?);
    let edited = Box::pin(templates::edit_with_photo(coupons, &auth, id, None, photo, Ok));
    answer::ok(Template::of(&cx, edited.await?))
}

/// Remove a template's photo
#[utoipa::path(delete, path = "/shops/{shop}/templates/{id}/photo", responses((status = 200, body = Template)))]
async fn remove_template_photo(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
) -> Answer<Template> {
    let (coupons, photo) = (&cx.engine().coupons, PhotoChange::Remove);
    let edited = Box::pin(templates::edit_with_photo(coupons, &auth, id, None, photo, Ok));
    answer::ok(Template::of(&cx, edited.await?))
}

/// Add to the stock
#[utoipa::path(post, path = "/shops/{shop}/templates/{id}/restock", request_body = Restock, responses((status = 200, body = Template)))]
async fn restock_template(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    IdempotencyKey(key): IdempotencyKey,
    Body(Restock { quantity }): Body<Restock>,
) -> Answer<Template> {
    answer::ok(Template::of(
        &cx,
        templates::restock(&cx.engine().coupons, &auth, id, quantity, key.as_deref()).await?,
    ))
}

/// Make a draft like this template
#[utoipa::path(post, path = "/shops/{shop}/templates/{id}/duplicate", responses((status = 201, body = Template)))]
async fn duplicate_template(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Template> {
    answer::created(Template::of(
        &cx,
        templates::duplicate(&cx.engine().coupons, &auth, id, key.as_deref()).await?,
    ))
}

macro_rules! steps {
    ($($handler:ident $step:ident $path:literal $summary:literal;)*) => {$(
        #[utoipa::path(post, path = $path, summary = $summary, responses((status = 200, body = Template)))]
        async fn $handler(
            cx: RequestContext,
            Manager(auth): Manager,
            Item(id): Item<TemplateId>,
            IdempotencyKey(key): IdempotencyKey,
            _: Body<Nothing>,
        ) -> Answer<Template> {
            let stocked = templates::step(&cx.engine().coupons, &auth, id, Step::$step, key.as_deref());
            answer::ok(Template::of(&cx, stocked.await?))
        }
    )*};
}

steps! {
    publish_template Publish "/shops/{shop}/templates/{id}/publish" "Publish a draft";
    pause_template Pause "/shops/{shop}/templates/{id}/pause" "Stop grabs and public codes for now";
    resume_template Resume "/shops/{shop}/templates/{id}/resume" "Undo a pause";
    end_template End "/shops/{shop}/templates/{id}/end" "Issue no more; coupons stay valid";
}
