//! This feature's part in deleting an account.

use dibs_domain::id::AccountId;
use dibs_infra::{Result, db::Tx};

use super::{accounts, addresses, login_codes, sessions};

/// Erases an account's name, addresses and password, and ends its sessions.
pub async fn erase_account(tx: &mut Tx, id: AccountId) -> Result<()> {
    accounts::erase(tx, id).await?;
    login_codes::erase_of_account(tx, id).await?;
    addresses::release_all(tx, id).await?;
    sessions::end_all(tx, id).await
}
