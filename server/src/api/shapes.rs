//! What the API's answers look like. Fields may be added here, but never changed or removed.

use axum::{Json, http::StatusCode, response::IntoResponse};
use dibs_domain::{coupon::Coupon, discount::DiscountInput, shop::Shop};
use dibs_engine::{
    Paged,
    flows::{drops::DropView, publishing::Stocked},
};
use dibs_web::Site;
use serde_json::{Value, json};

use super::Outcome;

pub fn ok(body: Value) -> Outcome {
    Ok(Json(body).into_response())
}

pub fn created(body: Value) -> Outcome {
    Ok((StatusCode::CREATED, Json(body)).into_response())
}

pub fn list<T>(page: Paged<T>, shape: impl Fn(&T) -> Value) -> Outcome {
    let items: Vec<Value> = page.items.iter().map(shape).collect();
    ok(json!({ "items": items, "next": page.next.map(|key| key.to_string()) }))
}

pub fn shop(shop: &Shop) -> Value {
    json!(shop)
}

pub fn template(site: &Site, Stocked { template, stock }: &Stocked) -> Value {
    let mut body = json!(template.spec.input(stock.total));
    body["id"] = json!(template.id);
    body["state"] = json!(template.state);
    body["phase"] = json!(template.phase(site.engine.now()));
    body["published_at"] = json!(template.published_at);
    body["issued"] = json!(stock.issued);
    body["remaining"] = json!(stock.remaining());
    body
}

pub fn drop(site: &Site, DropView { template, stock, shop }: &DropView) -> Value {
    let spec = &template.spec;
    json!({
        "id": template.id,
        "name": spec.name,
        "phase": template.phase(site.engine.now()),
        "opens_at": template.opens_at(),
        "closes_at": spec.ends_at(),
        "stock": stock.total,
        "remaining": stock.remaining(),
        "per_person": spec.per_person,
        "discount": DiscountInput::from(spec.value.discount),
        "min_spend": spec.value.min_spend,
        "terms": spec.value.terms,
        "shop": { "id": shop.id, "name": shop.name, "currency": shop.currency },
    })
}

pub fn coupon(site: &Site, coupon: &Coupon) -> Value {
    json!({
        "id": coupon.id,
        "code": coupon.code,
        "template_id": coupon.template,
        "holder": coupon.holder,
        "status": coupon.status(site.engine.now()),
        "issued_at": coupon.issued_at,
        "valid_from": coupon.valid_from,
        "expires_at": coupon.expires_at,
        "link": site.coupon_link(&coupon.code),
    })
}
