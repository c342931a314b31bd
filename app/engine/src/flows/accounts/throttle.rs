//! Slows down password guessing, and mail to strangers. It counts by what was typed, whether or not
//! any account has it.

use std::net::IpAddr;

use dibs_domain::{account::Email, text};

use crate::{Engine, Result, mechanisms::tally};

/// Low, yet one guesser cannot lock the owner out from elsewhere.
const FAILURES_A_NAME_AND_ADDRESS: u32 = 10;
const FAILURES_A_NAME: u32 = 100;
/// A campus may share one address.
const FAILURES_AN_ADDRESS: u32 = 1_000;
const MAILS_TO_ONE: u32 = 5;
const MAILS_FROM_AN_ADDRESS: u32 = 1_000;

pub struct Throttle(Vec<(String, u32)>);

impl Throttle {
    /// With no address, every caller counts as being at the same one, which itself has no limit.
    pub fn sign_in(login: &str, address: Option<IpAddr>) -> Self {
        let name = text::plain(login).to_lowercase();
        let mut limits = vec![
            (format!("sign-in {address:?} {name}"), FAILURES_A_NAME_AND_ADDRESS),
            (format!("sign-in as {name}"), FAILURES_A_NAME),
        ];
        limits.extend(
            address.map(|address| (format!("sign-in from {address}"), FAILURES_AN_ADDRESS)),
        );
        Self(limits)
    }

    pub fn mail(to: &Email, from: Option<IpAddr>) -> Self {
        let mut limits = vec![(format!("mail to {}", to.as_str()), MAILS_TO_ONE)];
        limits.extend(from.map(|address| (format!("mail from {address}"), MAILS_FROM_AN_ADDRESS)));
        Self(limits)
    }

    pub async fn spend(&self, engine: &Engine) -> Result<()> {
        self.check(engine).await?;
        self.count(engine).await;
        Ok(())
    }

    pub async fn check(&self, engine: &Engine) -> Result<()> {
        let subjects: Vec<&str> = self.0.iter().map(|(subject, _)| subject.as_str()).collect();
        let counts = engine.tally.counts(&subjects).await;
        let is_spent = counts.iter().zip(&self.0).any(|(count, (_, limit))| count >= limit);
        if is_spent { Err(tally::refusal().into()) } else { Ok(()) }
    }

    pub async fn count(&self, engine: &Engine) {
        for (subject, _) in &self.0 {
            engine.tally.add(subject).await;
        }
    }
}
