//! Slows down password guessing, and mail to strangers. It counts by what was typed, whether or not
//! any account has it.

use std::net::IpAddr;

use dibs_domain::{account::Email, text};
use dibs_infra::{Infra, Result, rate_counters};

/// The limit for one name from one IP address. It is low, but counts by address, so that one
/// guesser cannot lock the owner out from elsewhere.
const FAILURES_PER_NAME_AND_IP: u32 = 10;
const FAILURES_PER_NAME: u32 = 100;
/// The limit for one IP address. It is high, since a whole campus may share an address.
const FAILURES_PER_IP: u32 = 1_000;
const MAILS_PER_RECIPIENT: u32 = 5;
const MAILS_PER_IP: u32 = 1_000;

/// The rate limits on one action. Each is the name of a counter and the most that it allows.
pub struct Throttle(Vec<(String, u32)>);

impl Throttle {
    /// Returns the limits on failed sign-ins. Callers with no known IP address count as being at
    /// the same one, which has no limit across names.
    pub fn sign_in(login: &str, address: Option<IpAddr>) -> Self {
        let name = text::plain(login).to_lowercase();
        let mut limits = vec![
            (format!("sign-in {address:?} {name}"), FAILURES_PER_NAME_AND_IP),
            (format!("sign-in as {name}"), FAILURES_PER_NAME),
        ];
        limits.extend(address.map(|address| (format!("sign-in from {address}"), FAILURES_PER_IP)));
        Self(limits)
    }

    /// Returns the limits on mail to one recipient, and on mail asked for from one IP address.
    pub fn mail(to: &Email, from: Option<IpAddr>) -> Self {
        let mut limits = vec![(format!("mail to {}", to.as_str()), MAILS_PER_RECIPIENT)];
        limits.extend(from.map(|address| (format!("mail from {address}"), MAILS_PER_IP)));
        Self(limits)
    }

    /// Refuses if a limit has been reached, and otherwise counts this attempt.
    pub async fn spend(&self, infra: &Infra) -> Result<()> {
        self.check(infra).await?;
        self.count(infra).await;
        Ok(())
    }

    /// Refuses with `rate_limited` if a limit has been reached. It counts nothing.
    pub async fn check(&self, infra: &Infra) -> Result<()> {
        let subjects: Vec<&str> = self.0.iter().map(|(subject, _)| subject.as_str()).collect();
        let counts = infra.rate_counters.counts(&subjects).await;
        let is_at_limit = counts.iter().zip(&self.0).any(|(count, (_, limit))| count >= limit);
        if is_at_limit { Err(rate_counters::refusal().into()) } else { Ok(()) }
    }

    /// Counts one attempt against every limit.
    pub async fn count(&self, infra: &Infra) {
        for (subject, _) in &self.0 {
            infra.rate_counters.add(subject).await;
        }
    }
}
