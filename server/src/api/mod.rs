//! The JSON API: a thin door to the same engine functions that the pages call.

mod accounts;
mod distributions;
mod drops;
mod request;
mod shapes;
mod templates;

use axum::{Router, response::Response};
use dibs_web::{Failure, Site};

type Outcome = Result<Response, Failure>;

pub fn routes() -> Router<Site> {
    accounts::routes()
        .merge(drops::routes())
        .merge(templates::routes())
        .merge(distributions::routes())
}
