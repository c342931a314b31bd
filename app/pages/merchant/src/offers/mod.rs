//! The one list of a shop's offers, and the addresses of the lists that it stands for.

mod list;
mod row;
pub mod usage;

use axum::{
    Router,
    routing::{MethodRouter, get},
};
use dibs_engine::reports::offers::OfferKind;
use dibs_web::{ManagerSession, RequestContext, Site};

pub use self::row::row;
use crate::{Section, kit::links};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/offers", get(list::show))
        .route("/shops/{shop}/series", only(OfferKind::Recurring))
        .route("/shops/{shop}/distributions", only(OfferKind::Sending))
        .route("/shops/{shop}/flash-sales", only(OfferKind::Sale))
}

/// Redirects to the offers of one kind, and keeps the query.
fn only(kind: OfferKind) -> MethodRouter<Site> {
    get(move |cx: RequestContext, ManagerSession(auth): ManagerSession| async move {
        let query = cx.uri.query().map(|query| format!("&{query}")).unwrap_or_default();
        let path = Section::Offers.path(auth.shop().id);
        links::go(&format!("{path}?kind={}{query}", <&str>::from(kind)))
    })
}
