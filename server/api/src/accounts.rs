//! API routes for accounts and sessions.

use axum::{http::StatusCode, response::Response};
use dibs_domain::{account::Registration, id::AccountId, refusal::Reason};
use dibs_engine::identity::accounts::{self, PasswordChange};
use dibs_web::{Failure, RequestContext};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    account_changes::{self, ProofInput},
    answer::{self, Answer, Id, NoContent},
    document::Routes,
    request::Body,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(register))
        .routes(routes!(get_account, delete_account))
        .routes(routes!(export_account))
        .routes(routes!(change_password))
        .routes(routes!(sign_in, sign_out))
        .merge(account_changes::routes())
        .route_layer(axum::middleware::from_fn(dibs_web::sessions::with_writable_session))
}

#[derive(Serialize, ToSchema)]
struct Account {
    id: AccountId,
    /// This is made up if nobody chose one.
    username: String,
    email: Option<String>,
    email_verified: bool,
    operator: bool,
    /// `full`, `guest` or `customer`.
    kind: &'static str,
    /// The address that will replace the verified `email`, once it is verified itself.
    pending_email: Option<String>,
    /// A verified number, in E.164 form.
    phone: Option<String>,
    has_password: bool,
}

/// Either `login` and `password`, or `token`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignIn {
    /// A username, or a verified email address or phone number.
    #[schema(nullable = false)]
    login: Option<String>,
    #[schema(nullable = false)]
    password: Option<String>,
    /// A sign-in link's token.
    #[schema(nullable = false)]
    token: Option<String>,
}

/// Make an account, and sign in to it
#[utoipa::path(post, path = "/accounts", request_body = Registration, responses((status = 201, body = Id)))]
async fn register(cx: RequestContext, Body(registration): Body<Registration>) -> Answer<Id> {
    answer::created(Id::of(cx.open_session(cx.register(&registration).await?).await?))
}

/// The caller's account
#[utoipa::path(get, path = "/account", responses((status = 200, body = Account)))]
async fn get_account(cx: RequestContext) -> Answer<Account> {
    let account = accounts::get(&cx.engine().identity, cx.shopper_id()?).await?;
    answer::ok(Account {
        id: account.id,
        username: account.username,
        email: account.email,
        email_verified: account.is_email_verified,
        operator: account.is_operator,
        kind: account.kind.name(),
        pending_email: account.pending_email,
        phone: account.phone,
        has_password: account.has_password,
    })
}

/// A copy of all that is stored about the caller
#[utoipa::path(get, path = "/account/export", responses((status = 200, body = Object)))]
async fn export_account(cx: RequestContext) -> Result<Response, Failure> {
    Ok(cx.account_export().await?)
}

/// Delete the caller's account
#[utoipa::path(delete, path = "/account", request_body = ProofInput, responses((status = 204)))]
async fn delete_account(cx: RequestContext, Body(sent): Body<ProofInput>) -> NoContent {
    if cx.is_guest() && sent.is_empty() {
        cx.delete_guest().await?;
    } else {
        cx.delete_account(&sent.confirm(&cx).await?).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Change the password, and end the account's other sessions
#[utoipa::path(post, path = "/account/password", request_body = PasswordChange, responses((status = 204)))]
async fn change_password(cx: RequestContext, Body(change): Body<PasswordChange>) -> NoContent {
    cx.change_password(&change).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sign in
#[utoipa::path(post, path = "/session", request_body = SignIn, responses((status = 200, body = Id)))]
async fn sign_in(cx: RequestContext, Body(typed): Body<SignIn>) -> answer::SignedIn {
    let Some(token) = typed.token else {
        let login = typed.login.ok_or(Reason::Required.at("login"))?;
        let password = typed.password.ok_or(Reason::Required.at("password"))?;
        return answer::signed_in(None, answer::ok(Id::of(cx.sign_in(&login, &password).await?)));
    };
    if typed.login.is_some() || typed.password.is_some() {
        return Err(Reason::TokenOrPassword.at("token").into());
    }
    let (account, cookie) = cx.sign_in_by_link(&token, None).await?;
    answer::signed_in(Some(cookie), answer::ok(Id::of(account)))
}

/// Sign out
#[utoipa::path(delete, path = "/session", responses((status = 204)))]
async fn sign_out(cx: RequestContext) -> NoContent {
    cx.sign_out().await?;
    Ok(StatusCode::NO_CONTENT)
}
