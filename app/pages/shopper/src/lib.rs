//! What shoppers see. These pages are made for a phone first.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod barcode;
mod browser;
mod claim_form;
mod claimable;
mod codes;
mod coupon;
mod delivery;
mod draw;
mod drop;
mod embed;
mod entries;
mod front;
mod offer;
mod orders;
mod own_code;
mod own_entry;
mod page_cache;
mod paying;
mod photo;
mod product;
mod product_parts;
mod receipt;
mod reminding;
mod results;
mod storefront;
mod timeline;
mod wallet;
mod wish;
mod won_order;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/", get(front::show))
        .route("/s/{shop_slug}", get(front::show_shop))
        .route("/s/{shop_slug}/{slug}", get(front::short_link::show))
        .route("/drops", get(front::show))
        .route("/drops/{id}", get(drop::show).post(drop::grab))
        .route("/drops/{id}/photos/{picture}", get(photo::show))
        .route("/drops/{id}/entries/mine", post(own_entry::withdraw))
        .route("/drops/{id}/draw", get(results::show))
        .route("/drops/{id}/reminder", get(reminding::finish).post(reminding::set_or_cancel))
        .route("/drops/{id}/stock-alert", get(reminding::finish).post(reminding::set_or_cancel))
        .route("/drops/{id}/calendar.ics", get(reminding::calendar))
        .route("/drops/series/{id}", get(drop::of_series))
        .route("/embed/drops/{id}", get(embed::show_drop))
        .route("/embed/drops/series/{id}", get(embed::show_series))
        .route("/embed/flash-sales/{id}", get(embed::show_sale))
        .route("/flash-sales/{id}/reminder", get(reminding::finish).post(reminding::set_or_cancel))
        .route("/flash-sales/{id}/calendar.ics", get(reminding::calendar))
        .route("/offers/{id}/entries/mine", post(own_entry::withdraw))
        .route("/offers/{id}/draw", get(results::show))
        .route("/drops/by/{id}", get(front::show_shop_by_id))
        .route("/drops/by/{id}/logos/{picture}", get(storefront::logo))
        .route("/flash-sales", get(timeline::show))
        .route("/flash-sales/{id}", get(product::show_sale))
        .route("/offers/{id}", get(offer::show).post(offer::buy))
        .route("/offers/{id}/sizes", get(product::show_sizes).post(product::take_step))
        .route("/offers/{id}/stock-alert", get(reminding::finish).post(reminding::set_or_cancel))
        .route("/products/{id}", get(product::show))
        .route("/products/{id}/pictures/{picture}", get(offer::picture))
        .route("/orders", get(orders::list))
        .route("/orders/{id}", get(orders::show).post(orders::cancel))
        .route(
            "/orders/{id}/address",
            get(delivery::address_page::show).post(delivery::address_page::save),
        )
        .route("/orders/{id}/pay", get(paying::pay).post(paying::pay))
        .route("/orders/{id}/paid", get(paying::come_back))
        .route("/wallet", get(wallet::show).post(wallet::keep))
        .route("/wallet/entries", get(entries::list))
        .route("/c/{code}", get(coupon::show).post(coupon::add_or_keep))
        .route("/c/{code}/qr.svg", get(coupon::qr_code))
}
