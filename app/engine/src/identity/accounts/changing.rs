//! The statements behind a change to how an account is reached.

use dibs_domain::{account::Email, id::AccountId, refusal::Code};
use dibs_infra::{Result, db::Tx};

use super::{
    grant::Grant,
    store::{self, Account, AccountKey},
};

impl Account {
    /// Returns the address that waits for its link to be opened: the one that is to replace the
    /// verified address, or else the first that the account gave.
    pub fn unverified_email(&self) -> Option<&str> {
        if self.is_email_verified { self.pending_email.as_deref() } else { self.email.as_deref() }
    }

    /// True if the account could still be signed in to without its number. A password alone is no
    /// way in if nobody chose the username that goes with it.
    pub fn can_do_without_phone(&self) -> bool {
        self.is_email_verified || (self.has_password && self.has_chosen_username())
    }
}

/// Locks an account's row until `tx` ends. Returns the account, and a grant for its present password.
pub async fn lock(tx: &mut Tx, id: AccountId) -> Result<(Account, Grant)> {
    let select = "SELECT password_version FROM accounts WHERE id = ? FOR UPDATE";
    let version: Option<u32> =
        sqlx::query_scalar(select).bind(id.0).fetch_optional(&mut **tx).await?;
    let grant = Grant { account: id, password_version: version.ok_or(Code::Unauthenticated)? };
    Ok((store::fresh(tx, id).await?, grant))
}

/// Stores the address that is to replace the verified one, or that there is none.
pub async fn set_pending_email(tx: &mut Tx, id: AccountId, email: Option<&Email>) -> Result<()> {
    let update = sqlx::query("UPDATE accounts SET pending_email = ? WHERE id = ?");
    update.bind(email.map(Email::as_str)).bind(id.0).execute(&mut **tx).await?;
    tx.invalidate(AccountKey(id));
    Ok(())
}
