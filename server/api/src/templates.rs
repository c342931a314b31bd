//! API routes for a shop's templates.

use std::collections::HashMap;

use axum::{extract::Request, http::StatusCode};
use dibs_domain::{
    id::{MemberListId, TemplateId},
    list_filter::StatusFilterInput,
    spec::TemplateInput,
    template::{Phase, State, Step},
};
use dibs_engine::{
    checkout::budgets,
    coupons::templates::{self, TemplateWithStock, photos::PhotoChange},
    last_change,
    shops::ManagerAuth,
};
use dibs_web::{Failure, Item, QueryParams, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List, NoContent},
    document::Routes,
    guards,
    products::PictureUpload,
    request::{self, Body, IdempotencyKey, Manager, Nothing, Paging, Patch, Search},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_template, list_templates))
        .routes(routes!(get_template, edit_template, delete_template))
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
    // These seven are here so that they are `null` when unset, as the other fields are.
    valid_days: Option<i64>,
    headline: Option<String>,
    item_value: Option<i64>,
    member_list_id: Option<MemberListId>,
    min_quantity: Option<i64>,
    own_code_link: Option<String>,
    budget: Option<i64>,
    /// The budget, less the discounts of the orders that are held or confirmed.
    budget_left: Option<i64>,
    /// The photo's public address.
    photo: Option<String>,
    state: State,
    phase: Phase,
    published_at: Option<Timestamp>,
    /// When it was last edited, restocked, drawn or moved to another state. Issuing leaves it.
    updated_at: Timestamp,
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
    /// Describes one template, after reading what is left of its budget if it has one.
    async fn read(
        cx: &RequestContext,
        auth: &ManagerAuth,
        stocked: TemplateWithStock,
    ) -> Result<Self, Failure> {
        let left = budgets::left(&cx.engine().checkout, auth, &[&stocked.template]).await?;
        Ok(Self::of(cx, stocked, &left))
    }

    fn of(
        cx: &RequestContext,
        stocked: TemplateWithStock,
        budgets_left: &HashMap<TemplateId, i64>,
    ) -> Self {
        let (version, TemplateWithStock { template, stock }) = (stocked.version(), stocked);
        let mut fields = template.spec.input(stock.total);
        // An input leaves out these defaults, and an answer spells them out.
        for list in [&mut fields.tags, &mut fields.except_skus, &mut fields.except_tags] {
            list.get_or_insert_default();
        }
        fields.first_order_only.get_or_insert_default();
        fields.own_codes.get_or_insert_default();
        fields.min_spend_counts = Some(template.spec.value.conditions.min_spend_counts);
        Self {
            id: template.id,
            valid_days: fields.valid_days.take(),
            headline: fields.headline.take(),
            item_value: fields.item_value.take(),
            member_list_id: fields.member_list_id.take(),
            min_quantity: fields.min_quantity.take(),
            own_code_link: fields.own_code_link.take(),
            budget: fields.budget.take(),
            budget_left: budgets_left.get(&template.id).copied(),
            photo: cx.site.photo_link(&template),
            fields,
            state: template.state,
            phase: template.phase(cx.engine().now()),
            published_at: template.published_at,
            updated_at: last_change(template.id.0, template.updated_at),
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
    let stocked = templates::create(&cx.engine().coupons, &auth, &input, key.as_deref());
    answer::created(Template::read(&cx, &auth, stocked.await?).await?)
}

/// A shop's templates
#[utoipa::path(get, path = "/shops/{shop}/templates", params(Search, StatusFilterInput), responses((status = 200, body = List<Template>)))]
async fn list_templates(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(Search { q }): QueryParams<Search>,
    QueryParams(filter): QueryParams<StatusFilterInput>,
    Paging(page): Paging,
) -> Answer<List<Template>> {
    let search = q.unwrap_or_default();
    let listed = templates::list(&cx.engine().coupons, &auth, &search, &filter, page).await?;
    let all = Vec::from_iter(listed.items.iter().map(|stocked| &stocked.template));
    let left = budgets::left(&cx.engine().checkout, &auth, &all).await?;
    answer::list(listed.map(|stocked| Template::of(&cx, stocked, &left)))
}

/// A template
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}", responses((status = 200, body = Template)))]
async fn get_template(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
) -> Answer<Template> {
    let stocked = templates::get(&cx.engine().coupons, &auth, id);
    answer::ok(Template::read(&cx, &auth, stocked.await?).await?)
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
    answer::ok(Template::read(&cx, &auth, edited.await?).await?)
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
    answer::ok(Template::read(&cx, &auth, edited.await?).await?)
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
    answer::ok(Template::read(&cx, &auth, edited.await?).await?)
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
    let stocked = templates::restock(&cx.engine().coupons, &auth, id, quantity, key.as_deref());
    answer::ok(Template::read(&cx, &auth, stocked.await?).await?)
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
    let stocked = templates::duplicate(&cx.engine().coupons, &auth, id, key.as_deref());
    answer::created(Template::read(&cx, &auth, stocked.await?).await?)
}

/// Delete a draft
///
/// This makes room in the shop's quota of drafts. It is a `conflict` if the template has been
/// published, or if a distribution, a series or an upload of own codes names it.
#[utoipa::path(delete, path = "/shops/{shop}/templates/{id}", responses((status = 204)))]
async fn delete_template(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
) -> NoContent {
    templates::delete_draft(&cx.engine().coupons, &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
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
            answer::ok(Template::read(&cx, &auth, stocked.await?).await?)
        }
    )*};
}

steps! {
    publish_template Publish "/shops/{shop}/templates/{id}/publish" "Publish a draft";
    pause_template Pause "/shops/{shop}/templates/{id}/pause" "Stop grabs, public codes and automatic offers for now";
    resume_template Resume "/shops/{shop}/templates/{id}/resume" "Undo a pause";
    end_template End "/shops/{shop}/templates/{id}/end" "Issue no more; coupons stay valid";
}
