//! API routes for shops and their branches.

use dibs_domain::{
    id::{BranchId, ShopId},
    shop::{self, Branch, ShopInput},
};
use dibs_engine::flows::{
    branches::{self, BranchChange},
    shops,
    storefront::{self, Look},
};
use dibs_web::{Item, Visit};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{self, Answer, Id, List},
    request::{self, Body, Caller, IdempotencyKey, Manager, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(open_shop, list_shops))
        .routes(routes!(get_shop, edit_shop))
        .routes(routes!(add_branch, list_branches))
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
}

impl Shop {
    fn of(shop: &shop::Shop) -> Self {
        Self {
            id: shop.id,
            name: shop.name.clone(),
            currency: shop.currency.code(),
            time_zone: shop.zone_name().to_owned(),
            country: shop.country.clone(),
            language: shop.language.tag(),
            colour: Look::of(shop).colour,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewBranch {
    name: String,
}

/// Open a shop
#[utoipa::path(post, path = "/shops", request_body = ShopInput, responses((status = 201, body = Id)))]
async fn open_shop(
    visit: Visit,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<ShopInput>,
) -> Answer<Id> {
    answer::created(Id::of(
        shops::open(visit.engine(), visit.actor()?, &input, key.as_deref()).await?,
    ))
}

/// The shops that the caller works in
#[utoipa::path(get, path = "/shops", responses((status = 200, body = List<Shop>)))]
async fn list_shops(visit: Visit, Paging(page): Paging) -> Answer<List<Shop>> {
    let listed = shops::of_account(visit.engine(), visit.account_id()?, page).await?;
    answer::list(listed.map(|shop| Shop::of(&shop)))
}

/// A shop
#[utoipa::path(get, path = "/shops/{shop}", responses((status = 200, body = Shop)))]
async fn get_shop(Caller(auth): Caller) -> Answer<Shop> {
    answer::ok(Shop::of(auth.shop()))
}

/// Change a shop's `name` or `colour`
#[utoipa::path(patch, path = "/shops/{shop}", request_body = Object, responses((status = 200, body = Shop)))]
async fn edit_shop(
    visit: Visit,
    Manager(auth): Manager,
    Body(patch): Body<Map<String, Value>>,
) -> Answer<Shop> {
    let look = request::patched(&Look::of(auth.shop()), &patch)?;
    answer::ok(Shop::of(&storefront::restyle(visit.engine(), &auth, &look).await?))
}

/// Add a branch
#[utoipa::path(post, path = "/shops/{shop}/branches", request_body = NewBranch, responses((status = 201, body = Branch)))]
async fn add_branch(
    visit: Visit,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(new): Body<NewBranch>,
) -> Answer<Branch> {
    answer::created(branches::add(visit.engine(), &auth, &new.name, key.as_deref()).await?)
}

/// A shop's branches
#[utoipa::path(get, path = "/shops/{shop}/branches", responses((status = 200, body = List<Branch>)))]
async fn list_branches(Caller(auth): Caller, Paging(page): Paging) -> Answer<List<Branch>> {
    answer::list(branches::list(&auth, page))
}

/// Rename, close or reopen a branch
#[utoipa::path(patch, path = "/shops/{shop}/branches/{id}", request_body = BranchChange, responses((status = 200, body = Branch)))]
async fn change_branch(
    visit: Visit,
    Manager(auth): Manager,
    Item(id): Item<BranchId>,
    Body(change): Body<BranchChange>,
) -> Answer<Branch> {
    answer::ok(branches::change(visit.engine(), &auth, id, &change).await?)
}
