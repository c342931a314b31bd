//! An account's second factor, and the rules by which it accepts a code.

use dibs_domain::{id::AccountId, locale::Locale, refusal::Reason};
use dibs_infra::{seal::Seal, secret::Secret, totp::TotpKey};
use jiff::{SignedDuration, Timestamp};

use super::recovery_codes::{CodeHash, RecoveryCode};
use crate::identity::login_codes;

const PURPOSE: &str = "second factor key";
/// After each run of this many wrong codes there is a wait, twice as long as the one before.
const TRIES_BEFORE_A_WAIT: u32 = 5;
const FIRST_WAIT_MINUTES: i64 = 15;
/// The longest wait is therefore eight hours, which allows a guesser 15 codes a day.
const MAX_DOUBLINGS: u32 = 5;
/// How long the request that made recovery codes is shown them again, for a double tap or a retry.
const REPEATABLE_FOR: SignedDuration = SignedDuration::from_secs(60);

pub struct Factor {
    pub account: AccountId,
    pub sealed_key: String,
    /// The language of the notices about it.
    pub language: Locale,
    pub added_at: Timestamp,
    /// The step of the last code that was accepted. Only a later one can be used.
    pub last_step: i64,
    /// The wrong codes since the last right one.
    pub wrong_tries: u32,
    pub locked_until: Option<Timestamp>,
    /// The hashes of the recovery codes that are unused.
    pub recovery_hashes: Vec<CodeHash>,
    pub codes_made_at: Timestamp,
}

/// What someone typed as their second factor.
pub enum TypedCode {
    App(u32),
    Recovery(RecoveryCode),
}

impl TypedCode {
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        match RecoveryCode::parse(typed) {
            Some(code) => Ok(Self::Recovery(code)),
            None => app_code(typed).map(Self::App).map_err(|_| Reason::NotSecondFactorCode),
        }
    }
}

/// Reads the six digits that an app shows.
pub fn app_code(typed: &str) -> Result<u32, Reason> {
    login_codes::read_digits(typed)?.parse().map_err(|_| Reason::NotLoginCode)
}

/// Seals a key with its account's id, so that it opens in no other row.
pub fn seal_key(secret: &Secret, account: AccountId, key: &TotpKey) -> String {
    Seal::new(secret, PURPOSE).seal_json(&(account, key))
}

/// Returns the key, or `None` if it was sealed under another secret.
pub fn open_key(secret: &Secret, account: AccountId, sealed: &str) -> Option<TotpKey> {
    let (owner, key): (AccountId, TotpKey) = Seal::new(secret, PURPOSE).open_json(sealed)?;
    (owner == account).then_some(key)
}

impl Factor {
    pub fn key(&self, secret: &Secret) -> Option<TotpKey> {
        open_key(secret, self.account, &self.sealed_key)
    }

    /// Refuses an app's code while wrong ones have caused a wait. A recovery code cannot be guessed,
    /// so it never waits, and a guesser cannot keep the owner out.
    pub fn require_no_wait(&self, code: &TypedCode, now: Timestamp) -> Result<(), Reason> {
        match (code, self.locked_until) {
            (TypedCode::App(_), Some(end)) if now < end => {
                let minutes = (end.duration_since(now).as_secs() + 59) / 60;
                Err(Reason::SecondFactorLocked { minutes: minutes.max(1) })
            }
            _ => Ok(()),
        }
    }

    /// Uses a code up if it is right, and counts an app's code if it is wrong.
    pub fn spend(
        &mut self,
        secret: &Secret,
        code: &TypedCode,
        now: Timestamp,
    ) -> Result<(), Reason> {
        self.require_no_wait(code, now)?;
        match code {
            TypedCode::Recovery(recovery) => {
                let hash = recovery.hash_for(self.account);
                let at = self.recovery_hashes.iter().position(|unused| *unused == hash);
                self.recovery_hashes.remove(at.ok_or(Reason::WrongRecoveryCode)?);
            }
            TypedCode::App(digits) => {
                let key = self.key(secret).ok_or(Reason::SecondFactorUnreadable)?;
                let Some(step) = key.step_of(*digits, now) else {
                    self.count_wrong_try(now);
                    return self.require_no_wait(code, now).and(Err(Reason::WrongAppCode));
                };
                if step <= self.last_step {
                    return Err(Reason::AppCodeUsed);
                }
                self.last_step = step;
            }
        }
        (self.wrong_tries, self.locked_until) = (0, None);
        Ok(())
    }

    fn count_wrong_try(&mut self, now: Timestamp) {
        self.wrong_tries += 1;
        if self.wrong_tries.is_multiple_of(TRIES_BEFORE_A_WAIT) {
            let doublings = (self.wrong_tries / TRIES_BEFORE_A_WAIT - 1).min(MAX_DOUBLINGS);
            let wait = SignedDuration::from_mins(FIRST_WAIT_MINUTES << doublings);
            self.locked_until = Some(now + wait);
        }
    }

    /// Replaces the recovery codes with those of a request's `seed`, and returns them as printed.
    pub fn renew_codes(&mut self, secret: &Secret, seed: &str, now: Timestamp) -> Vec<String> {
        let codes = RecoveryCode::derive_all(secret, seed, now);
        (self.recovery_hashes, self.codes_made_at) = (self.hashes_of(&codes), now);
        codes.iter().map(RecoveryCode::printed).collect()
    }

    /// Returns the recovery codes again, if they were made from this `seed` just now.
    pub fn repeat_codes(&self, secret: &Secret, seed: &str, now: Timestamp) -> Option<Vec<String>> {
        let codes = RecoveryCode::derive_all(secret, seed, self.codes_made_at);
        let is_repeat = now < self.codes_made_at + REPEATABLE_FOR
            && self.hashes_of(&codes) == self.recovery_hashes;
        is_repeat.then(|| codes.iter().map(RecoveryCode::printed).collect())
    }

    fn hashes_of(&self, codes: &[RecoveryCode]) -> Vec<CodeHash> {
        codes.iter().map(|code| code.hash_for(self.account)).collect()
    }
}
