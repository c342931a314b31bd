//! The `provider_settings` table, and the sealing of its rows.

use std::collections::HashMap;

use dibs_domain::providers::{Channel, ProviderSettings};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    locks,
    seal::Seal,
    secret::Secret,
    sql::Sql,
};
use strum::IntoEnumIterator;

const PURPOSE: &str = "provider settings";

pub fn seal(secret: &Secret, settings: &ProviderSettings) -> String {
    Seal::new(secret, PURPOSE).seal_json(settings)
}

/// Opens sealed settings, unless they were sealed under another secret.
pub fn open(secret: &Secret, sealed: &str) -> Option<ProviderSettings> {
    Seal::new(secret, PURPOSE).open_json(sealed)
}

/// Returns the sealed settings of each channel that has any.
pub async fn all(conn: &mut Conn) -> Result<HashMap<Channel, String>> {
    let mut all = HashMap::new();
    for row in Sql::new("SELECT channel, sealed FROM provider_settings").fetch(conn).await? {
        let name = row.text("channel")?;
        if let Some(channel) = Channel::iter().find(|channel| channel.name() == name) {
            all.insert(channel, row.text("sealed")?.to_owned());
        }
    }
    Ok(all)
}

/// Takes the lock that every write needs, and then reads as [`all`] does.
pub async fn lock(tx: &mut Tx) -> Result<HashMap<Channel, String>> {
    locks::take(tx, "providers", 0).await?;
    all(tx).await
}

/// Stores a channel's sealed settings, or with none, deletes them.
pub async fn write(tx: &mut Tx, channel: Channel, sealed: Option<&str>) -> Result<()> {
    let statement = match sealed {
        Some(sealed) => Sql::new("REPLACE INTO provider_settings (channel, sealed) VALUES ")
            .value((channel.name(), sealed)),
        None => Sql::new("DELETE FROM provider_settings WHERE channel = ").value(channel.name()),
    };
    statement.execute(tx).await.map(drop)
}
