//! API routes that list a shop's customers, and search everything in the shop.

use dibs_domain::{holder::Holder, id::TemplateId, text};
use dibs_engine::{
    Paged,
    payloads::{Coupon, Order},
    reports::{customers, offers::OfferRecord, search},
};
use dibs_web::{QueryParams, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    orders::shape,
    request::{Manager, Paging},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_customers)).routes(routes!(search_shop))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asked {
    /// What to search for.
    q: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Customer {
    holder: Holder,
    /// If the holder is an account. One that chose no username has its address, number or customer
    /// id here, and a guest has `(guest)`.
    username: Option<String>,
    /// How many they were issued.
    coupons: u32,
    /// How many coupons, public codes and automatic offers they have used.
    uses: u32,
    orders: u32,
    last_seen_at: Timestamp,
}

impl Customer {
    fn of(it: customers::Customer) -> Self {
        Self {
            last_seen_at: it.last_seen(),
            holder: it.holder,
            username: it.username,
            coupons: it.coupons,
            uses: it.uses,
            orders: it.orders,
        }
    }
}

#[derive(Serialize, ToSchema)]
struct SearchResults {
    /// The one whose code or link it is, if any.
    coupons: Vec<Coupon>,
    public_codes: Vec<FoundCode>,
    orders: Vec<Order>,
    customers: Vec<Customer>,
    offers: Vec<FoundOffer>,
}

#[derive(Serialize, ToSchema)]
struct FoundCode {
    template_id: TemplateId,
    name: String,
    code: String,
}

#[derive(Serialize, ToSchema)]
struct FoundOffer {
    /// The id of the template, series, distribution or flash sale, as `record` says.
    id: String,
    record: OfferRecord,
    name: String,
}

/// Customers, the last seen first; with `q`, one page of those whose names start with it
#[utoipa::path(get, path = "/shops/{shop}/customers", params(Asked), responses((status = 200, body = List<Customer>)))]
async fn list_customers(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(Asked { q }): QueryParams<Asked>,
    Paging(page): Paging,
) -> Answer<List<Customer>> {
    let reports = &cx.engine().reports;
    let listed = match q.as_deref().and_then(text::filled) {
        Some(typed) => Paged {
            items: customers::matching(reports, &auth, typed, page.limit).await?,
            next: None,
        },
        None => customers::recent(reports, &auth, page).await?,
    };
    answer::list(listed.map(Customer::of))
}

/// Find codes, orders, customers and offers: up to ten of each
#[utoipa::path(get, path = "/shops/{shop}/search", params(Asked), responses((status = 200, body = SearchResults)))]
async fn search_shop(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(Asked { q }): QueryParams<Asked>,
) -> Answer<SearchResults> {
    let found = search::find(&cx.engine().reports, &auth, &q.unwrap_or_default()).await?;
    let mut coupons = Vec::new();
    if let Some((held, _)) = &found.coupon {
        coupons.push(answer::coupon(&cx.site, &held.coupon).await?);
    }
    let code = |it: search::PublicCode| FoundCode {
        template_id: it.template,
        name: it.name,
        code: it.code,
    };
    answer::ok(SearchResults {
        coupons,
        public_codes: found.public_codes.into_iter().map(code).collect(),
        orders: found.orders.iter().map(|it| shape(&cx, it.clone())).collect(),
        customers: found.customers.into_iter().map(Customer::of).collect(),
        offers: found
            .offers
            .into_iter()
            .map(|it| FoundOffer { id: it.id.to_string(), record: it.record, name: it.name })
            .collect(),
    })
}
