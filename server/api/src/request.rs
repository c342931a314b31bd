//! Extractors for API requests. When input is wrong, their refusal names the field.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::{HeaderMap, header::AUTHORIZATION, request::Parts},
};
use dibs_domain::{
    refusal::{At, Code, Reason, Refusal},
    staff::Permission,
    text,
};
use dibs_engine::{
    Page,
    shops::{BranchManagerAuth, ManagerAuth, StaffAuth, api_keys},
};
use dibs_web::{Failure, InShop, PathParams, QueryParams, RequestContext, Site, StaffSession};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

const MAX_KEY_CHARS: usize = 255;

/// Extracts a JSON object from the body. An empty body counts as `{}`.
pub struct Body<T>(pub T);

/// The body of a route that takes no fields. Any field that is sent is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Part of the name.
    pub q: Option<String>,
}

/// Extracts the pagination parameters, `?after=&limit=`.
pub struct Paging(pub Page);

pub struct IdempotencyKey(pub Option<String>);

/// Extracts proof that the caller may use the API of the shop in the path, by API key or else by
/// session. The check runs before any body is read.
pub struct Caller(pub StaffAuth);

/// Extracts what [`Caller`] does, but lets in a manager who is limited to branches too. The route
/// must keep to those.
pub struct BranchCaller(pub StaffAuth);

/// Extracts proof that the caller, by API key or session, may manage the shop in the path.
pub struct Manager(pub ManagerAuth);

/// Extracts proof that the caller manages the shop in the path, or some of its branches. Routes
/// that take [`Caller`] or [`Manager`] refuse the latter.
pub struct BranchManager(pub BranchManagerAuth);

/// Returns the request's bearer token. Other authorization schemes are ignored, since they may be a
/// proxy's own sign-in.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}

/// Finds the caller in the shop of the path, by API key or else by session.
async fn authorize(parts: &mut Parts, site: &Site) -> Result<StaffAuth, Failure> {
    let Some(key) = bearer(&parts.headers).map(str::to_owned) else {
        return Ok(StaffSession::from_request_parts(parts, site).await?.0);
    };
    let PathParams(InShop { shop }) = PathParams::from_request_parts(parts, site).await?;
    let cx = RequestContext::from_request_parts(parts, site).await?;
    Ok(api_keys::authorize(&cx.engine().shops, &key, shop).await?)
}

impl FromRequestParts<Site> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        let auth = authorize(parts, site).await?;
        // A cashier may use the till's pages, but not the API.
        auth.require(Permission::Checkout)?;
        Ok(Self(auth))
    }
}

impl FromRequestParts<Site> for BranchCaller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        let auth = authorize(parts, site).await?;
        auth.require_role(Permission::Checkout)?;
        Ok(Self(auth))
    }
}

impl FromRequestParts<Site> for BranchManager {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        Ok(Self(authorize(parts, site).await?.manage_branches()?))
    }
}

impl FromRequestParts<Site> for Manager {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        Ok(Self(Caller::from_request_parts(parts, site).await?.0.manage()?))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|error| Failure::rejected(error.status(), error.body_text()))?;
        let object = serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes });
        let malformed = |error: serde_json::Error| Reason::Malformed { message: error.to_string() };
        Ok(Self(read(object.map_err(|error| Code::Invalid.because(malformed(error)))?)?))
    }
}

/// A PATCH body: the fields to replace, and the version that they were based on, if any.
#[derive(Deserialize)]
pub struct Patch {
    pub version: Option<String>,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

/// Applies a PATCH body: each top-level field of `patch` replaces the one in `old`.
pub fn patched<T: Serialize + DeserializeOwned>(
    old: &T,
    patch: &Map<String, Value>,
) -> Result<T, Refusal> {
    let mut fields = serde_json::json!(old).as_object().cloned().unwrap_or_default();
    fields.extend(patch.clone());
    read(fields)
}

fn read<T: DeserializeOwned>(object: Map<String, Value>) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(Value::Object(object)).map_err(|error| {
        let (path, message) = (error.path().to_string(), error.into_inner().to_string());
        // serde names a missing or unknown field only in its message, and the error's path may stop
        // at the enclosing object.
        let named = |start| message.strip_prefix(start)?.split('`').next();
        let (reason, name) = match (named("missing field `"), named("unknown field `")) {
            (Some(name), _) => (Reason::Required, name),
            (_, Some(name)) => (Reason::UnknownField, name),
            _ => return Reason::Malformed { message }.at(&path),
        };
        match path.as_str() {
            "." => reason.at(name),
            path if path.rsplit('.').next() == Some(name) => reason.at(path),
            path => reason.at(&format!("{path}.{name}")),
        }
    })
}

impl<S: Send + Sync> FromRequestParts<S> for Paging {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Typed {
            after: String,
            limit: String,
        }
        let QueryParams(Typed { after, limit }) =
            QueryParams::from_request_parts(parts, state).await?;
        let after =
            text::filled(&after).map(str::parse).transpose().map_err(|_| Reason::NotWholeNumber);
        let limit = text::filled(&limit).map(text::whole_number).transpose();
        Ok(Self(Page::new(after.at("after")?, limit.at("limit")?)?))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for IdempotencyKey {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let key = parts.headers.get("idempotency-key");
        let key =
            key.map(|key| text::line(&String::from_utf8_lossy(key.as_bytes()), MAX_KEY_CHARS));
        Ok(Self(key.transpose().at("Idempotency-Key")?))
    }
}
