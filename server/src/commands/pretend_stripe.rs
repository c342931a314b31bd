//! Runs the stand-in for Stripe: inside `dibs serve` for the demo, or alone for the browser tests.

use std::{
    future,
    io::{Write, stdout},
    process::ExitCode,
};

use anyhow::{Context, Result};
use axum::Router;
use dibs_pretend_stripe::PretendStripe;
use dibs_web::Site;

use crate::{config::Config, data_dir};

/// The file in the data folder that holds the demo's pretend payments.
const FILE: &str = "pretend-stripe.json";

/// Serves until the process is killed.
pub async fn run() -> Result<ExitCode> {
    let stripe = PretendStripe::start(Default::default()).await?;
    writeln!(stdout(), "The stand-in for Stripe is running at {}", stripe.url())?;
    future::pending().await
}

/// Starts the stand-in if this installation has the demo, and returns the routes of its payment
/// page. The site serves those, so a phone that reaches the demo reaches them too.
pub async fn start_for_demo(config: &Config, site: &Site, with_demo: bool) -> Result<Router> {
    let folder = config.data_dir()?;
    let file = folder.path().join(FILE);
    if !with_demo && !file.exists() {
        return Ok(Router::new());
    }
    data_dir::create_private(folder.path())?;
    let url = &site.settings.public_url;
    let settings =
        dibs_pretend_stripe::Config { pages_origin: Some(url.clone()), file: Some(file) };
    let stripe = PretendStripe::start(settings).await;
    let stripe =
        stripe.with_context(|| format!("could not start the demo's payments from {FILE}"))?;
    if let Err(error) = site.engine.pay_demo_through(stripe.url(), url).await {
        tracing::warn!("the demo takes no cards: {error}");
    }
    Ok(stripe.pages())
}
