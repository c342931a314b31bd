//! Passes a guest's reminders on to the account that it has joined.

use dibs_domain::id::AccountId;
use dibs_infra::{Infra, Result, db::Columns, sql::Sql};

/// Gives these accounts their guests' reminders. One that an account has already is dropped.
pub async fn take_from_guests(infra: &Infra, accounts: &[AccountId]) -> Result<()> {
    let select = Sql::new(
        "SELECT DISTINCT guest_id, g.account_id FROM joined_guests g \
         STRAIGHT_JOIN reminders r ON r.account_id = guest_id WHERE g.account_id",
    );
    let select = select.among(accounts.iter().map(|account| account.0));
    let rows = select.fetch(&mut *infra.db.conn().await?).await?;
    if rows.is_empty() {
        return Ok(());
    }
    let mut tx = infra.db.begin().await?;
    for row in &rows {
        let (guest, account) = (row.number::<u64>("guest_id")?, row.number::<u64>("account_id")?);
        let update = Sql::new("UPDATE IGNORE reminders SET account_id = ").value(account);
        update.then(" WHERE account_id = ").value(guest).defer(&mut tx);
        Sql::new("DELETE FROM reminders WHERE account_id = ").value(guest).defer(&mut tx);
    }
    tx.commit().await
}
