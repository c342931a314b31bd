//! Decides, from the codes that went before, whether each request of a batch gets one.

use std::collections::HashMap;

use dibs_domain::refusal::Refusal;
use dibs_infra::{
    Result,
    db::{self, Tx},
    locks,
};
use jiff::{SignedDuration, Timestamp};

use super::{
    code::LoginCode,
    id::Key,
    limits::{self, NETWORK_WINDOW},
    requests::Sending,
    store::{self, NetworkUsage},
};

/// A browser that asks again this soon has tapped twice, and is sent nothing more.
const DOUBLE_TAP: SignedDuration = SignedDuration::from_secs(30);
/// A browser that asks again later is sent the same digits, so that a message which was only slow
/// still works. A code with less time left than this is replaced instead.
const MIN_LEFT_TO_RESEND: SignedDuration = SignedDuration::from_mins(5);

/// The code that answers a request.
pub struct Granted {
    pub code: LoginCode,
    /// False for a double tap.
    pub must_send: bool,
}

/// Holds the recent codes of one batch's mailboxes and networks, and adds those that it grants.
pub struct History {
    now: Timestamp,
    by_mailbox: HashMap<Key, Vec<LoginCode>>,
    by_network: HashMap<Key, NetworkUsage>,
}

impl History {
    /// Takes the lock under which all nodes send codes, which makes the limits exact, and reads.
    pub async fn lock(tx: &mut Tx, batch: &[Sending]) -> Result<Self> {
        let mailboxes = Vec::from_iter(batch.iter().map(|it| it.origin.mailbox));
        let networks = Vec::from_iter(batch.iter().filter_map(|it| it.origin.network));
        locks::take_deferred(tx, "code_requests", 0);
        let mut by_mailbox: HashMap<Key, Vec<LoginCode>> = HashMap::new();
        for code in store::to_mailboxes(tx, &mailboxes).await? {
            by_mailbox.entry(code.origin.mailbox).or_default().push(code);
        }
        let now = db::now(tx).await?;
        let by_network = store::usage(tx, &networks, now - NETWORK_WINDOW).await?;
        Ok(Self { now, by_mailbox, by_network })
    }

    /// Answers one request. A new code gets the id `spare_id`.
    pub fn grant(&mut self, sending: &Sending, spare_id: u64) -> Result<Granted, Refusal> {
        let (now, origin, to) = (self.now, sending.origin, &sending.request.to);
        let earlier = self.by_mailbox.entry(origin.mailbox).or_default();
        let same = earlier.iter().position(|code| {
            let is_own = origin.browser.is_some() && code.origin.browser == origin.browser;
            let is_untried = code.used_at.is_none() && code.wrong_tries == 0;
            is_own && is_untried && code.to == *to && code.time_left(now) >= MIN_LEFT_TO_RESEND
        });
        if let Some(at) = same
            && now < earlier[at].sent_at + DOUBLE_TAP
        {
            return Ok(Granted { code: earlier[at].clone(), must_send: false });
        }
        limits::check_mailbox(sending, earlier, now)?;
        if let Some(network) = origin.network {
            let nothing = NetworkUsage { sent: 0, unused: 0, first_at: now };
            let usage = self.by_network.entry(network).or_insert(nothing);
            limits::check_network(sending, *usage, now)?;
            usage.sent += 1;
            usage.unused += 1;
        }
        let at = same.unwrap_or_else(|| {
            earlier.push(LoginCode::new(spare_id, to.clone(), origin, now));
            earlier.len() - 1
        });
        let code = &mut earlier[at];
        code.sends += 1;
        code.sent_at = now;
        Ok(Granted { code: code.clone(), must_send: true })
    }
}
