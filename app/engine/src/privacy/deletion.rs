//! Deleting an account.

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::{Result, boxed, db::Tx, seal::Seal};

use super::context::PrivacyContext;
use crate::{
    coupons, draws,
    goods::shipping,
    identity::{self, confirmation::Confirmation},
    notify::test_shops,
    reminders,
    shops::staff,
};

const RECEIPT: &str = "deletion receipt";

/// Deletes an account. Its name, addresses, number, password, sessions, staff
/// roles, delivery addresses and reminders go. Coupons and orders stay in their shops' records under its id. Coupons
/// that were only kept in its wallet, such as one sent to its address, are free for another wallet.
#[boxed]
pub async fn delete_account(cx: &PrivacyContext, confirmation: &Confirmation) -> Result<()> {
    let (id, mut tx) = (confirmation.account(), cx.infra.db.begin().await?);
    staff::leave_all_shops(&mut tx, id).await?;
    confirmation.lock(&mut tx).await?;
    identity::erase_account(&mut tx, id).await?;
    finish(tx, id).await
}

/// Deletes a guest as [`delete_account`] does an account. One that is no longer a live guest is
/// `unauthenticated`.
#[boxed]
pub async fn delete_guest(cx: &PrivacyContext, id: AccountId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    if !identity::erase_guest(&mut tx, id).await? {
        return Err(Code::Unauthenticated.into());
    }
    finish(tx, id).await
}

/// Removes what an erased account had in other features, and commits.
async fn finish(mut tx: Tx, id: AccountId) -> Result<()> {
    coupons::release_from_wallet(&mut tx, id).await?;
    shipping::erase_addresses(&mut tx, id).await?;
    draws::forget_networks(&mut tx, id);
    test_shops::store::erase_of_account(&mut tx, id);
    reminders::remove_all_of(&mut tx, id).await?;
    reminders::stock_alerts::remove_all_of(&mut tx, id).await?;
    tx.commit().await
}

/// Returns a token with which a form can ask whether this account is deleted. The second post of a
/// double tap needs it, since the first has ended the session.
pub fn deletion_receipt(cx: &PrivacyContext, id: AccountId) -> String {
    Seal::new(&cx.infra.secret, RECEIPT).seal_json(&id)
}

/// Says whether the account that a [`deletion_receipt`] names has been deleted.
#[boxed]
pub async fn is_deleted(cx: &PrivacyContext, receipt: &str) -> Result<bool> {
    let opened: Option<AccountId> = Seal::new(&cx.infra.secret, RECEIPT).open_json(receipt);
    let Some(id) = opened else { return Ok(false) };
    identity::is_erased(&cx.identity, id).await
}
