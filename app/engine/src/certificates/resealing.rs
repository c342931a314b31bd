//! Seals the certificates' keys anew after the installation's secret has changed.

use dibs_infra::{
    Result, boxed,
    db::{CircuitBreaker, Db},
    secret::Secret,
};
use sqlx::mysql::MySqlConnectOptions;

use super::{row::seal, store};

/// Seals under `new` each key that one of the `old` secrets opens, and returns their number. Nobody
/// has to enter the others again: the next node to start orders a new certificate.
#[boxed]
pub async fn reseal(database: &MySqlConnectOptions, old: &[Secret], new: &Secret) -> Result<usize> {
    let db = Db::new(database.clone(), CircuitBreaker::default());
    let (mut tx, mut count) = (db.begin().await?, 0);
    for mut row in store::lock_all(&mut tx).await? {
        count += reseal_key(&mut row.sealed_account_key, old, new);
        count += reseal_key(&mut row.sealed_key, old, new);
        store::save_keys(&mut tx, &row).await?;
    }
    tx.commit().await?;
    Ok(count)
}

/// Seals one key anew if it needs it and can be opened. Returns 1 if it did, and otherwise 0.
fn reseal_key(sealed: &mut Option<String>, old: &[Secret], new: &Secret) -> usize {
    let stale = sealed.as_deref().filter(|sealed| seal(new).open(sealed).is_none());
    let key = stale.and_then(|sealed| old.iter().find_map(|secret| seal(secret).open(sealed)));
    let Some(key) = key else { return 0 };
    *sealed = Some(seal(new).seal(&key));
    1
}
