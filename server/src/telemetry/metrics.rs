//! Prometheus metrics, on a port of their own so that the public one never shows them.

use std::{sync::OnceLock, time::Duration};

use anyhow::Result;
use axum::{
    Router,
    extract::MatchedPath,
    http::{Method, StatusCode, header::CONTENT_TYPE},
    routing::get,
};
use dibs_engine::{Engine, ops::status};
use metrics::{Counter, Histogram};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder};
use tokio::time::sleep;

const SECONDS: [f64; 12] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0];
const ITEMS: [f64; 7] = [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1_000.0];
/// The recorder's upkeep runs this often. Between runs, it keeps every sample in memory.
const UPKEEP_EVERY: Duration = Duration::from_secs(5);
static METHODS: [Method; 6] =
    [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];

/// Installs the metrics recorder, and returns the router for `/metrics`. Nothing is recorded before
/// this is called.
pub fn start(engine: Engine) -> Result<Router> {
    let recorder = (PrometheusBuilder::new().set_buckets(&SECONDS)?)
        .set_buckets_for_metric(Matcher::Suffix("_items".into()), &ITEMS)?
        .install_recorder()?;
    let kept = recorder.clone();
    tokio::spawn(async move {
        loop {
            sleep(UPKEEP_EVERY).await;
            kept.run_upkeep();
        }
    });
    let scrape = async move || {
        if let Err(dibs_engine::Error::Failed(error)) = status::measure(&engine.ops).await {
            tracing::error!("could not measure: {error:#}");
        }
        ([(CONTENT_TYPE, "text/plain; version=0.0.4")], recorder.render())
    };
    Ok(Router::new().route("/metrics", get(scrape)))
}

/// Records a request's status and duration. Labels hold nothing that a caller chose, since a path
/// may contain a coupon's code.
pub fn count_request(
    method: &Method,
    route: Option<&MatchedPath>,
    status: StatusCode,
    took: Duration,
) {
    let method = METHODS.iter().find(|known| *known == method).map_or("other", Method::as_str);
    let (count, seconds) =
        handles(format!("{method} {}", route.map_or("other", MatchedPath::as_str)), status);
    count.increment(1);
    seconds.record(took);
}

fn handles(route: String, status: StatusCode) -> (Counter, Histogram) {
    let status = status.as_str().to_owned();
    (
        metrics::counter!("dibs_requests_total", "route" => route.clone(), "status" => status),
        metrics::histogram!("dibs_request_seconds", "route" => route),
    )
}

/// The metrics of one busy route. Those of its successes are looked up only once.
pub struct RouteMetrics {
    route: String,
    of_successes: OnceLock<(Counter, Histogram)>,
}

impl RouteMetrics {
    pub fn of_posts_to(path: &str) -> Self {
        Self { route: format!("POST {path}"), of_successes: OnceLock::new() }
    }

    /// Does as [`count_request`].
    pub fn count(&self, status: StatusCode, took: Duration) {
        let look_up = || handles(self.route.clone(), status);
        let (count, seconds) = match status {
            StatusCode::OK => self.of_successes.get_or_init(look_up),
            _ => &look_up(),
        };
        count.increment(1);
        seconds.record(took);
    }
}
