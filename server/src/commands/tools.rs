//! The commands that work beside a running `dibs serve`.

use std::{
    io::{Write, stdout},
    process::ExitCode,
};

use anyhow::Result;
use dibs_engine::{
    Engine,
    flows::{accounts::rehearsal, audit},
};
use dibs_web::sessions;

use crate::{config::Config, private};

pub async fn attached(
    config: &Config,
    work: impl AsyncFnOnce(&Engine) -> Result<ExitCode>,
) -> Result<ExitCode> {
    let sockets = private::attach(config)?;
    let engine = Engine::start(config.engine(&sockets)?).await?;
    let outcome = work(&engine).await;
    engine.stop().await;
    outcome
}

pub async fn audit(engine: &Engine) -> Result<ExitCode> {
    let audit::Report { templates, coupons, mismatches } = audit::run(engine).await?;
    for mismatch in &mismatches {
        writeln!(stdout(), "{mismatch}")?;
    }
    let (verdict, exit) = match mismatches.len() {
        0 => ("The books balance.".to_owned(), ExitCode::SUCCESS),
        count => (format!("The books do not balance. Mismatches: {count}."), ExitCode::FAILURE),
    };
    writeln!(stdout(), "{verdict} Templates: {templates}. Coupons: {coupons}.")?;
    Ok(exit)
}

pub async fn seed_shoppers(engine: &Engine, count: u32) -> Result<ExitCode> {
    let mut left = count as usize;
    while left > 0 {
        let ids = rehearsal::seed(engine, left).await?;
        writeln!(stdout(), "{}", sessions::cookie_headers(engine, &ids).join("\n"))?;
        left -= ids.len();
    }
    Ok(ExitCode::SUCCESS)
}
