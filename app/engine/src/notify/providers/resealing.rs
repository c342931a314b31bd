//! Seals the settings anew after the installation's secret has changed.

use dibs_domain::providers::Channel;
use dibs_infra::{
    Result, boxed,
    db::{CircuitBreaker, Db},
    seal::Resealed,
    secret::Secret,
};
use sqlx::mysql::MySqlConnectOptions;
use strum::IntoEnumIterator;

use super::store;

/// Seals under `new` the settings that one of the `old` secrets opens. Any others stay as they are,
/// so a later run with the right secret can save them.
#[boxed]
pub async fn reseal(
    database: &MySqlConnectOptions,
    old: &[Secret],
    new: &Secret,
) -> Result<Resealed> {
    let db = Db::new(database.clone(), CircuitBreaker::default());
    let (mut tx, mut resealed) = (db.begin().await?, Resealed::default());
    let mut stored = store::lock(&mut tx).await?;
    stored.retain(|_, sealed| store::open(new, sealed).is_none());
    for channel in Channel::iter() {
        let Some(sealed) = stored.get(&channel) else { continue };
        let settings = old.iter().find_map(|secret| store::open(secret, sealed));
        if let Some(settings) = settings {
            store::write(&mut tx, channel, Some(&store::seal(new, &settings))).await?;
            resealed.count += 1;
        } else {
            resealed.lost.push(channel.name().to_owned());
        }
    }
    tx.commit().await.map(|()| resealed)
}
