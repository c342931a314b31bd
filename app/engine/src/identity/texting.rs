//! Chooses between mail and a text for what a shopper has asked to hear of, and drafts the text.

use std::collections::HashSet;

use dibs_domain::{
    holder::Holder,
    id::{AccountId, ShopId},
    shop::Shop,
    text_kind::TextKind,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

use super::{
    accounts::{self, Account},
    context::IdentityContext,
};
use crate::notify::{
    messages::{self, ByText, Cause, Draft, Mailing, Textable},
    test_shops,
    texts::{self, Wording},
};

/// True if a shop's messages of this kind go to an account by text. Mail costs nothing, so that is
/// only for an account with a verified number and no verified address.
pub fn is_texted(cx: &IdentityContext, shop: &Shop, account: &Account, kind: TextKind) -> bool {
    texts::offers_for(&cx.notify, shop, kind)
        && account.phone.is_some()
        && !account.is_email_verified
}

/// Queues each account's message in a shop's name, as a text where [`is_texted`] says so, and
/// otherwise as mail.
pub async fn queue_from_shop<M: Textable>(
    cx: &IdentityContext,
    tx: &mut Tx,
    (mailing, kind): (Mailing, TextKind),
    addressed: Vec<(AccountId, M)>,
) -> Result<()> {
    let mut texted = HashSet::new();
    if !addressed.is_empty()
        && (texts::offers(&cx.notify, kind) || test_shops::is_test(tx, mailing.shop).await?)
    {
        let ids = Vec::from_iter(addressed.iter().map(|(account, _)| account.0));
        texted = with_only_a_number(tx, &ids).await?;
    }
    let (mut by_mail, mut by_text) = (Vec::new(), Vec::new());
    for (account, message) in addressed {
        match texted.contains(&account) {
            true => by_text.push(ByText(message)),
            false => by_mail.push(message),
        }
    }
    messages::queue(tx, mailing, by_mail).await?;
    messages::queue(tx, mailing, by_text).await
}

/// Drafts a text to an account's verified number, in a shop's name. The shopper has asked for it, so
/// it goes even if they have unsubscribed from the shop, but not after a STOP.
pub async fn text_from_shop(
    cx: &IdentityContext,
    id: String,
    (shop, account): (ShopId, AccountId),
    wording: Wording,
) -> Result<Draft> {
    Ok(match accounts::get(cx, account).await?.phone {
        Some(to) => Draft::Text(Holder::Account(account), wording.addressed(id, to, shop).into()),
        None => Draft::Skip(Holder::Account(account), Cause::NoAddress),
    })
}

async fn with_only_a_number(conn: &mut Conn, ids: &[u64]) -> Result<HashSet<AccountId>> {
    let select = Sql::new(
        "SELECT id FROM accounts WHERE phone IS NOT NULL AND NOT EXISTS (SELECT 1 FROM \
         verified_emails v WHERE account_id = id AND v.email = accounts.email) AND id",
    );
    let rows = select.among(ids).fetch(conn).await?;
    rows.iter().map(|row| row.number("id")).collect()
}
