//! The forms that answers take.

use axum::{
    Json,
    http::{HeaderName, HeaderValue, StatusCode, header::CACHE_CONTROL},
};
use dibs_domain::coupon::Coupon;
use dibs_engine::{Paged, shapes};
use dibs_web::{Failure, SHARED, Site};
use serde::Serialize;
use utoipa::ToSchema;

pub type Answer<T> = Result<(StatusCode, Json<T>), Failure>;
pub type NoContent = Result<StatusCode, Failure>;

#[derive(Serialize, ToSchema)]
pub struct List<T> {
    items: Vec<T>,
    /// The `after` of the following page; null at the end.
    next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Id {
    id: String,
}

impl Id {
    pub fn of(id: impl ToString) -> Self {
        Self { id: id.to_string() }
    }
}

pub fn ok<T>(body: T) -> Answer<T> {
    Ok((StatusCode::OK, Json(body)))
}

pub fn created<T>(body: T) -> Answer<T> {
    Ok((StatusCode::CREATED, Json(body)))
}

pub fn accepted<T>(body: T) -> Answer<T> {
    Ok((StatusCode::ACCEPTED, Json(body)))
}

/// 201 the first time, and 200 on a repeat.
pub fn made<T>(is_new: bool, body: T) -> Answer<T> {
    if is_new { created(body) } else { ok(body) }
}

pub fn list<T>(page: Paged<T>) -> Answer<List<T>> {
    ok(List { items: page.items, next: page.next.map(|key| key.to_string()) })
}

pub type Public<T> = Result<([(HeaderName, HeaderValue); 1], (StatusCode, Json<T>)), Failure>;

/// It is the same for every caller, so a shared cache may keep it for a moment.
pub fn public<T>(answer: Answer<T>) -> Public<T> {
    Ok(([(CACHE_CONTROL, SHARED)], answer?))
}

pub fn coupon(site: &Site, coupon: &Coupon) -> shapes::Coupon {
    shapes::Coupon::of(coupon, site.engine.now(), site.coupon_link(&coupon.code))
}
