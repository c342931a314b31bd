//! Checks a limit on a number of rows.

use anyhow::Context;
use dibs_domain::refusal::{Code, Reason};
use dibs_infra::{
    Result,
    db::{Columns, Tx},
    locks,
    sql::Sql,
};

/// Limits how many of one kind of thing each owner has. `Why` is what a caller is told past that.
pub struct Quota<Why = Reason> {
    /// The name of its lock, in at most 16 bytes.
    pub(super) lock: &'static str,
    pub(super) max: u32,
    /// Selects the owner's count as `used`. It lacks only the owner's id.
    pub(super) usage: &'static str,
    /// Makes the explanation, given the limit.
    pub(super) why: fn(u32) -> Why,
}

impl<Why> Quota<Why> {
    /// Takes the owner's lock on this quota, just before the transaction's next statement.
    pub fn lock(&self, tx: &mut Tx, owner: u64) {
        locks::take_deferred(tx, self.lock, owner);
    }

    /// Says why the owner cannot have `more`, if it cannot. Otherwise the caller adds them in this
    /// transaction, which holds the lock until it ends, so the next caller counts them.
    pub async fn exceeded(&self, tx: &mut Tx, owner: u64, more: usize) -> Result<Option<Why>> {
        if more == 0 {
            return Ok(None);
        }
        self.lock(tx, owner);
        let rows = Sql::new(self.usage).value(owner).fetch(tx).await?;
        let used: usize = rows.first().context("a count has no row")?.number("used")?;
        Ok((used + more > self.max as usize).then(|| (self.why)(self.max)))
    }
}

impl Quota {
    /// Does the same as [`Self::exceeded`], but refuses with `conflict`.
    pub async fn require(&self, tx: &mut Tx, owner: u64, more: usize) -> Result<()> {
        match self.exceeded(tx, owner, more).await? {
            Some(reason) => Err(Code::Conflict.because(reason).into()),
            None => Ok(()),
        }
    }
}
