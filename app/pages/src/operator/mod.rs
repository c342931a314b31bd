//! The operator's pages.

mod findings;
mod jobs;
mod status;

use axum::{Router, routing::get};
use dibs_web::{Language, Site};
use jiff::Timestamp;

const STATUS: &str = "/operator";
const JOBS: &str = "/operator/jobs";

pub fn routes() -> Router<Site> {
    Router::new()
        .route(STATUS, get(status::show).post(status::audit))
        .route(JOBS, get(jobs::show).post(jobs::run))
}

/// Formats a time relative to now, since the installation has no time zone of its own.
fn ago(language: Language, now: Timestamp, time: Timestamp) -> String {
    let (unit, count) = match now.duration_since(time).as_secs().max(0) {
        seconds @ ..120 => ("seconds", seconds),
        seconds @ ..7_200 => ("minutes", seconds / 60),
        seconds @ ..172_800 => ("hours", seconds / 3_600),
        seconds => ("days", seconds / 86_400),
    };
    language.fill(&format!("ago-{unit}"), &[("count", count.into())])
}
