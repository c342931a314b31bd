//! Lets the operator find, disable and enable accounts, and suspend and restore shops, as the
//! commands do.

use dibs_domain::{
    account::Username,
    id::{AccountId, ShopId},
    refusal::{Code, Reason},
    shop::Shop,
};
use dibs_infra::{Page, Paged, Result, boxed};

use super::context::OpsContext;
use crate::{
    identity::{
        self,
        accounts::{self, Account},
        operator,
    },
    shops,
};

/// A search finds at most this many accounts.
pub const MAX_ACCOUNTS: u32 = 20;

pub struct FoundAccount {
    pub account: Account,
    pub is_disabled: bool,
}

/// Finds accounts by the start of a username, or by a whole verified address or number.
#[boxed]
pub async fn find_accounts(
    cx: &OpsContext,
    caller: AccountId,
    search: &str,
) -> Result<Vec<FoundAccount>> {
    operator::require(&cx.identity, caller).await?;
    let (mut conn, mut found) = (cx.infra.db.conn().await?, Vec::new());
    let ids = accounts::search(&mut conn, search, MAX_ACCOUNTS).await?;
    if ids.is_empty() {
        return Ok(found);
    }
    let disabled = accounts::disabled_among(&mut conn, &ids).await?;
    for id in ids {
        let account = accounts::fresh(&mut conn, id).await?;
        found.push(FoundAccount { account, is_disabled: disabled.contains(&id) });
    }
    Ok(found)
}

/// Disables the account that has this username, or enables it again. The caller's own is refused,
/// since only a shell could undo that.
#[boxed]
pub async fn set_disabled(
    cx: &OpsContext,
    caller: AccountId,
    username: &str,
    is_disabled: bool,
) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    let username =
        Username::parse(username).map_err(|_| Code::NotFound.because(Reason::UnknownAccount))?;
    if is_disabled && accounts::get(&cx.identity, caller).await?.username == username.as_str() {
        return Err(Code::Conflict.because(Reason::CannotDisableSelf).into());
    }
    identity::admin::set_disabled(&cx.identity, username.as_str(), is_disabled).await?;
    let done = if is_disabled { "disabled" } else { "enabled" };
    tracing::info!("the operator {caller} has {done} the account {}", username.as_str());
    Ok(())
}

/// Lists the shops whose name or slug holds `search`, newest first.
#[boxed]
pub async fn list_shops(
    cx: &OpsContext,
    caller: AccountId,
    search: &str,
    page: Page,
) -> Result<Paged<Shop>> {
    operator::require(&cx.identity, caller).await?;
    shops::admin::list(&cx.shops, search.trim(), page).await
}

#[boxed]
pub async fn set_suspended(
    cx: &OpsContext,
    caller: AccountId,
    shop: ShopId,
    is_suspended: bool,
) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    shops::admin::set_suspended(&cx.shops, shop, is_suspended).await?;
    let done = if is_suspended { "suspended" } else { "restored" };
    tracing::info!("the operator {caller} has {done} the shop {shop}");
    Ok(())
}
