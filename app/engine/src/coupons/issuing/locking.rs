//! Takes a template's lock, and reads in the same round trip what issuing needs.
//!
//! Only a caller who expects own codes has them read there, so other templates pay nothing for them.
//! A template that turns out to have some costs one more round trip.

use std::collections::HashSet;

use anyhow::anyhow;
use dibs_domain::{
    holder::Holder,
    id::{AccountId, TemplateId},
};
use dibs_infra::{
    Result,
    db::{Columns, Tx},
    sql::Sql,
    unless_damaged,
};
use sqlx::mysql::MySqlRow;

use super::{
    batch::Issuing,
    query::{ExtraLookup, HoldingsQuery},
    state::IssueState,
};
use crate::{
    coupons::{own_codes::store::issues, store::spending::CheckoutLock},
    identity::links,
    stock,
};

/// A template to lock, and what the caller expects of it.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub template: TemplateId,
    /// The most coupons that will be issued.
    pub count: usize,
    /// True if the template had own codes when the caller last saw it.
    pub has_own_codes: bool,
}

impl Issuing {
    /// Locks automatic offers whose `states` were read under the shop's checkout lock. They need not
    /// be read again, since nothing changes such an offer or its stock without that lock.
    pub fn lock_automatic(
        tx: &mut Tx,
        checkout: &CheckoutLock,
        states: Vec<IssueState>,
    ) -> Vec<Self> {
        checkout.held_by(tx);
        let ids = Vec::from_iter(states.iter().map(|state| state.template.id));
        let locks = stock::lock_all_deferred(tx, &ids);
        locks.into_iter().zip(states).map(|(lock, state)| Self::new(lock, state)).collect()
    }

    /// Locks the template's stock row, then reads the template and what `holders` have of it. The
    /// reads are later statements than the lock, so they see whatever its last holder committed.
    pub async fn lock(
        tx: &mut Tx,
        id: TemplateId,
        holders: &[Holder],
        extra: ExtraLookup<'_>,
    ) -> Result<Self> {
        let wanted = Wanted { template: id, count: holders.len(), has_own_codes: false };
        Self::lock_wanted(tx, wanted, HoldingsQuery::new(id, holders, extra)).await
    }

    /// Does as [`Self::lock`] for a caller who knows more, or who issues to nobody.
    pub async fn lock_wanted(
        tx: &mut Tx,
        wanted: Wanted,
        query: HoldingsQuery<'_>,
    ) -> Result<Self> {
        let lock = stock::lock_deferred(tx, wanted.template);
        let (state, rows) = IssueState::read_after(tx, select(&[wanted]), query).await?;
        let mut issuing = Self::new(lock, state).with_own_codes(&rows)?;
        issuing.ensure_own_codes(tx, wanted.count).await?;
        Ok(issuing)
    }

    /// Locks a template as [`Self::lock`] does, but only finds which of the `accounts` are linked. It
    /// looks up no holders, so call [`Self::set_holdings`] or [`Self::assume_first_coupons`] before
    /// issuing to one.
    pub async fn lock_for_accounts(
        tx: &mut Tx,
        wanted: Wanted,
        accounts: &[AccountId],
    ) -> Result<(Self, HashSet<AccountId>)> {
        let lock = stock::lock_deferred(tx, wanted.template);
        let rows = select(&[wanted]).followed_by(links::select(accounts)).fetch(tx).await?;
        let mut issuing = Self::new(lock, IssueState::find_in(&rows)?).with_own_codes(&rows)?;
        issuing.ensure_own_codes(tx, wanted.count).await?;
        Ok((issuing, links::found_in(&rows)?))
    }

    /// Does as [`Self::lock_for_accounts`] for those of the templates that nobody else has locked,
    /// and never waits. It also leaves out one whose own codes were not expected.
    pub async fn lock_skip_locked(
        tx: &mut Tx,
        wanted: &[Wanted],
        accounts: &[AccountId],
    ) -> Result<(Vec<Self>, HashSet<AccountId>)> {
        let ids = Vec::from_iter(wanted.iter().map(|it| it.template));
        let read = select(wanted).followed_by(links::select(accounts));
        let (mut locks, rows) = stock::lock_skip_locked(tx, &ids, read).await?;
        let mut locked = Vec::new();
        for row in &rows {
            let id = row.number("id")?;
            if row.text("kind")? == "template"
                && let Some(lock) = locks.remove(&TemplateId(id))
                && let Some(state) = unless_damaged(id, IssueState::from_row(row))?
            {
                let issuing = Self::new(lock, state).with_own_codes(&rows)?;
                let count = wanted.iter().find(|it| it.template.0 == id).map_or(0, |it| it.count);
                locked.extend((!issuing.lacks_own_codes(count)).then_some(issuing));
            }
        }
        Ok((locked, links::found_in(&rows)?))
    }

    /// Takes the template's next own codes from the rows that were read with the lock, if any are there.
    fn with_own_codes(mut self, rows: &[MySqlRow]) -> Result<Self> {
        if self.template.spec.own_codes.is_some() {
            self.own_codes = issues::next_in(rows, self.template.id)?;
        }
        Ok(self)
    }

    /// Reads the own codes for `count` coupons, unless they came with the lock or there are none.
    async fn ensure_own_codes(&mut self, tx: &mut Tx, count: usize) -> Result<()> {
        let id = self.template.id;
        if self.lacks_own_codes(count) {
            let rows = issues::select_next(id, count).fetch(tx).await?;
            self.own_codes = issues::next_in(&rows, id)?;
        }
        match self.lacks_own_codes(count) {
            true => Err(anyhow!("the template {id} has more stock than own codes").into()),
            false => Ok(()),
        }
    }

    fn lacks_own_codes(&self, count: usize) -> bool {
        let needed = count.min(self.holdings.stock.remaining() as usize);
        self.template.spec.own_codes.is_some() && self.own_codes.len() < needed
    }
}

/// Selects the templates, and the next own codes of those that are expected to have some.
fn select(wanted: &[Wanted]) -> Sql {
    let templates = IssueState::select(&Vec::from_iter(wanted.iter().map(|it| it.template)));
    let with_codes = wanted.iter().filter(|it| it.has_own_codes && it.count > 0);
    with_codes
        .fold(templates, |sql, it| sql.followed_by(issues::select_next(it.template, it.count)))
}
