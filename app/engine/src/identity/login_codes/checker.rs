//! Checks typed digits against their codes, under the limits on guessing.

use std::collections::{HashMap, HashSet};

use dibs_domain::{contact::Contact, id::AccountId, refusal::Reason};
use dibs_infra::{
    Result,
    db::{self, Tx},
    locks,
    secret::Secret,
};
use jiff::{SignedDuration, Timestamp};

use super::{
    code::{self, COUNTED_FOR, LoginCode},
    id::{CodeId, Key},
    store,
};
use crate::{
    identity::sessions::SessionId,
    notify::{NotifyContext, texts},
};

/// The most wrong tries for one address or number in any 24 hours, over all its codes.
const MAX_WRONG_TRIES_A_DAY: u32 = 20;
/// For this long after a code is used, a repeat of the same form gets the same answer.
const REPEATABLE_FOR: SignedDuration = SignedDuration::from_secs(30);

/// A code whose digits were right.
#[derive(Clone)]
pub struct Accepted {
    pub row: u64,
    pub to: Contact,
    /// True if the same form had just used it, so that nothing more must be done.
    pub is_repeat: bool,
}

/// Holds one batch's codes, with every other code of their recipients, and decides tries in memory.
pub struct Checker {
    /// The time by MySQL's clock, read under the lock.
    pub now: Timestamp,
    secret: Secret,
    codes: HashMap<u64, LoginCode>,
    /// Each recipient's codes of the last day.
    by_recipient: HashMap<Contact, Vec<u64>>,
    changed: HashSet<u64>,
}

impl Checker {
    /// Takes the lock under which all nodes check codes, and reads these codes and those of
    /// `recipients`. One lock is enough, since whole batches take it. It makes the limits exact,
    /// and lets only one of two racing sign-ins make a new address's account.
    pub async fn lock(
        tx: &mut Tx,
        secret: &Secret,
        rows: &[u64],
        recipients: &[&Contact],
    ) -> Result<Self> {
        locks::take_deferred(tx, "code_tries", 0);
        let named = store::among(tx, rows).await?;
        let recipients = named.iter().map(|code| &code.to).chain(recipients.iter().copied());
        let recipients = Vec::from_iter(recipients.map(Contact::to_string));
        let mut found = store::to_recipients(tx, &recipients).await?;
        let now = db::now(tx).await?;
        found.retain(|code| now < code.created_at + COUNTED_FOR);
        let mut by_recipient: HashMap<Contact, Vec<u64>> = HashMap::new();
        for code in &found {
            by_recipient.entry(code.to.clone()).or_default().push(code.id);
        }
        let codes = found.into_iter().map(|code| (code.id, code)).collect();
        Ok(Self { now, secret: secret.clone(), codes, by_recipient, changed: HashSet::new() })
    }

    /// Uses up the code with this id if `digits` are its own, and otherwise counts a wrong try. If
    /// `own` is given, a code that went anywhere else is refused untried.
    pub fn check(
        &mut self,
        id: &CodeId,
        digits: &str,
        own: Option<&[Contact]>,
    ) -> Result<Accepted, Reason> {
        let is_named = |code: &&LoginCode| {
            code.public_id(&self.secret).token == id.token
                && own.is_none_or(|own| own.contains(&code.to))
        };
        let code = self.codes.get(&id.row).filter(is_named).ok_or(Reason::LoginCodeEnded)?;
        let was_just_used = code.used_at.is_some_and(|time| self.now < time + REPEATABLE_FOR);
        if was_just_used
            && id.form.is_some()
            && id.form == code.form
            && code::digits(&self.secret, &code.seed) == digits
        {
            return Ok(Accepted { row: id.row, to: code.to.clone(), is_repeat: true });
        }
        self.compare(id.row, digits, id.form)
    }

    /// Tries `digits` on each live code of these recipients, newest first. Each one that they miss
    /// counts a wrong try, so many codes give a guesser no better odds.
    pub fn check_any(&mut self, own: &[Contact], digits: &str) -> Result<Accepted, Reason> {
        let live = own.iter().flat_map(|to| self.codes_of(to)).filter(|it| it.is_live(self.now));
        let mut rows = Vec::from_iter(live.map(|code| code.id));
        rows.sort_unstable();
        let mut verdict = Err(Reason::LoginCodeEnded);
        while verdict.is_err()
            && let Some(row) = rows.pop()
        {
            verdict = self.compare(row, digits, None);
        }
        verdict
    }

    fn compare(&mut self, row: u64, digits: &str, form: Option<Key>) -> Result<Accepted, Reason> {
        let to = self.codes.get(&row).ok_or(Reason::LoginCodeEnded)?.to.clone();
        self.require_tries_left(&to)?;
        let now = self.now;
        let live = self.codes.get_mut(&row).filter(|code| code.is_live(now));
        let code = live.ok_or(Reason::LoginCodeEnded)?;
        self.changed.insert(row);
        if code::digits(&self.secret, &code.seed) == digits {
            (code.used_at, code.form) = (Some(now), form);
            return Ok(Accepted { row, to, is_repeat: false });
        }
        code.wrong_tries += 1;
        Err(if code.is_live(now) { Reason::WrongLoginCode } else { Reason::LoginCodeEnded })
    }

    fn require_tries_left(&self, to: &Contact) -> Result<(), Reason> {
        let mut missed = self.codes_of(to);
        missed.retain(|code| code.wrong_tries > 0);
        let wrong_tries: u32 = missed.iter().map(|code| code.wrong_tries).sum();
        match missed.iter().map(|code| code.created_at).min() {
            Some(first) if wrong_tries >= MAX_WRONG_TRIES_A_DAY => {
                let wait = (first + COUNTED_FOR).duration_since(self.now);
                Err(Reason::LoginCodesLocked { hours: code::in_hours(wait) })
            }
            _ => Ok(()),
        }
    }

    fn codes_of(&self, to: &Contact) -> Vec<&LoginCode> {
        let rows = self.by_recipient.get(to).into_iter().flatten();
        rows.filter_map(|row| self.codes.get(row)).collect()
    }

    /// Notes the session that a code has just opened.
    pub fn record_session(&mut self, row: u64, account: AccountId, session: SessionId) {
        if let Some(code) = self.codes.get_mut(&row) {
            (code.account, code.session) = (Some(account), Some(session));
        }
    }

    /// True if the code was used to sign in, and not as proof.
    pub fn has_opened_session(&self, row: u64) -> bool {
        self.codes.get(&row).is_some_and(|code| code.session.is_some())
    }

    /// Returns the session that a code opened, unless it has ended since.
    pub fn live_session(&self, row: u64) -> Option<(AccountId, SessionId)> {
        self.codes.get(&row).and_then(|code| code.account.zip(code.session))
    }

    /// Stores the tries and the uses, deferred, and counts the texted codes that were typed in.
    pub fn save(&self, notify: &NotifyContext, tx: &mut Tx) {
        let changed = self.changed.iter().filter_map(|row| self.codes.get(row));
        store::save_tries(tx, changed.clone());
        let used = changed.filter(|code| code.used_at.is_some());
        let texted = used.filter(|code| matches!(code.to, Contact::Phone(_)));
        texts::count_entered_codes(notify, tx, texted.count());
    }
}
