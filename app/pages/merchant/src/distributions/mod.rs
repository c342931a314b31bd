//! The pages that send a coupon to a list: upload, preview, progress and results.

mod detail;
mod form;
mod preview;
mod results;
mod sendable;
mod texting;
mod upload;

use axum::{Router, routing::get};
use dibs_domain::{
    id::{DistributionId, ShopId},
    refusal::Code,
};
use dibs_engine::distributions::Kind;
use dibs_web::{ManagerSession, PathParams, RequestContext, Site};

pub use self::sendable::{Chosen, Sendable};
use crate::PageResult;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/distributions/new", get(upload::show).post(upload::receive))
        .route("/shops/{shop}/distributions/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/distributions/{id}/{workbook}", get(download))
}

async fn download(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, id, name)): PathParams<(ShopId, DistributionId, String)>,
) -> PageResult {
    let kind = match name.as_str() {
        "failures.xlsx" => Kind::Failures,
        "issued.xlsx" => Kind::Issued,
        _ => return Err(Code::NotFound.into()),
    };
    Ok(cx.export_or_redirect(&auth, cx.distribution_subject(id, kind)).await?)
}
