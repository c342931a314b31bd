//! The networks that entries came from, as keyed hashes.

use std::{collections::HashMap, net::IpAddr};

use dibs_domain::id::{AccountId, EntryId};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    secret::Secret,
    sql::Sql,
};
use jiff::Timestamp;

use crate::draws::{entrant::MAX_COUNTED_ON_NETWORK, raffle::Raffle};

/// Deletes each entry's network after 30 days.
pub(in crate::draws) const SWEEP: &str =
    "DELETE FROM entry_networks WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 30 DAY LIMIT ?";

/// Hashes an IP address. The hash differs from raffle to raffle, so it can follow nobody.
pub(in crate::draws) fn hash(secret: &Secret, raffle: &Raffle, from: IpAddr) -> u64 {
    u64::from_be_bytes(secret.key(&format!("entry network {} {from}", raffle.id())))
}

/// Records each new entry's network, in a deferred statement.
pub(in crate::draws) fn insert(
    tx: &mut Tx,
    now: Timestamp,
    networks: impl Iterator<Item = (EntryId, u64)>,
) {
    let rows = networks.map(|(entry, network)| (entry.0, network, now));
    let insert = "INSERT INTO entry_networks (entry_id, network, created_at) VALUES ";
    Sql::defer_insert(tx, insert, rows, "");
}

/// Deletes an entry's network, in a deferred statement.
pub(in crate::draws) fn remove(tx: &mut Tx, entry: EntryId) {
    Sql::new("DELETE FROM entry_networks WHERE entry_id = ").value(entry.0).defer(tx);
}

/// Deletes the networks of all an account's entries, in a deferred statement.
pub(crate) fn forget_networks(tx: &mut Tx, account: AccountId) {
    let delete = Sql::new(
        "DELETE n FROM entries e FORCE INDEX (by_account) STRAIGHT_JOIN entry_networks n \
         ON n.entry_id = e.id WHERE e.account_id = ",
    );
    delete.value(account.0).defer(tx);
}

/// Counts the entries from each network. It stops at [`MAX_COUNTED_ON_NETWORK`], since a phone
/// company can put a whole town behind one address.
pub(in crate::draws) async fn counts(
    conn: &mut Conn,
    networks: &[u64],
) -> Result<HashMap<u64, u32>> {
    let count = |network: &u64| {
        Sql::new("SELECT MIN(network) AS network, COUNT(*) AS counted FROM (SELECT network")
            .then(" FROM entry_networks FORCE INDEX (by_network) WHERE network = ")
            .value(*network)
            .then(" LIMIT ")
            .value(MAX_COUNTED_ON_NETWORK)
            .then(") AS sharers HAVING counted > 0")
    };
    let Some(select) = networks.iter().map(count).reduce(Sql::followed_by) else {
        return Ok(HashMap::new());
    };
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok((row.number("network")?, row.number("counted")?))).collect()
}
