//! The API route for the one list of everything that a shop offers.

use dibs_engine::reports::offers::{
    self, OfferFilter, OfferKind, OfferRecord, OfferState, Outcome,
};
use dibs_web::{QueryParams, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{Manager, Paging},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_shop_offers))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asked {
    /// Part of a name, of a public code or of a list's file name.
    q: Option<String>,
    /// `draw` also finds the flash sales that are drawn.
    kind: Option<OfferKind>,
    state: Option<OfferState>,
}

#[derive(Serialize, ToSchema)]
struct OfferSummary {
    /// The id of the template, series, distribution or flash sale, as `record` says.
    id: String,
    record: OfferRecord,
    kind: OfferKind,
    state: OfferState,
    outcome: Option<Outcome>,
    name: String,
    file_name: Option<String>,
    /// Coupons issued or units sold. A series has those of its last drop to open, or null.
    issued: Option<u32>,
    total: Option<u32>,
    /// When it opens or is sent; for a series, its next opening.
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
}

/// A shop's offers of every kind, newest first
#[utoipa::path(get, path = "/shops/{shop}/offers", params(Asked), responses((status = 200, body = List<OfferSummary>)))]
async fn list_shop_offers(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(Asked { q, kind, state }): QueryParams<Asked>,
    Paging(page): Paging,
) -> Answer<List<OfferSummary>> {
    let filter = OfferFilter { q: q.unwrap_or_default(), kind, state };
    let listed = offers::list(&cx.engine().reports, &auth, &filter, page).await?;
    answer::list(listed.map(|it| OfferSummary {
        id: it.id.to_string(),
        record: it.record,
        kind: it.kind,
        state: it.state,
        outcome: it.outcome,
        name: it.name,
        file_name: it.file_name,
        issued: it.progress.map(|stock| stock.issued),
        total: it.progress.map(|stock| stock.total),
        starts_at: it.starts_at,
        ends_at: it.ends_at,
    }))
}
