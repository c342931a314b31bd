//! API routes that change how an account is reached.

use axum::http::StatusCode;
use dibs_domain::refusal::Reason;
use dibs_engine::identity::{
    confirmation::Confirmation,
    email::{self, LinkOutcome},
    login_codes::{CodeAttempt, CodeId},
    phone,
    proof::Proof,
};
use dibs_web::{Failure, PathParams, RequestContext};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, NoContent},
    document::Routes,
    request::{Body, Nothing},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(set_email))
        .routes(routes!(resend_verification, cancel_pending_email))
        .routes(routes!(list_former_emails))
        .routes(routes!(remove_former_email))
        .routes(routes!(set_phone, remove_phone))
        .routes(routes!(set_password))
}

/// Either the password, or a code that went to the account's verified address or number.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProofInput {
    pub password: Option<String>,
    pub code: Option<String>,
    /// The id that `POST /login-codes` gave. Without it, any live code will do.
    pub code_id: Option<String>,
}

impl ProofInput {
    pub fn is_empty(&self) -> bool {
        self.password.is_none() && self.code.is_none()
    }

    pub async fn confirm(self, cx: &RequestContext) -> Result<Confirmation, Failure> {
        cx.account_id()?;
        let proof = match (self.password, self.code, self.code_id) {
            (Some(password), None, _) => Proof::Password(password),
            (None, Some(code), None) => Proof::LatestCode(code),
            (None, Some(code), Some(id)) => Proof::Code(attempt(&id, code)?),
            (None, None, _) => return Err(Reason::Required.at("password").into()),
            (Some(_), Some(_), _) => return Err(Reason::PasswordOrCode.at("code").into()),
        };
        Ok(cx.confirm(&proof).await?)
    }
}

/// Pairs digits with their code's id. A malformed id is `invalid`, since the caller is signed in.
fn attempt(id: &str, code: String) -> Result<CodeAttempt, Failure> {
    let id: CodeId = id.parse().map_err(|_| Reason::LoginCodeEnded.at("code_id"))?;
    Ok(CodeAttempt { id: id.without_form(), code })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EmailChange {
    email: String,
    proof: ProofInput,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PhoneChange {
    /// The id that `POST /login-codes` gave for the new number.
    code_id: String,
    /// The digits that went to the new number.
    code: String,
    proof: ProofInput,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPassword {
    new_password: String,
    proof: ProofInput,
}

#[derive(Serialize, ToSchema)]
struct VerificationLink {
    link: LinkOutcome,
}

#[derive(Serialize, ToSchema)]
struct FormerEmails {
    emails: Vec<String>,
}

/// Mail a verification link to a new address. A verified one keeps working until then.
#[utoipa::path(put, path = "/account/email", request_body = EmailChange, responses((status = 200, body = VerificationLink)))]
async fn set_email(cx: RequestContext, Body(sent): Body<EmailChange>) -> Answer<VerificationLink> {
    let (confirmation, request) = (sent.proof.confirm(&cx).await?, cx.link_request(None));
    let link = email::set(&cx.engine().identity, &confirmation, &sent.email, &request).await?;
    answer::ok(VerificationLink { link })
}

/// Mail another link to the address that waits to be verified
#[utoipa::path(post, path = "/account/pending-email", responses((status = 200, body = VerificationLink)))]
async fn resend_verification(cx: RequestContext, _: Body<Nothing>) -> Answer<VerificationLink> {
    let (account, request) = (cx.account_id()?, cx.link_request(None));
    let link = email::resend(&cx.engine().identity, account, &request).await?;
    answer::ok(VerificationLink { link })
}

/// Forget the address that waits to be verified
#[utoipa::path(delete, path = "/account/pending-email", responses((status = 204)))]
async fn cancel_pending_email(cx: RequestContext) -> NoContent {
    email::cancel(&cx.engine().identity, cx.account_id()?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The replaced addresses that release 1 left tied to the account
#[utoipa::path(get, path = "/account/former-emails", responses((status = 200, body = FormerEmails)))]
async fn list_former_emails(cx: RequestContext) -> Answer<FormerEmails> {
    answer::ok(FormerEmails {
        emails: email::former(&cx.engine().identity, cx.account_id()?).await?,
    })
}

/// Release a replaced address
#[utoipa::path(delete, path = "/account/former-emails/{email}", responses((status = 204)))]
async fn remove_former_email(cx: RequestContext, address: PathParams<String>) -> NoContent {
    email::remove_former(&cx.engine().identity, cx.account_id()?, &address.0).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Give the account a phone number, or a new one
#[utoipa::path(put, path = "/account/phone", request_body = PhoneChange, responses((status = 204)))]
async fn set_phone(cx: RequestContext, Body(sent): Body<PhoneChange>) -> NoContent {
    let confirmation = sent.proof.confirm(&cx).await?;
    cx.set_phone(&confirmation, &attempt(&sent.code_id, sent.code)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove the account's phone number, unless it is the last way in
#[utoipa::path(delete, path = "/account/phone", request_body = ProofInput, responses((status = 204)))]
async fn remove_phone(cx: RequestContext, Body(sent): Body<ProofInput>) -> NoContent {
    phone::remove(&cx.engine().identity, &sent.confirm(&cx).await?, cx.session_id()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Set a first password, or replace a forgotten one, and end the account's other sessions
#[utoipa::path(put, path = "/account/password", request_body = NewPassword, responses((status = 204)))]
async fn set_password(cx: RequestContext, Body(sent): Body<NewPassword>) -> NoContent {
    cx.set_password(&sent.proof.confirm(&cx).await?, &sent.new_password).await?;
    Ok(StatusCode::NO_CONTENT)
}
