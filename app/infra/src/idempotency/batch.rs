//! The idempotency keys of a whole batch, at the cost of one round trip. A batch's transaction
//! commits even if some of its commands were refused, so all their keys are reserved first, and the
//! unspent ones are freed at the end.

use serde::Serialize;
use sqlx::Row;
use std::collections::{BTreeMap, HashMap};

use super::single::{Hash, hashes, reused};
use crate::{Error, Result, db::Tx, sql::Sql};

/// The idempotency keys of one batch, whose commands are known by their index in it.
pub struct Keys {
    scope: u64,
    /// The hashes of each command's key and request, if it has a key.
    command_hashes: Vec<Option<(Hash, Hash)>>,
    /// The rows that this batch inserted, each with the first request that named its key.
    reserved: BTreeMap<Hash, Hash>,
    /// The request that each key has been spent on, in this batch or before it.
    spent: HashMap<Hash, Hash>,
}

impl Keys {
    /// Inserts a row for each new key, and reads which keys were used before. Each command is given
    /// as its key, if it has one, and its request.
    pub async fn reserve(
        tx: &mut Tx,
        scope: u64,
        commands: Vec<(Option<&str>, impl Serialize)>,
    ) -> Result<Self> {
        let hash = |(key, request): (Option<&str>, _)| key.map(|key| hashes(key, &request));
        let command_hashes: Vec<_> =
            commands.into_iter().map(hash).map(Option::transpose).collect::<Result<_>>()?;
        // Sorted, so that two batches with the same keys cannot deadlock.
        let mut reserved = BTreeMap::new();
        for (key, request) in command_hashes.iter().flatten() {
            reserved.entry(*key).or_insert(*request);
        }
        let mut keys = Self { scope, command_hashes, reserved, spent: HashMap::new() };
        if !keys.reserved.is_empty() {
            keys.insert(tx).await?;
        }
        Ok(keys)
    }

    /// Inserts the reserved keys, and moves those that already had a row to `spent`. These commands
    /// have no subject to remember, so a random `subject_id` tells the new rows from the old.
    async fn insert(&mut self, tx: &mut Tx) -> Result<()> {
        let mark: u64 = rand::random();
        let mut sql = Sql::new(
            "INSERT INTO idempotency_keys (scope_id, key_hash, request_hash, subject_id, created_at) VALUES ",
        );
        for (index, (key, request)) in self.reserved.iter().enumerate() {
            sql = sql.then(if index == 0 { "(" } else { ",(" }).value(self.scope).then(",");
            sql = sql.values([key, request]).then(",").value(mark).then(",UTC_TIMESTAMP(3))");
        }
        let earlier = sql
            .then(" ON DUPLICATE KEY UPDATE subject_id = subject_id;")
            .then("SELECT key_hash, request_hash FROM idempotency_keys FORCE INDEX (PRIMARY) WHERE subject_id <> ")
            .value(mark)
            .then(" AND scope_id = ")
            .value(self.scope)
            .then(" AND key_hash")
            .among(self.reserved.keys());
        for row in earlier.fetch(tx).await? {
            let hash = |column| -> Result<Hash> {
                row.try_get::<&[u8], _>(column)?.try_into().map_err(Error::failed)
            };
            self.reserved.remove(&hash("key_hash")?);
            self.spent.insert(hash("key_hash")?, hash("request_hash")?);
        }
        Ok(())
    }

    /// Says whether the command at this index has succeeded before, in which case it must not run.
    /// A key that was spent on a different request is refused.
    pub fn is_repeat(&self, index: usize) -> Result<bool> {
        let Some((key, request)) = &self.command_hashes[index] else { return Ok(false) };
        match self.spent.get(key) {
            Some(first) if first != request => Err(reused()),
            first => Ok(first.is_some()),
        }
    }

    /// Notes that the command at this index has succeeded, which uses up its key.
    pub fn spend(&mut self, index: usize) {
        self.spent.extend(self.command_hashes[index]);
    }

    /// Leaves the rows as if each command had come alone: a spent key keeps the request that spent
    /// it, and an unspent one is deleted.
    pub fn write(self, tx: &mut Tx) {
        let mut unspent = Vec::new();
        for (key, first) in &self.reserved {
            match self.spent.get(key) {
                None => unspent.push(key),
                Some(request) if request == first => {}
                Some(request) => {
                    let update = Sql::new("UPDATE idempotency_keys SET request_hash = ");
                    self.where_keys(update.value(request), vec![key]).defer(tx);
                }
            }
        }
        if !unspent.is_empty() {
            let delete =
                Sql::new("DELETE idempotency_keys FROM idempotency_keys FORCE INDEX (PRIMARY)");
            self.where_keys(delete, unspent).defer(tx);
        }
    }

    /// Adds the `WHERE` clause that picks these keys' rows.
    fn where_keys(&self, sql: Sql, keys: Vec<&Hash>) -> Sql {
        sql.then(" WHERE scope_id = ").value(self.scope).then(" AND key_hash").among(keys)
    }
}
