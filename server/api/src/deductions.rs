//! API routes that deduct stock and return it.

use dibs_domain::{
    deduction::{Deduction, Return, Units},
    id::ShopId,
};
use dibs_engine::goods::deductions;
use dibs_web::{Item, PathParams, RequestContext};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer},
    document::Routes,
    request::{Body, Caller},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(deduct, get_deduction)).routes(routes!(return_units))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Lines {
    lines: Vec<Units>,
}

/// Take several SKUs out of stock, all or none
#[utoipa::path(put, path = "/shops/{shop}/deductions/{ref}", request_body = Lines,
    responses((status = 201, body = Deduction), (status = 200, description = "A repeat", body = Deduction)))]
async fn deduct(
    cx: RequestContext,
    Caller(auth): Caller,
    Item(reference): Item<String>,
    Body(Lines { lines }): Body<Lines>,
) -> Answer<Deduction> {
    let put = deductions::deduct(&cx.engine().goods, &auth, &reference, &lines).await?;
    answer::made(put.is_new, put.value)
}

/// A deduction, with what has come back
#[utoipa::path(get, path = "/shops/{shop}/deductions/{ref}", responses((status = 200, body = Deduction)))]
async fn get_deduction(
    cx: RequestContext,
    Caller(auth): Caller,
    Item(reference): Item<String>,
) -> Answer<Deduction> {
    answer::ok(deductions::get(&cx.engine().goods, &auth, &reference).await?)
}

/// Put some of a deduction back in stock
#[utoipa::path(put, path = "/shops/{shop}/deductions/{ref}/returns/{return}", request_body = Lines,
    responses((status = 201, body = Return), (status = 200, description = "A repeat", body = Return)))]
async fn return_units(
    cx: RequestContext,
    Caller(auth): Caller,
    PathParams(path): PathParams<(ShopId, String, String)>,
    Body(Lines { lines }): Body<Lines>,
) -> Answer<Return> {
    let (_, of, reference) = path;
    let put = deductions::give_back(&cx.engine().goods, &auth, (&of, &reference), &lines).await?;
    answer::made(put.is_new, put.value)
}
