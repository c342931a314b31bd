//! Accounts, sessions and shops.

use axum::{
    Router,
    http::StatusCode,
    response::IntoResponse,
    routing::{get, post},
};
use dibs_domain::{account::Registration, shop::ShopInput};
use dibs_engine::flows::{accounts::PasswordChange, shops};
use dibs_web::{Site, Staff, Visit};
use serde::Deserialize;
use serde_json::json;

use super::{
    Outcome,
    request::{Body, IdempotencyKey, Paging},
    shapes,
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/accounts", post(register))
        .route("/account", get(account))
        .route("/account/password", post(change_password))
        .route("/session", post(sign_in).delete(sign_out))
        .route("/shops", get(list_shops).post(open_shop))
        .route("/shops/{shop}", get(shop))
}

async fn register(visit: Visit, Body(registration): Body<Registration>) -> Outcome {
    let id = visit.admit(visit.register(&registration).await?).await?;
    shapes::created(json!({ "id": id }))
}

async fn account(visit: Visit) -> Outcome {
    let account = visit.account().await?;
    shapes::ok(json!({
        "id": account.id,
        "username": account.username,
        "email": account.email,
        "email_verified": account.is_email_verified,
        "operator": account.is_operator,
    }))
}

async fn change_password(visit: Visit, Body(change): Body<PasswordChange>) -> Outcome {
    visit.change_password(&change).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SignIn {
    login: String,
    password: String,
}

async fn sign_in(visit: Visit, Body(typed): Body<SignIn>) -> Outcome {
    shapes::ok(json!({ "id": visit.sign_in(&typed.login, &typed.password).await? }))
}

async fn sign_out(visit: Visit) -> Outcome {
    visit.sign_out().await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn open_shop(
    visit: Visit,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<ShopInput>,
) -> Outcome {
    let id = shops::open(visit.engine(), visit.actor().await?, &input, key.as_deref()).await?;
    shapes::created(json!({ "id": id }))
}

async fn list_shops(visit: Visit, Paging(page): Paging) -> Outcome {
    shapes::list(
        shops::of_account(visit.engine(), visit.account_id().await?, page).await?,
        shapes::shop,
    )
}

async fn shop(Staff(access): Staff) -> Outcome {
    shapes::ok(shapes::shop(access.shop()))
}
