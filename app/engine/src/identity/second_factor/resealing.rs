//! Seals the apps' keys anew after the installation's secret has changed.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result, boxed,
    db::{CircuitBreaker, Db},
    seal::Resealed,
    secret::Secret,
};
use sqlx::mysql::MySqlConnectOptions;

use super::{factor, store};
use crate::identity::accounts;

/// Seals under `new` each key that one of the `old` secrets opens. Any other stays as it is, so its
/// account still needs a second factor, and a later run with the right secret can save it.
#[boxed]
pub async fn reseal(
    database: &MySqlConnectOptions,
    old: &[Secret],
    new: &Secret,
) -> Result<Resealed> {
    let db = Db::new(database.clone(), CircuitBreaker::default());
    let (mut conn, mut resealed) = (db.conn().await?, Resealed::default());
    let mut batch = store::after(&mut conn, AccountId(0)).await?;
    while let Some(last) = batch.last().map(|stored| stored.account) {
        batch.retain(|stored| stored.key(new).is_none());
        for stored in &batch {
            let key = old.iter().find_map(|secret| stored.key(secret));
            if let Some(key) = key {
                let sealed = factor::seal_key(new, stored.account, &key);
                store::set_sealed_key(&mut conn, stored, &sealed).await?;
                resealed.count += 1;
            } else {
                resealed.lost.push(accounts::fresh(&mut conn, stored.account).await?.into_name());
            }
        }
        batch = store::after(&mut conn, last).await?;
    }
    Ok(resealed)
}
