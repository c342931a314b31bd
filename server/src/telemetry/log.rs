//! The log, on standard error. Every error in it, panics included, also becomes an alert.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    fmt::Debug,
    io::{IsTerminal, stderr},
};

use dibs_engine::Alerts;
use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{
    EnvFilter, Layer, filter::Targets, fmt, layer::Context, layer::SubscriberExt,
    util::SubscriberInitExt,
};

/// The default filter hides sqlx's warnings, which repeat what the engine logs itself.
const DEFAULT_FILTER: &str = "info,sqlx=error";
/// tower-sessions is always silenced, since it logs session ids and warns of every stale cookie.
const NEVER: &str = "tower_sessions=off,tower_sessions_core=off";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn start(format: Format, alerts: &Alerts) {
    let filter = std::env::var("DIBS_LOG").unwrap_or_else(|_| DEFAULT_FILTER.into());
    // Reporting a failed write would panic once the terminal is closed.
    let lines = fmt::layer().with_target(false).log_internal_errors(false).with_writer(stderr);
    let lines = match format {
        Format::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    let own_errors = Targets::new().with_target("dibs", Level::ERROR);
    tracing_subscriber::registry()
        .with(lines.with_filter(EnvFilter::new(format!("{filter},{NEVER}"))))
        .with(Alerting(alerts.clone()).with_filter(own_errors))
        .init();
    std::panic::set_hook(Box::new(|panic| {
        if dibs_lists::is_caught_panic(panic) {
            return;
        }
        let trace =
            Some(Backtrace::capture()).filter(|it| it.status() == BacktraceStatus::Captured);
        let backtrace = trace.map(tracing::field::display);
        tracing::error!(backtrace, "{}", panic.to_string().replace('\n', " "));
    }));
}

struct Alerting(Alerts);

impl<S: Subscriber> Layer<S> for Alerting {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let (mut message, mut request) = (String::new(), None);
        event.record(&mut |field: &Field, value: &dyn Debug| match field.name() {
            "message" => message = format!("{value:?}"),
            "request" => request = Some(format!("{value:?}")),
            _ => {}
        });
        self.0.raise(&message, request);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_and_panics_become_alerts_and_warnings_do_not() {
        let alerts = Alerts::default();
        start(Format::Json, &alerts);
        tracing::warn!("no news");
        tracing::error!(target: "sqlx", "said elsewhere");
        tracing::error!(request = %"f00", "row {} is gone", 7);
        assert!(std::thread::spawn(|| panic!("in the background")).join().is_err());
        let [error, panic] = &alerts.all().troubles[..] else { panic!("not two alerts") };
        assert_eq!((&*error.message, error.request.as_deref()), ("row 7 is gone", Some("f00")));
        assert!(panic.message.contains("log.rs") && panic.message.ends_with("in the background"));
    }
}
