//! `dibs audit` and `dibs seed-shoppers`.

use std::{
    io::{Write, stdout},
    process::ExitCode,
};

use anyhow::Result;
use dibs_engine::{
    Engine, check_schema,
    identity::rehearsal,
    ops::audit::{self, Report},
};
use dibs_web::sessions;

use crate::{
    config::Config,
    private::{self, Sockets},
};

pub async fn audit(config: &Config, sockets: &Sockets) -> Result<ExitCode> {
    let Report { templates, coupons, mismatches } = audit::run(&config.database(sockets)?).await?;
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

pub async fn seed_shoppers(config: &Config, count: u32) -> Result<ExitCode> {
    let sockets =
        private::attach(config, config.database_url.is_none() || config.redis_url.is_none())?;
    check_schema(&config.database(&sockets)?).await?;
    let engine = &Engine::start(config.engine(&sockets)?).await?;
    let mut left = count as usize;
    while left > 0 {
        let ids = rehearsal::seed(&engine.identity, left).await?;
        writeln!(stdout(), "{}", sessions::cookie_headers(engine, &ids).join("\n"))?;
        left -= ids.len();
    }
    engine.stop().await;
    Ok(ExitCode::SUCCESS)
}
