//! A shop's templates.

use axum::{
    Router,
    routing::{get, post},
};
use dibs_domain::{
    id::{ShopId, TemplateId},
    refusal::Code,
    spec::TemplateInput,
};
use dibs_engine::flows::publishing;
use dibs_web::{Params, Route, Site, Staff, Visit};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    Outcome,
    request::{self, Body, IdempotencyKey, Nothing, Paging},
    shapes,
};

type Address = Route<(ShopId, TemplateId)>;

pub fn routes() -> Router<Site> {
    let one = Router::new()
        .route("/", get(show).patch(edit))
        .route("/coupons", get(coupons))
        .route("/restock", post(restock))
        .route("/duplicate", post(duplicate))
        .route("/{step}", post(step));
    Router::new()
        .route("/shops/{shop}/templates", get(list).post(create))
        .nest("/shops/{shop}/templates/{id}", one)
}

async fn create(
    visit: Visit,
    Staff(access): Staff,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<TemplateInput>,
) -> Outcome {
    let stocked = publishing::create(visit.engine(), &access, &input, key.as_deref()).await?;
    shapes::created(shapes::template(&visit.site, &stocked))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    q: String,
}

async fn list(
    visit: Visit,
    Staff(access): Staff,
    Params(search): Params<Search>,
    Paging(page): Paging,
) -> Outcome {
    let listed = publishing::list(visit.engine(), &access, &search.q, page).await?;
    shapes::list(listed, |stocked| shapes::template(&visit.site, stocked))
}

async fn show(visit: Visit, Staff(access): Staff, Route((_, id)): Address) -> Outcome {
    shapes::ok(shapes::template(&visit.site, &publishing::get(visit.engine(), &access, id).await?))
}

/// Each field that is sent replaces the one stored, and `null` clears an optional one.
async fn edit(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    Body(patch): Body<Map<String, Value>>,
) -> Outcome {
    let rewrite = |old: TemplateInput| {
        let mut fields = json!(old).as_object().cloned().unwrap_or_default();
        fields.extend(patch.clone());
        Ok(request::read(fields)?)
    };
    let stocked = publishing::edit(visit.engine(), &access, id, rewrite).await?;
    shapes::ok(shapes::template(&visit.site, &stocked))
}

async fn step(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id, step)): Route<(ShopId, TemplateId, String)>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Outcome {
    let step = step.parse().map_err(|_| Code::NotFound)?;
    let stocked = publishing::step(visit.engine(), &access, id, step, key.as_deref()).await?;
    shapes::ok(shapes::template(&visit.site, &stocked))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Restock {
    quantity: i64,
}

async fn restock(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    IdempotencyKey(key): IdempotencyKey,
    Body(Restock { quantity }): Body<Restock>,
) -> Outcome {
    let stocked =
        publishing::restock(visit.engine(), &access, id, quantity, key.as_deref()).await?;
    shapes::ok(shapes::template(&visit.site, &stocked))
}

async fn duplicate(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Outcome {
    let stocked = publishing::duplicate(visit.engine(), &access, id, key.as_deref()).await?;
    shapes::created(shapes::template(&visit.site, &stocked))
}

async fn coupons(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    Paging(page): Paging,
) -> Outcome {
    let held = publishing::coupons(visit.engine(), &access, id, page).await?;
    shapes::list(held, |held| shapes::coupon(&visit.site, &held.coupon))
}
