//! The server-rendered pages. A form posts to the address of its own page, so that a refusal can
//! show it again with everything that was typed, with or without JavaScript.
//!
//! Each audience has a crate of its own, so that they compile side by side and a change to one
//! leaves the others alone.

use axum::Router;
pub use dibs_pages_kit::trouble::{embed_trouble, trouble};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .merge(dibs_pages_account::routes())
        .merge(dibs_pages_shopper::routes())
        .merge(dibs_pages_merchant::routes())
        .merge(dibs_pages_till::routes())
        .merge(dibs_pages_operator::routes())
}
