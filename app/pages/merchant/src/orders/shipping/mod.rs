//! Orders that are shipped: "To pack", the packing list, tracking numbers, and shared addresses.

mod packing_list;
pub(super) mod parcel;
mod picks;
pub(crate) mod shared_addresses;
pub(super) mod ship_form;
mod to_pack;
mod upload;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/packing", get(to_pack::show).post(to_pack::ship))
        .route("/shops/{shop}/packing.xlsx", get(packing_list::download))
        .route("/shops/{shop}/packing/print", get(packing_list::show))
        .route("/shops/{shop}/packing/tracking", get(upload::show).post(upload::receive))
        .route("/shops/{shop}/flash-sales/{id}/shared-addresses", get(shared_addresses::show))
}
