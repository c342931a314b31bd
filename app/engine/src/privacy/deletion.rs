//! Deleting an account.

use std::net::IpAddr;

use dibs_domain::{id::AccountId, refusal::Reason};
use dibs_infra::{Result, boxed};

use super::context::PrivacyContext;
use crate::{
    coupons,
    identity::{self, accounts},
    reminders,
    shops::staff,
};

/// Deletes an account, after checking its password. Its name, addresses, password, sessions, staff
/// roles and reminders go. Coupons and orders stay in their shops' records under its id. Coupons
/// that were only kept in its wallet, such as one sent to its address, are free for another wallet.
#[boxed]
pub async fn delete_account(
    cx: &PrivacyContext,
    id: AccountId,
    password: &str,
    from: Option<IpAddr>,
) -> Result<()> {
    let username = accounts::get(&cx.identity, id).await?.username;
    let grant = accounts::verify_password(&cx.identity, &username, password, from).await?;
    grant.ok_or(Reason::WrongPassword.at("password"))?;
    let mut tx = cx.infra.db.begin().await?;
    staff::leave_all_shops(&mut tx, id).await?;
    identity::erase_account(&mut tx, id).await?;
    coupons::release_from_wallet(&mut tx, id).await?;
    reminders::remove_all_of(&mut tx, id).await?;

    tx.commit().await
}
