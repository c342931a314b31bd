//! API routes for shops and their branches.

use axum::{extract::Request, http::HeaderMap};
use dibs_domain::{
    id::{BranchId, ShopId},
    shop::{self, ShopInput},
};
use dibs_engine::shops::{
    self, api_keys,
    branches::{self, BranchChange},
    look::{self, Logo, Look},
};
use dibs_web::{Item, PastedBranches, QueryParams, RequestContext, logo_path, shop_path};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, Id, List},
    document::Routes,
    products::PictureUpload,
    request::{self, Body, Caller, IdempotencyKey, Manager, Paging, Patch, Search},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(open_shop, list_shops))
        .routes(routes!(get_shop, edit_shop))
        .routes(routes!(set_logo, remove_logo))
        .routes(routes!(add_branch, list_branches))
        .routes(routes!(import_branches))
        .routes(routes!(change_branch))
}

#[derive(Serialize, ToSchema)]
struct Shop {
    id: ShopId,
    name: String,
    currency: &'static str,
    time_zone: String,
    country: String,
    language: &'static str,
    colour: Option<String>,
    /// The end of `link`. Earlier slugs go on leading to the shop.
    slug: String,
    /// The address of its public page.
    link: String,
    /// The address of its logo, a JPEG.
    logo: Option<String>,
    /// True if its offers are shown on the site's front page.
    is_listed: bool,
    /// True if it was opened as a test shop. That cannot be changed.
    is_test: bool,
    /// Send it back with an edit, which is then refused if the shop has changed since.
    version: String,
}

