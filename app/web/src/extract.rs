//! Wrappers of axum's extractors, whose rejections become ordinary Dibs refusals.

use axum::{
    Form,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, request::Parts},
};
use dibs_domain::{
    id::{Campaign, ClaimableId, OfferId, SaleId, ShopId, TemplateId},
    refusal::{Code, Reason},
};
use dibs_engine::shops::{self, BranchManagerAuth, ManagerAuth, StaffAuth};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Failure, RequestContext, Site};

/// Extracts the path's parameters. A malformed id names nothing, so it is `not_found`.
pub struct PathParams<T>(pub T);

/// Extracts the one path parameter that follows the shop's id.
pub struct Item<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Item<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Ok(Self(PathParams::<(ShopId, T)>::from_request_parts(parts, state).await?.0.1))
    }
}

/// Extracts the id of the drop or the offer that the path starts with.
pub struct AtClaimable(pub ClaimableId);

/// Extracts the id of the drop or the sale that the path starts with.
pub struct AtCampaign(pub Campaign);

impl<S: Send + Sync> FromRequestParts<S> for AtClaimable {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let PathParams(id) = PathParams::from_request_parts(parts, state).await?;
        Ok(Self(if is_at_drop(parts) {
            ClaimableId::Drop(TemplateId(id))
        } else {
            ClaimableId::Offer(OfferId(id))
        }))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for AtCampaign {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let PathParams(id) = PathParams::from_request_parts(parts, state).await?;
        Ok(Self(if is_at_drop(parts) {
            Campaign::Drop(TemplateId(id))
        } else {
            Campaign::Sale(SaleId(id))
        }))
    }
}

fn is_at_drop(parts: &Parts) -> bool {
    parts.uri.path().trim_start_matches("/api/v1").starts_with("/drops/")
}

/// Extracts the query string.
pub struct QueryParams<T>(pub T);

/// Extracts a posted form.
pub struct FormBody<T>(pub T);

/// The path parameter that names a shop.
#[derive(Deserialize)]
pub struct InShop {
    pub shop: ShopId,
}

/// Extracts proof that the signed-in caller is on the staff of the shop in the path. The check runs
/// before any body is read.
pub struct StaffSession(pub StaffAuth);

/// Extracts proof that the signed-in caller may manage the shop in the path.
pub struct ManagerSession(pub ManagerAuth);

/// Extracts proof that the signed-in caller manages the shop in the path, or some of its branches.
pub struct BranchManagerSession(pub BranchManagerAuth);

impl FromRequestParts<Site> for BranchManagerSession {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        Ok(Self(StaffSession::from_request_parts(parts, site).await?.0.manage_branches()?))
    }
}

impl FromRequestParts<Site> for StaffSession {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        let PathParams(InShop { shop }) = PathParams::from_request_parts(parts, site).await?;
        let cx = RequestContext::from_request_parts(parts, site).await?;
        Ok(Self(shops::authorize(&cx.engine().shops, cx.actor()?, shop).await?))
    }
}

impl FromRequestParts<Site> for ManagerSession {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        Ok(Self(StaffSession::from_request_parts(parts, site).await?.0.manage()?))
    }
}

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for PathParams<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Ok(Self(Path::from_request_parts(parts, state).await.map_err(|_| Code::NotFound)?.0))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for QueryParams<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let query = Query::try_from_uri(&parts.uri);
        Ok(Self(query.map_err(|error| Failure::rejected(error.status(), error.body_text()))?.0))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for FormBody<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let form = Form::from_request(request, state).await;
        Ok(Self(form.map_err(|error| Failure::rejected(error.status(), error.body_text()))?.0))
    }
}

impl Failure {
    /// Converts one of axum's rejections into a refusal.
    pub fn rejected(status: StatusCode, message: String) -> Self {
        match status {
            StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge.into(),
            _ => Code::Invalid.because(Reason::Malformed { message }).into(),
        }
    }
}
