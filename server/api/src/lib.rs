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

use axum::{Router, middleware};
use dibs_web::Site;

use self::document::Routes;
pub use self::request::bearer;

pub fn routes() -> Router<Site> {
    let (router, described) = operations().split_for_parts();
    router
        .route_layer(middleware::from_fn(test_shops::mark))
        .merge(document::routes(document::complete(&described)))
        .merge(sms_callback::routes())
        .merge(stripe_webhook::routes())
}

/// Returns the OpenAPI document that [`routes`] serves.
pub fn openapi() -> serde_json::Value {
    document::complete(operations().get_openapi())
}

fn operations() -> Routes {
    let groups = [
        ("Accounts", accounts::routes()),
        ("Guests", guests::routes()),
        ("Sign-in links", sign_in_links::routes()),
        ("Sign-in codes", login_codes::routes()),
        ("Second factor", second_factor::routes()),
        ("Sessions", own_sessions::routes()),
        ("Drops", drops::routes()),
        ("Draws", draws::routes().merge(entrants::routes())),
        ("Reminders", reminders::routes()),
        ("Shops", shops::routes()),
        ("Dashboard", dashboard::routes()),
        ("Offers", offers::routes()),
        ("Templates", templates::routes()),
        ("Own codes", own_codes::routes()),
        ("Recurring drops", series::routes()),
        ("Short links", short_links::routes()),
        ("Distributions", distributions::routes().merge(distribution_rows::routes())),
        (
            "Member lists",
            member_lists::routes().merge(members::routes()).merge(member_uploads::routes()),
        ),
        ("Mail", mailings::routes().merge(test_shops::routes())),
        ("Coupons", coupons::routes()),
        ("Customers and search", customers::routes()),
        ("Checkout", checkout::routes()),
        ("Products", products::routes()),
        ("Deductions", deductions::routes()),
        ("Flash sales", sales::routes()),
        ("Orders", own_orders::routes().merge(orders::routes())),
        ("Shipping", shipping::routes()),
        ("Card payments", payments::routes()),
        ("Staff", staff::routes()),
        ("Keys and webhooks", integration::routes()),
    ];
    let tagged = groups.into_iter().map(|(name, routes)| document::tagged(routes, name));
    Routes::new().nest("/api/v1", tagged.fold(Routes::new(), Routes::merge))
}
