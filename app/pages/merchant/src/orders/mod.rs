//! The menu's Orders: flash-sale orders and coupons' redemptions, each with a list and a page.

mod card_payments;
mod filters;
mod order_list;
mod order_page;
mod redemption_list;
mod redemption_page;
mod redemption_sums;
pub(crate) mod shipping;
mod timeline;

use axum::{Router, routing::get};
use dibs_web::Site;

pub(crate) use self::order_list::row;

pub fn routes() -> Router<Site> {
    Router::new()
        .merge(shipping::routes())
        .route("/shops/{shop}/orders", get(order_list::show).post(order_page::run_named))
        .route("/shops/{shop}/orders.xlsx", get(order_list::download))
        .route("/shops/{shop}/orders/{id}", get(order_page::show).post(order_page::run))
        .route("/shops/{shop}/redemptions", get(redemption_list::show))
        .route("/shops/{shop}/redemptions.xlsx", get(redemption_list::download))
        .route(
            "/shops/{shop}/redemptions/{id}",
            get(redemption_page::show).post(redemption_page::run),
        )
}
