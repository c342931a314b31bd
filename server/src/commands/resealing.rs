//! Carries the credentials that are sealed in MySQL over to another secret.

use std::fs;

use anyhow::Result;
use dibs_engine::{Secret, goods::payments::Resealed};

use crate::config::Config;

/// Returns the secrets that may have been in force: the one `given`, and those in the data folder.
pub fn old_secrets(config: &Config, given: Option<&str>) -> Result<Vec<Secret>> {
    let read = |name: &str| fs::read_to_string(config.data_dir().ok()?.path().join(name)).ok();
    let stored = ["secret", "secret.old"].into_iter().filter_map(read);
    let mut secrets = Vec::from_iter(stored.filter_map(|text| text.trim().parse::<Secret>().ok()));
    secrets.extend(given.map(str::parse::<Secret>).transpose()?);
    Ok(secrets)
}

/// Says what became of the shops' Stripe keys, in sentences that each start with a space.
pub fn report(Resealed { count, lost, .. }: &Resealed) -> String {
    let mut report = String::new();
    if *count > 0 {
        report += &format!(" Stripe keys sealed anew: {count}.");
    }
    if !lost.is_empty() {
        report += &format!(
            " These shops must enter their Stripe keys again, unless you set DIBS_OLD_SECRET and run \
             `dibs rotate-secret`: {}.",
            lost.join(", ")
        );
    }
    report
}
