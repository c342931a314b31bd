//! Bounds the bytes that one owner's files take.

use anyhow::Context;
use dibs_domain::refusal::{Code, Reason};

use crate::{
    Result,
    db::{Columns, Db},
    files, locks,
    sql::Sql,
};

/// Limits each owner's files of one purpose.
pub struct FileQuota {
    /// The name under which its files are counted, which is also that of its lock.
    pub purpose: &'static str,
    pub gigabytes: u32,
    /// Makes the reason for a refusal, given the limit.
    pub reason: fn(i64) -> Reason,
}

impl FileQuota {
    /// Counts a file that was just stored towards its owner's quota. If it does not fit, this
    /// deletes it and refuses with `conflict`.
    ///
    /// Released files do not count towards the quota. If the new one needs their room, they are
    /// deleted now and not by the sweep, so that uploading and cancelling over and over cannot fill
    /// the disk.
    pub async fn charge(&self, db: &Db, owner: u64, file: u64) -> Result<()> {
        let max_bytes = u64::from(self.gigabytes) << 30;
        let owned = Sql::new(" FROM files WHERE owner_id = ").value(owner);
        let owned = owned.then(" AND purpose = ").value(self.purpose);

        let mut tx = db.begin().await?;
        locks::take_deferred(&mut tx, self.purpose, owner);
        let update = Sql::new("UPDATE files SET owner_id = ").value(owner);
        let update = update.then(", purpose = ").value(self.purpose);
        update.then(" WHERE id = ").value(file).defer(&mut tx);
        let sums = "SELECT SUM(bytes) AS total, SUM(IF(is_released, 0, bytes)) AS needed";
        let rows = Sql::new(sums).part(&owned).fetch(&mut tx).await?;
        let sums = rows.first().context("a sum has no row")?;
        let (total, needed): (u64, u64) = (sums.number("total")?, sums.number("needed")?);
        if needed > max_bytes {
            files::release(&mut tx, file).await?;
        }
        tx.commit().await?;

        if total > max_bytes {
            let mut conn = db.with_long_timeout().conn().await?;
            let released = Sql::new("SELECT id").part(&owned).then(" AND is_released");
            for row in released.fetch(&mut conn).await? {
                files::delete(&mut conn, row.number("id")?).await?;
            }
        }
        if needed > max_bytes {
            return Err(Code::Conflict.because((self.reason)(self.gigabytes.into())).into());
        }
        Ok(())
    }
}
