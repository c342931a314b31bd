//! API routes for the second factor: signing in with it, and managing it.

use axum::http::StatusCode;
use dibs_engine::identity::second_factor::{self, SecondFactorStatus, Setup};
use dibs_web::RequestContext;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    account_changes::ProofInput,
    answer::{self, Answer, Id, NoContent},
    document::Routes,
    request::{Body, IdempotencyKey},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sign_in_by_second_factor))
        .routes(routes!(begin_second_factor))
        .routes(routes!(get_second_factor, add_second_factor, remove_second_factor))
        .routes(routes!(renew_recovery_codes))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SecondStep {
    /// The `second_factor_token` of the refusal that the first step got.
    second_factor_token: String,
    /// The six digits from the authenticator app, or a recovery code.
    code: String,
}

#[derive(Serialize, ToSchema)]
struct OwnSecondFactor {
    /// This is null if the account has none.
    second_factor: Option<SecondFactorStatus>,
}

#[derive(Serialize, ToSchema)]
struct SecondFactorSetup {
    /// Send this back with the app's first code, within 15 minutes.
    setup_token: String,
    /// The key to type into the app, in base 32.
    key: String,
    /// The `otpauth:` address to show as a QR code.
    uri: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct FirstAppCode {
    setup_token: String,
    /// The six digits that the app shows for the new key.
    code: String,
    /// A code of the factor that this replaces, if there is one. It is not needed within ten minutes
    /// of signing in.
    second_factor_code: Option<String>,
}

/// Fresh proof, by password or by sign-in code, and a code of the second factor.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ProofWithFactor {
    password: Option<String>,
    /// A code that went to the account's verified address or number.
    code: Option<String>,
    /// The id that `POST /login-codes` gave. Without it, any live code will do.
    code_id: Option<String>,
    /// The app's code, or a recovery code. It is not needed within ten minutes of signing in.
    second_factor_code: Option<String>,
}

impl ProofWithFactor {
    fn split(self) -> (ProofInput, String) {
        let Self { password, code, code_id, second_factor_code } = self;
        (ProofInput { password, code, code_id }, second_factor_code.unwrap_or_default())
    }
}

#[derive(Serialize, ToSchema)]
struct RecoveryCodes {
    /// Each signs in once in place of the app's code. They cannot be read again.
    recovery_codes: Vec<String>,
}

/// Finish signing in with a second factor
///
/// For an account with a second factor, a right password or sign-in code is answered with 401 and a
/// `second_factor_token`. Send that here within ten minutes, with a code. Each code works once.
#[utoipa::path(post, path = "/session/second-factor", request_body = SecondStep, responses((status = 200, body = Id)))]
async fn sign_in_by_second_factor(
    cx: RequestContext,
    Body(sent): Body<SecondStep>,
) -> answer::SignedIn {
    let (account, cookie) =
        cx.sign_in_by_second_factor(&sent.second_factor_token, &sent.code).await?;
    answer::signed_in(Some(cookie), answer::ok(Id::of(account)))
}

/// The caller's second factor
///
/// Says whether the account has one, and how many recovery codes are left.
#[utoipa::path(get, path = "/account/second-factor", responses((status = 200, body = OwnSecondFactor)))]
async fn get_second_factor(cx: RequestContext) -> Answer<OwnSecondFactor> {
    let status = second_factor::status_of(&cx.engine().identity, cx.account_id()?).await?;
    answer::ok(OwnSecondFactor { second_factor: status })
}

/// Make a key for an authenticator app
///
/// Takes fresh proof. Nothing changes until the key is confirmed with `PUT /account/second-factor`.
#[utoipa::path(post, path = "/account/second-factor/setups", request_body = ProofInput, responses((status = 201, body = SecondFactorSetup)))]
async fn begin_second_factor(
    cx: RequestContext,
    Body(proof): Body<ProofInput>,
) -> Answer<SecondFactorSetup> {
    let (confirmation, account) = (proof.confirm(&cx).await?, cx.account().await?);
    let setup = Setup::begin(&cx.engine().identity, confirmation, None);
    let uri = setup.uri(&cx.site.settings.public_url, &account.into_name());
    answer::created(SecondFactorSetup { key: setup.typed_key(), uri, setup_token: setup.token })
}

/// Turn the second factor on
///
/// Confirms a new key with the app's code. It replaces any earlier key and recovery codes, and ends
/// the account's other sessions. A repeat within a minute gets the same recovery codes.
#[utoipa::path(put, path = "/account/second-factor", request_body = FirstAppCode, responses((status = 200, body = RecoveryCodes)))]
async fn add_second_factor(
    cx: RequestContext,
    Body(sent): Body<FirstAppCode>,
) -> Answer<RecoveryCodes> {
    let identity = &cx.engine().identity;
    let setup = Setup::open(identity, cx.account_id()?, &sent.setup_token)?;
    let given = cx.recheck(sent.second_factor_code.as_deref().unwrap_or_default());
    let recovery_codes =
        second_factor::add(identity, &setup, &sent.code, &given, cx.language.0).await?;
    answer::ok(RecoveryCodes { recovery_codes })
}

/// Turn the second factor off
///
/// Takes fresh proof and a code of the factor, and deletes the key and the recovery codes.
#[utoipa::path(delete, path = "/account/second-factor", request_body = ProofWithFactor, responses((status = 204)))]
async fn remove_second_factor(cx: RequestContext, Body(sent): Body<ProofWithFactor>) -> NoContent {
    let (proof, code) = sent.split();
    let confirmation = proof.confirm(&cx).await?;
    second_factor::remove(&cx.engine().identity, &confirmation, &cx.recheck(&code)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Replace the recovery codes
///
/// Takes fresh proof and a code of the factor. The old codes stop working. A repeat within a minute,
/// with the same `Idempotency-Key` header, gets the same new ones.
#[utoipa::path(post, path = "/account/second-factor/recovery-codes", request_body = ProofWithFactor, responses((status = 200, body = RecoveryCodes)))]
async fn renew_recovery_codes(
    cx: RequestContext,
    key: IdempotencyKey,
    Body(sent): Body<ProofWithFactor>,
) -> Answer<RecoveryCodes> {
    let (proof, code) = sent.split();
    let (identity, confirmation) = (&cx.engine().identity, proof.confirm(&cx).await?);
    let (given, key) = (cx.recheck(&code), key.0.as_deref());
    let recovery_codes =
        second_factor::renew_recovery_codes(identity, &confirmation, &given, key).await?;
    answer::ok(RecoveryCodes { recovery_codes })
}
