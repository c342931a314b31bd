//! The JSON API, a thin layer over the same engine functions that the pages call. Fields may be
//! added to its responses, but never changed or removed.

#![allow(unused_qualifications, reason = "utoipa's macros write them")]

mod account_changes;
mod accounts;
mod answer;
mod checkout;
mod coupons;
mod customers;
mod dashboard;
mod deductions;
mod distribution_rows;
mod distributions;
mod document;
mod draws;
mod drops;
mod entrants;
mod guards;
mod guests;
mod integration;
mod login_codes;
mod mailings;
mod member_lists;
mod member_uploads;
mod members;
mod offers;
mod orders;
mod own_codes;
mod own_orders;
mod own_sessions;
mod payments;
mod products;
mod reference;
mod reminders;
mod request;
mod sales;
mod second_factor;
mod series;
mod shipping;
mod shops;
mod short_links;
mod sign_in_links;
mod sms_callback;
mod staff;
mod stripe_webhook;
mod suggestions;
mod templates;
mod test_shops;

use std::sync::LazyLock;

use axum::{Router, middleware};
use dibs_web::Site;

use self::document::Routes;
pub use self::request::bearer;

static DOCUMENT: LazyLock<String> = LazyLock::new(|| reference::to_text(&openapi()));

pub fn routes() -> Router<Site> {
    let (router, _) = operations().split_for_parts();
    router
        .route_layer(middleware::from_fn(test_shops::mark))
        .merge(document::routes(&DOCUMENT))
        .merge(sms_callback::routes())
        .merge(stripe_webhook::routes())
}

/// Returns the OpenAPI document that [`routes`] serves.
pub fn openapi() -> serde_json::Value {
    let mut completed = document::complete(operations().get_openapi());
    reference::add_to(&mut completed);
    completed
}

fn operations() -> Routes {
    let parts = [
        accounts::routes(),
        checkout::routes(),
        coupons::routes(),
        customers::routes(),
        dashboard::routes(),
        deductions::routes(),
        distribution_rows::routes(),
        distributions::routes(),
        draws::routes(),
        drops::routes(),
        entrants::routes(),
        guests::routes(),
        integration::routes(),
        login_codes::routes(),
        mailings::routes(),
        member_lists::routes(),
        member_uploads::routes(),
        members::routes(),
        offers::routes(),
        orders::routes(),
        own_codes::routes(),
        own_orders::routes(),
        own_sessions::routes(),
        payments::routes(),
        products::routes(),
        reminders::routes(),
        sales::routes(),
        second_factor::routes(),
        series::routes(),
        shipping::routes(),
        shops::routes(),
        short_links::routes(),
        sign_in_links::routes(),
        staff::routes(),
        templates::routes(),
        test_shops::routes(),
    ];
    Routes::new().nest("/api/v1", parts.into_iter().fold(Routes::new(), Routes::merge))
}
