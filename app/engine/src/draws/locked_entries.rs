//! What a batch knows of a raffle's entries while it holds the lock, and how it changes them.

use std::collections::HashMap;

use dibs_domain::id::{AccountId, EntryId, ShopId, StockId};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::{
    raffle::Raffle,
    store::{
        applicants,
        entries::{self, Entry},
        networks, withdrawals,
    },
};
use crate::{
    draw_state::{self, LockedDraw},
    identity::people::People,
};

/// Holds a raffle's locked draws, and the entries of a batch's accounts and of their siblings. Each
/// change is made in memory and in deferred statements.
pub struct LockedEntries {
    pub draws: Vec<LockedDraw>,
    /// The number of entries that each draw had when it was locked.
    stored_counts: Vec<u32>,
    raffle: u64,
    /// MySQL's time, read after the lock was taken.
    pub now: Timestamp,
    people: People,
    entries: HashMap<AccountId, Entry>,
    withdrawn: HashMap<AccountId, EntryId>,
    /// How many entries count against each account: its own and its siblings'.
    counted: HashMap<AccountId, u32>,
    /// The new entries with their networks, which wait to share one insert.
    unsaved: Vec<(Entry, Option<u64>)>,
}

impl LockedEntries {
    /// Locks the raffle's draws, and reads what these accounts' requests need. The caller holds the
    /// lock of its drop or its sale.
    pub async fn lock(
        tx: &mut Tx,
        shop: ShopId,
        raffle: &Raffle,
        accounts: &[AccountId],
        now: Timestamp,
    ) -> Result<Self> {
        let draws = draw_state::lock_many(tx, &raffle.draws).await?;
        let mut found = applicants::read(tx, raffle, accounts).await?;
        let mut people = People::default();
        if !found.linked.is_empty() {
            people = People::of_shoppers(tx, shop, &found.linked).await?;
            let siblings = applicants::read(tx, raffle, &people.accounts()).await?;
            found.entries.extend(siblings.entries);
            found.withdrawn.extend(siblings.withdrawn);
        }
        let mut counted = HashMap::new();
        for account in found.entries.keys().flat_map(|it| people.accounts_limited_by(*it)) {
            *counted.entry(account).or_insert(0) += 1;
        }
        Ok(Self {
            stored_counts: draws.iter().map(|draw| draw.entries).collect(),
            draws,
            raffle: raffle.id(),
            now,
            people,
            entries: found.entries,
            withdrawn: found.withdrawn,
            counted,
            unsaved: Vec::new(),
        })
    }

    /// Returns an account's own entry, in whichever size it is.
    pub fn of(&self, account: AccountId) -> Option<Entry> {
        self.entries.get(&account).copied()
    }

    pub fn withdrawn_by(&self, account: AccountId) -> Option<EntryId> {
        self.withdrawn.get(&account).copied()
    }

    /// True if the account or one of its siblings has an entry.
    pub fn is_at_limit(&self, account: AccountId) -> bool {
        self.counted.get(&account).is_some_and(|count| *count > 0)
    }

    /// Returns how many entries one of the draws has.
    pub fn count(&self, draw: StockId) -> u32 {
        self.draws.iter().find(|it| it.id == draw).map_or(0, |it| it.entries)
    }

    /// Adds an entry, and returns its id. If the account or a sibling has withdrawn one, it gets
    /// that id instead of its own, so that entering again neither gives a new entry number nor ends
    /// an exclusion.
    pub fn add(&mut self, tx: &mut Tx, mut entry: Entry, network: Option<u64>) -> EntryId {
        if let Some(id) = self.take_withdrawn(entry.account) {
            withdrawals::remove(tx, &self.draws[0], id);
            entry.id = id;
        }
        for account in self.people.accounts_limited_by(entry.account) {
            *self.counted.entry(account).or_insert(0) += 1;
        }
        self.change_count(entry.draw, 1);
        self.entries.insert(entry.account, entry);
        self.unsaved.push((entry, network));
        entry.id
    }

    /// Moves an entry to the draw of another size.
    pub fn move_to(&mut self, tx: &mut Tx, entry: Entry, draw: StockId) {
        self.save_new(tx);
        entries::move_to(tx, &self.draws[0], entry, draw);
        self.change_count(entry.draw, -1);
        self.change_count(draw, 1);
        self.entries.insert(entry.account, Entry { draw, ..entry });
    }

    pub fn withdraw(&mut self, tx: &mut Tx, entry: Entry) {
        self.save_new(tx);
        entries::remove(tx, &self.draws[0], entry);
        networks::remove(tx, entry.id);
        withdrawals::add(tx, &self.draws[0], self.raffle, entry);
        for account in self.people.accounts_limited_by(entry.account) {
            self.counted.entry(account).and_modify(|count| *count -= 1);
        }
        self.change_count(entry.draw, -1);
        self.entries.remove(&entry.account);
        self.withdrawn.insert(entry.account, entry.id);
    }

    /// Writes what is still unsaved. The caller then commits.
    pub fn write(mut self, tx: &mut Tx) {
        self.save_new(tx);
        for (draw, stored) in self.draws.iter().zip(&self.stored_counts) {
            if draw.entries != *stored {
                draw_state::save(tx, draw);
            }
        }
    }

    /// Takes the id of the entry that an account has withdrawn, or else of one that a sibling has.
    fn take_withdrawn(&mut self, account: AccountId) -> Option<EntryId> {
        if let Some(id) = self.withdrawn.remove(&account) {
            return Some(id);
        }
        let is_sibling =
            |other: &AccountId| self.people.accounts_limited_by(*other).any(|it| it == account);
        let sibling = self.withdrawn.keys().copied().filter(is_sibling).min()?;
        self.withdrawn.remove(&sibling)
    }

    fn change_count(&mut self, draw: StockId, change: i32) {
        if let Some(draw) = self.draws.iter_mut().find(|it| it.id == draw) {
            draw.entries = draw.entries.saturating_add_signed(change);
        }
    }

    fn save_new(&mut self, tx: &mut Tx) {
        let new = std::mem::take(&mut self.unsaved);
        entries::insert(tx, &self.draws[0], new.iter().map(|(entry, _)| *entry));
        let known = new.iter().filter_map(|(entry, network)| Some((entry.id, (*network)?)));
        networks::insert(tx, self.now, known);
    }
}
