//! Keeps each shop's list of branches for as long as it is unchanged. A shop is read anew every two
//! seconds, and sorting and fetching a chain's branches would cost more than the page that asked.

use std::{sync::Arc, time::Duration};

use dibs_domain::{id::ShopId, shop::Branch};
use dibs_infra::{
    Result,
    cache::LocalCache,
    db::{Columns, Conn},
    sql::Sql,
};

use super::store;

/// An entry is checked at every use, so this only bounds how long a checksum is trusted.
const LIFETIME: Duration = Duration::from_secs(600);

struct Entry {
    /// This is `None` if the branches changed while they were read.
    checksum: Option<String>,
    branches: Vec<Branch>,
}

pub struct BranchCache(LocalCache<ShopId, Arc<Entry>>);

impl Default for BranchCache {
    fn default() -> Self {
        Self(LocalCache::new(LIFETIME))
    }
}

impl BranchCache {
    /// Returns the shop's branches as they are now.
    pub async fn current(&self, conn: &mut Conn, shop: ShopId) -> Result<Vec<Branch>> {
        let Some(now) = checksum(conn, shop).await? else { return Ok(Vec::new()) };
        let load = async {
            let branches = store::branches(conn, shop).await?;
            let checksum = checksum(conn, shop).await?.filter(|after| *after == now);
            Ok(Arc::new(Entry { checksum, branches }))
        };
        let entry = self.0.get(shop, load).await?;
        if entry.checksum.as_ref() == Some(&now) {
            return Ok(entry.branches.clone());
        }
        self.0.invalidate(&shop);
        store::branches(conn, shop).await
    }
}

/// Returns a checksum of the shop's branches, or `None` if it has none. One CRC is linear, so
/// that closing one branch and opening another could cancel out. A second, of its digits, is not.
async fn checksum(conn: &mut Conn, shop: ShopId) -> Result<Option<String>> {
    let select = Sql::new(
        "SELECT SUM(CRC32(CRC32(CONCAT(id, is_closed, name)))) AS total FROM branches WHERE shop_id = ",
    );
    let rows = select.value(shop.0).fetch(conn).await?;
    Ok(rows.first().map(|row| row.maybe_text("total")).transpose()?.flatten().map(str::to_owned))
}
