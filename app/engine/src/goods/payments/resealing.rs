//! Seals the shops' keys anew after the installation's secret has changed.

use dibs_infra::{
    Result, boxed,
    db::{CircuitBreaker, Db},
    secret::Secret,
};
use sqlx::mysql::MySqlConnectOptions;

use super::{account, store::accounts};

#[derive(Default)]
pub struct Resealed {
    /// How many shops have a key, whether or not it had to be sealed anew.
    pub shops: usize,
    pub count: usize,
    /// The names of the shops whose keys none of the secrets could open.
    pub lost: Vec<String>,
}

/// Seals under `new` each key that one of the `old` secrets opens. It is safe to run again.
#[boxed]
pub async fn reseal(
    database: &MySqlConnectOptions,
    old: &[Secret],
    new: &Secret,
) -> Result<Resealed> {
    let db = Db::new(database.clone(), CircuitBreaker::default());
    let (mut conn, mut resealed) = (db.conn().await?, Resealed::default());
    for (account, shop_name) in accounts::all(&mut conn).await? {
        resealed.shops += 1;
        if account.credentials(new).is_some() {
            continue;
        }
        let credentials = old.iter().find_map(|secret| account.credentials(secret));
        if let Some(credentials) = credentials {
            accounts::reseal(&mut conn, &account, &account::seal(new, &credentials)).await?;
            resealed.count += 1;
        } else {
            accounts::mark_key_refused(&mut conn, &account).await?;
            resealed.lost.push(shop_name);
        }
    }
    Ok(resealed)
}
