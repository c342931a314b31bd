//! A shop's settings: their index, branches, staff, payments, developers' pages and the activity log.

mod activity;
mod branches;
mod developers;
mod heading;
mod index;
mod payments;
mod staff;
mod test_messages;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    developers::routes()
        .merge(branches::routes())
        .merge(staff::routes())
        .route("/shops/{shop}/settings", get(index::show))
        .route("/shops/{shop}/payments", get(payments::show).post(payments::run))
        .route("/shops/{shop}/activity", get(activity::show))
        .route("/shops/{shop}/test-messages", get(test_messages::show))
}
