//! The ids of withdrawn entries, which are kept for whoever enters again.

use dibs_domain::id::EntryId;
use dibs_infra::{db::Tx, sql::Sql};

use super::entries::Entry;
use crate::draw_state::LockedDraw;

/// Records a withdrawal, in a deferred statement. `lock` is that of any draw of the raffle.
pub(in crate::draws) fn add(tx: &mut Tx, lock: &LockedDraw, raffle: u64, entry: Entry) {
    lock.held_by(tx);
    let insert =
        Sql::new("INSERT INTO withdrawn_entries (account_id, raffle_id, entry_id) VALUES ");
    insert.value((entry.account.0, raffle, entry.id.0)).defer(tx);
}

/// Forgets a withdrawal, in a deferred statement.
pub(in crate::draws) fn remove(tx: &mut Tx, lock: &LockedDraw, entry: EntryId) {
    lock.held_by(tx);
    Sql::new("DELETE FROM withdrawn_entries WHERE entry_id = ").value(entry.0).defer(tx);
}
