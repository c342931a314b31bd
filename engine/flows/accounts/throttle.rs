//! Slows down password guessing. It counts by the name typed, whether or not anyone has it.

use std::net::IpAddr;

use dibs_domain::{
    refusal::{Code, Reason},
    text,
};

use crate::{Engine, Result, mechanisms::tally};

/// Low, yet one guesser cannot lock the owner out from elsewhere.
const FAILURES_A_NAME_AND_ADDRESS: u32 = 10;
const FAILURES_A_NAME: u32 = 100;
/// A campus may share one address.
const FAILURES_AN_ADDRESS: u32 = 1_000;

pub struct Throttle(Vec<(String, u32)>);

impl Throttle {
    /// With no address, every caller counts as being at the same one, which itself has no limit.
    pub fn new(login: &str, address: Option<IpAddr>) -> Self {
        let name = text::plain(login).to_lowercase();
        let mut limits = vec![
            (format!("sign-in {address:?} {name}"), FAILURES_A_NAME_AND_ADDRESS),
            (format!("sign-in as {name}"), FAILURES_A_NAME),
        ];
        limits.extend(address.map(|address| (format!("sign-in from {address}"), FAILURES_AN_ADDRESS)));
        Self(limits)
    }

    pub async fn check(&self, engine: &Engine) -> Result<()> {
        for (subject, limit) in &self.0 {
            if engine.tally.count(subject).await >= *limit {
                let minutes = tally::WINDOW.as_secs() as i64 / 60;
                return Err(Code::RateLimited.because(Reason::TooManyTries { minutes }).into());
            }
        }
        Ok(())
    }

    pub async fn count_failure(&self, engine: &Engine) {
        for (subject, _) in &self.0 {
            engine.tally.add(subject).await;
        }
    }
}
