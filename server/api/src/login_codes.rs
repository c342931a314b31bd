//! API routes for signing in with a one-time code.

use std::sync::Arc;

use axum::{
    Json,
    http::{HeaderName, HeaderValue, header::SET_COOKIE},
};
use dibs_domain::{contact::Contact, id::ShopId, refusal::At, shop::Shop};
use dibs_engine::{
    identity::{
        contacts,
        login_codes::{self, Caller, CodeAttempt, CodeId},
    },
    puzzle::Challenge,
    shops::storefront,
};
use dibs_web::{Failure, PathParams, RequestContext};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, Id},
    document::Routes,
    request::Body,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(request_login_code))
        .routes(routes!(login_code_challenge))
        .routes(routes!(sign_in_by_code))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LoginCodeRequest {
    /// `email:…` or `phone:+…`.
    to: String,
    /// The shop in whose name the code is sent.
    shop_id: Option<ShopId>,
    /// `{challenge}:{number}`, after a `forbidden` at this field.
    solution: Option<String>,
}

impl LoginCodeRequest {
    async fn read(&self, cx: &RequestContext) -> Result<(Contact, Option<Arc<Shop>>), Failure> {
        let shop = match self.shop_id {
            Some(id) => Some(storefront::get(&cx.engine().shops, id).await?),
            None => None,
        };
        let country = shop.as_ref().map_or("", |shop| shop.country.as_str());
        let to = contacts::read(&self.to, country).at("to")?;
        Ok((to, shop))
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TypedLoginCode {
    /// The six digits.
    code: String,
}

/// Send a sign-in code, whether or not the address or number has an account
#[utoipa::path(post, path = "/login-codes", request_body = LoginCodeRequest, responses((status = 202, body = Id)))]
async fn request_login_code(cx: RequestContext, Body(sent): Body<LoginCodeRequest>) -> Answer<Id> {
    let (to, shop) = sent.read(&cx).await?;
    let id = cx.request_code_as(Caller::Program, to, shop.as_deref(), sent.solution).await?;
    answer::accepted(Id::of(id))
}

/// A puzzle whose solution passes the bot check for one address or number
#[utoipa::path(post, path = "/login-codes/challenges", request_body = LoginCodeRequest, responses((status = 201, body = Challenge)))]
async fn login_code_challenge(
    cx: RequestContext,
    Body(sent): Body<LoginCodeRequest>,
) -> Answer<Challenge> {
    let (to, _) = sent.read(&cx).await?;
    answer::created(login_codes::challenge(&cx.engine().identity, &to))
}

/// Sign in with a code, to the account that has its address or number, or else to a new one
#[utoipa::path(post, path = "/login-codes/{id}/session", request_body = TypedLoginCode, responses((status = 200, body = Id)))]
async fn sign_in_by_code(
    cx: RequestContext,
    PathParams(id): PathParams<String>,
    Body(typed): Body<TypedLoginCode>,
) -> Result<([(HeaderName, HeaderValue); 1], Json<Id>), Failure> {
    let attempt = CodeAttempt { id: id.parse::<CodeId>()?.without_form(), code: typed.code };
    let (account, cookie) = cx.sign_in_by_code(&attempt).await?;
    Ok(([(SET_COOKIE, cookie)], Json(Id::of(account))))
}
