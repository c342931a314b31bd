//! Carries the credentials that are sealed in MySQL over to another secret.

use std::fs;

use anyhow::Result;
use dibs_engine::{
    Secret, certificates, goods::payments, identity::second_factor, notify::providers,
};
use sqlx::mysql::MySqlConnectOptions;

use crate::config::Config;

/// Returns the secrets that may have been in force: the one `given`, and those in the data folder.
pub fn old_secrets(config: &Config, given: Option<&str>) -> Result<Vec<Secret>> {
    let read = |name: &str| fs::read_to_string(config.data_dir().ok()?.path().join(name)).ok();
    let stored = ["secret", "secret.old"].into_iter().filter_map(read);
    let mut secrets = Vec::from_iter(stored.filter_map(|text| text.trim().parse::<Secret>().ok()));
    secrets.extend(given.map(str::parse::<Secret>).transpose()?);
    Ok(secrets)
}

/// What became of all the sealed credentials.
#[derive(Default)]
pub struct Report {
    /// How many were sealed anew.
    pub count: usize,
    /// True if any shop has a Stripe key.
    pub takes_cards: bool,
    /// Sentences for the operator, each of which starts with a space.
    pub text: String,
}

/// Seals under `new` each credential, of every kind, that one of the `old` secrets opens.
pub async fn reseal(
    database: &MySqlConnectOptions,
    old: &[Secret],
    new: &Secret,
) -> Result<Report> {
    let mut report = Report::default();
    let keys = payments::reseal(database, old, new).await?;
    report.takes_cards = keys.shops > 0;
    report.add_resealed("Stripe keys", keys.count);
    report.add_lost("These shops must enter their Stripe keys again", &keys.lost);
    let settings = providers::reseal(database, old, new).await?;
    report.add_resealed("Settings for mail and texts", settings.count);
    report.add_lost("The operator must enter these settings again", &settings.lost);
    let factors = second_factor::reseal(database, old, new).await?;
    report.add_resealed("Second factors", factors.count);
    report.add_lost(
        "These accounts must sign in with a recovery code and set up their authenticator app again",
        &factors.lost,
    );
    report.add_resealed("Certificate keys", certificates::reseal(database, old, new).await?);
    Ok(report)
}

impl Report {
    fn add_resealed(&mut self, kind: &str, count: usize) {
        if count > 0 {
            self.count += count;
            self.text += &format!(" {kind} sealed anew: {count}.");
        }
    }

    fn add_lost(&mut self, advice: &str, names: &[String]) {
        if !names.is_empty() {
            self.text += &format!(
                " {advice}, unless you set DIBS_OLD_SECRET and run `dibs rotate-secret`: {}.",
                names.join(", ")
            );
        }
    }
}