impl Shop {
    fn of(cx: &RequestContext, shop: &shop::Shop) -> Self {
        let url = |path: String| format!("{}{path}", cx.site.settings.public_url);
        Self {
            id: shop.id,
            name: shop.name.clone(),
            currency: shop.currency.code(),
            time_zone: shop.zone_name().to_owned(),
            country: shop.country.clone(),
            language: shop.language.tag(),
            colour: Look::of(shop).colour,
            slug: shop.slug.clone(),
            link: url(shop_path(shop)),
            logo: logo_path(shop).map(url),
            is_listed: shop.is_listed,
            is_test: shop.is_test,
            version: Look::of(shop).version(),
        }
    }
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the body, which is read as a patch")]
struct ShopChange {
    name: Option<String>,
    slug: Option<String>,
    /// Such as `#c2330f`.
    colour: Option<String>,
    country: Option<String>,
    time_zone: Option<String>,
    /// `en` or `zh-CN`.
    language: Option<String>,
    is_listed: Option<bool>,
    /// The version that was read. The edit is refused if it has changed since.
    version: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Branch {
    id: BranchId,
    name: String,
    /// It keeps its name for the records, and takes no more redemptions.
    closed: bool,
    /// Send it back with a new name, which is then refused if the branch was renamed since.
    version: String,
}

impl Branch {
    fn of(it: shop::Branch) -> Self {
        Self { version: branches::version(&it), id: it.id, name: it.name, closed: it.is_closed }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewBranch {
    name: String,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form, which is read as a stream")]
struct BranchUpload {
    /// One name a line.
    names: Option<String>,
    /// A workbook, or CSV or other text.
    #[schema(format = Binary)]
    file: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ImportedBranches {
    added: Vec<Branch>,
    /// Those that the shop had already. A closed one stays closed.
    existing: Vec<Branch>,
    /// How many rows repeat an earlier one.
    repeats: u32,
    /// How many rows were left out as titles, headers or totals.
    headings: u32,
}

/// Open a shop
#[utoipa::path(post, path = "/shops", request_body = ShopInput, responses((status = 201, body = Id)))]
async fn open_shop(
    cx: RequestContext,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<ShopInput>,
) -> Answer<Id> {
    answer::created(Id::of(
        shops::open(&cx.engine().shops, cx.actor()?, &input, key.as_deref()).await?,
    ))
}

/// The shops that the caller works in, or an API key's own shop
#[utoipa::path(get, path = "/shops", responses((status = 200, body = List<Shop>)))]
async fn list_shops(
    cx: RequestContext,
    headers: HeaderMap,
    Paging(page): Paging,
) -> Answer<List<Shop>> {
    if let (Err(_), Some(key)) = (cx.account_id(), request::bearer(&headers)) {
        let own = vec![api_keys::shop_of(&cx.engine().shops, key).await?];
        return answer::list(page.of(own, |shop| shop.id.0).map(|shop| Shop::of(&cx, &shop)));
    }
    let listed = shops::of_account(&cx.engine().shops, cx.account_id()?, page).await?;
    answer::list(listed.map(|shop| Shop::of(&cx, &shop)))
}

/// A shop
#[utoipa::path(get, path = "/shops/{shop}", responses((status = 200, body = Shop)))]
async fn get_shop(cx: RequestContext, Caller(auth): Caller) -> Answer<Shop> {
    answer::ok(Shop::of(&cx, auth.shop()))
}

/// Change a shop's `name`, `slug`, `colour`, `country`, `time_zone`, `language` or `is_listed`
#[utoipa::path(patch, path = "/shops/{shop}", request_body = ShopChange, responses((status = 200, body = Shop)))]
async fn edit_shop(
    cx: RequestContext,
    Manager(auth): Manager,
    Body(patch): Body<Patch>,
) -> Answer<Shop> {
    let rewrite = |old: Look| Ok(request::patched(&old, &patch.fields)?);
    let edited =
        look::edit(&cx.engine().shops, &auth, patch.version.as_deref(), &rewrite, Logo::Keep);
    answer::ok(Shop::of(&cx, &edited.await?))
}

/// Replace a shop's logo
#[utoipa::path(put, path = "/shops/{shop}/logo",
    request_body(content = PictureUpload, content_type = "multipart/form-data"), responses((status = 200, body = Shop)))]
async fn set_logo(cx: RequestContext, Manager(auth): Manager, request: Request) -> Answer<Shop> {
    answer::ok(Shop::of(&cx, &cx.upload_logo(&auth, request).await?))
}

/// Remove a shop's logo
#[utoipa::path(delete, path = "/shops/{shop}/logo", responses((status = 200, body = Shop)))]
async fn remove_logo(cx: RequestContext, Manager(auth): Manager) -> Answer<Shop> {
    answer::ok(Shop::of(&cx, &look::set_logo(&cx.engine().shops, &auth, Logo::Remove).await?))
}

/// Add a branch
#[utoipa::path(post, path = "/shops/{shop}/branches", request_body = NewBranch, responses((status = 201, body = Branch)))]
async fn add_branch(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(new): Body<NewBranch>,
) -> Answer<Branch> {
    answer::created(Branch::of(
        branches::add(&cx.engine().shops, &auth, &new.name, key.as_deref()).await?,
    ))
}

/// Add all the new branches of a list, or none
#[utoipa::path(post, path = "/shops/{shop}/branches/import",
    request_body(content = BranchUpload, content_type = "multipart/form-data"), responses((status = 200, body = ImportedBranches)))]
async fn import_branches(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    request: Request,
) -> Answer<ImportedBranches> {
    let mut pasted = PastedBranches::default();
    let it = cx.upload_branches(&auth, request, key.as_deref(), &mut pasted).await?;
    answer::ok(ImportedBranches {
        added: it.added.into_iter().map(Branch::of).collect(),
        existing: it.existing.into_iter().map(Branch::of).collect(),
        repeats: it.repeats,
        headings: it.headings,
    })
}

/// A shop's branches
#[utoipa::path(get, path = "/shops/{shop}/branches", params(Search), responses((status = 200, body = List<Branch>)))]
async fn list_branches(
    Caller(auth): Caller,
    QueryParams(Search { q }): QueryParams<Search>,
    Paging(page): Paging,
) -> Answer<List<Branch>> {
    answer::list(branches::list(&auth, &q.unwrap_or_default(), page).map(Branch::of))
}

/// Rename, close or reopen a branch
#[utoipa::path(patch, path = "/shops/{shop}/branches/{id}", request_body = BranchChange, responses((status = 200, body = Branch)))]
async fn change_branch(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<BranchId>,
    Body(change): Body<BranchChange>,
) -> Answer<Branch> {
    answer::ok(Branch::of(branches::change(&cx.engine().shops, &auth, id, &change).await?))
}
