//! Helpers that build the API's responses.

use std::collections::{HashMap, hash_map::Entry};

use axum::{
    Json,
    http::{
        HeaderName, HeaderValue, StatusCode,
        header::{CACHE_CONTROL, SET_COOKIE},
    },
};
use dibs_domain::coupon::Coupon;
use dibs_engine::{
    Paged,
    coupons::{templates::PublishedTemplate, wallet},
    payloads,
};
use dibs_web::{Failure, SHARED, Site};
use serde::Serialize;
use utoipa::ToSchema;

pub type Answer<T> = Result<(StatusCode, Json<T>), Failure>;
/// An answer that may give the caller a session's cookie.
pub type SignedIn =
    Result<(Option<[(HeaderName, HeaderValue); 1]>, (StatusCode, Json<Id>)), Failure>;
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

/// Responds with 201 if the request created something, and with 200 if it was a repeat.
pub fn made<T>(is_new: bool, body: T) -> Answer<T> {
    if is_new { created(body) } else { ok(body) }
}

/// Adds a session's `Set-Cookie` value, if there is one, to an answer.
pub fn signed_in(cookie: Option<HeaderValue>, answer: Answer<Id>) -> SignedIn {
    Ok((cookie.map(|cookie| [(SET_COOKIE, cookie)]), answer?))
}

pub fn list<T>(page: Paged<T>) -> Answer<List<T>> {
    list_until(page.items, page.next.map(|key| key.to_string()))
}

/// Responds with a page of a list whose keys are text.
pub fn list_until<T>(items: Vec<T>, next: Option<String>) -> Answer<List<T>> {
    ok(List { items, next })
}

pub type Public<T> = Result<([(HeaderName, HeaderValue); 1], (StatusCode, Json<T>)), Failure>;

/// Marks a response that is the same for every caller, so that a shared cache may keep it for a
/// second.
pub fn public<T>(answer: Answer<T>) -> Public<T> {
    Ok(([(CACHE_CONTROL, SHARED)], answer?))
}

/// Describes a coupon, with the name and discount of its cached template.
pub async fn coupon(site: &Site, coupon: &Coupon) -> Result<payloads::Coupon, Failure> {
    let published = wallet::cached_template(&site.engine.coupons, coupon).await?;
    Ok(describe(site, coupon, &published))
}

/// Responds with a page of coupons, and looks each of their templates up once.
pub async fn coupons(site: &Site, page: Paged<Coupon>) -> Answer<List<payloads::Coupon>> {
    let mut templates = HashMap::new();
    for coupon in &page.items {
        if let Entry::Vacant(unread) = templates.entry(coupon.template) {
            unread.insert(wallet::cached_template(&site.engine.coupons, coupon).await?);
        }
    }
    list(page.map(|coupon| describe(site, &coupon, &templates[&coupon.template])))
}

fn describe(site: &Site, coupon: &Coupon, published: &PublishedTemplate) -> payloads::Coupon {
    let link = site.coupon_link(&coupon.code);
    payloads::Coupon::of(coupon, &published.template.spec, site.engine.now(), link)
        .marked(published.is_test)
}
