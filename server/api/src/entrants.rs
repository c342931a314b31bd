//! API routes for a shop's list of a draw's entrants, and for excluding some of them.

use axum::http::StatusCode;
use dibs_domain::{
    holder::Holder,
    id::{ClaimableId, EntryId, OfferId, StockId},
};
use dibs_engine::{
    draws::{self, EntrantFilter, ListedState},
    shops::ManagerAuth,
};
use dibs_web::{Item, PathParams, QueryParams, RequestContext};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List, NoContent},
    document::Routes,
    request::{Body, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_entrants)).routes(routes!(exclude_entry, undo_exclusion))
}

#[derive(Serialize, ToSchema)]
struct Entrant {
    /// The entry's id, as in the public list.
    id: EntryId,
    /// The offer of the size that it is for; null in a drop.
    offer_id: Option<OfferId>,
    holder: Holder,
    name: String,
    excluded: bool,
    /// How it stands now, as in the public list; null until drawn.
    state: Option<ListedState>,
    /// Another entrant has the same mailbox or phone number.
    shares_mailbox: bool,
    /// The network that the entry came from; null unless another came from it too.
    network: Option<SharedNetwork>,
}

#[derive(Serialize, ToSchema)]
struct SharedNetwork {
    /// A keyed hash, which means nothing in any other draw.
    id: String,
    /// How many entries came from it. The count stops at 100.
    entries: u32,
}

impl Entrant {
    fn of(entrant: draws::Entrant) -> Self {
        let network =
            |it: draws::SharedNetwork| SharedNetwork { id: it.id.to_string(), entries: it.entries };
        Self {
            id: entrant.id,
            offer_id: match entrant.claimable {
                ClaimableId::Drop(_) => None,
                ClaimableId::Offer(id) => Some(id),
            },
            holder: Holder::Account(entrant.account),
            name: entrant.name,
            excluded: entrant.is_excluded,
            state: entrant.state,
            shares_mailbox: entrant.shares_mailbox,
            network: entrant.network.map(network),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EntrantQuery {
    /// An entrant's whole `name`, or an entry's id.
    q: Option<String>,
    /// The `id` of a shared network. It is ignored beside `q`.
    network: Option<String>,
    /// `flagged` or `excluded`. It is ignored beside `q` or `network`.
    only: Option<String>,
}

#[derive(Deserialize)]
struct EntryPath {
    id: StockId,
    entry: EntryId,
}

/// The entrants of the drop or the offer that has this id, in all its sizes, newest first
///
/// With a filter, a page may be short or empty and still have a `next`.
#[utoipa::path(get, path = "/shops/{shop}/draws/{id}/entrants", params(EntrantQuery),
    responses((status = 200, body = List<Entrant>)))]
async fn list_entrants(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<StockId>,
    QueryParams(query): QueryParams<EntrantQuery>,
    Paging(page): Paging,
) -> Answer<List<Entrant>> {
    let [q, network, only] = [query.q, query.network, query.only].map(Option::unwrap_or_default);
    let filter = EntrantFilter::parse(&q, &network, &only)?;
    let entrants = draws::list_entrants(&cx.engine().draws, &auth, id, &filter, page).await?;
    answer::list(entrants.map(Entrant::of))
}

/// Exclude an entry, until the closing
///
/// It keeps its rank in the public list, where it is marked, and is passed over.
#[utoipa::path(put, path = "/shops/{shop}/draws/{id}/exclusions/{entry}", responses((status = 204)))]
async fn exclude_entry(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): PathParams<EntryPath>,
    _: Body<Nothing>,
) -> NoContent {
    set(&cx, &auth, path, true).await
}

/// Undo an entry's exclusion, until the closing
#[utoipa::path(delete, path = "/shops/{shop}/draws/{id}/exclusions/{entry}", responses((status = 204)))]
async fn undo_exclusion(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): PathParams<EntryPath>,
) -> NoContent {
    set(&cx, &auth, path, false).await
}

async fn set(
    cx: &RequestContext,
    auth: &ManagerAuth,
    path: EntryPath,
    is_excluded: bool,
) -> NoContent {
    draws::set_excluded(&cx.engine().draws, auth, path.id, &[path.entry], is_excluded).await?;
    Ok(StatusCode::NO_CONTENT)
}
