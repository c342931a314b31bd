//! Decides who may take part in a drop or a sale. That is asked when a ticket is given, and again
//! when a draw gives a prize.

use std::collections::HashSet;

use dibs_domain::{
    account::{AccountKind, Shopper},
    guards::Guards,
    id::{AccountId, MemberListId, ShopId},
    refusal::{Code, Reason, Refusal},
    who::Who,
};
use dibs_infra::{Result, db::Conn};

use super::{
    context::ClaimsContext,
    qualifications::{self, Qualifications},
};
use crate::identity::accounts;

/// Refuses a shopper who may not take part, and says what they need. For `anyone` and `account` the
/// session is enough, so nothing is looked up.
pub async fn check(
    cx: &ClaimsContext,
    shopper: Shopper,
    shop: ShopId,
    guards: Guards,
) -> Result<()> {
    shopper.require_reach(shop)?;
    let none = Qualifications::none(shopper.kind);
    let proved = match guards.member_list {
        _ if shopper.kind == AccountKind::Guest => none,
        Some(list) => Box::pin(for_list(cx, list, shopper.account)).await?,
        None if guards.needs_email() || guards.who == Who::Phone => {
            let account = accounts::get(&cx.identity, shopper.account).await?;
            let (has_email, has_phone) = (account.is_email_verified, account.phone.is_some());
            Qualifications { has_email, has_phone, ..none }
        }
        None => none,
    };
    Ok(decide(guards, proved)?)
}

/// Returns those of the accounts that may not take part, as MySQL shows them now.
pub async fn ineligible_among(
    conn: &mut Conn,
    guards: Guards,
    accounts: &[AccountId],
) -> Result<HashSet<AccountId>> {
    let all = qualifications::read(conn, guards.member_list, accounts).await?;
    let refused = accounts.iter().zip(all).filter(|(_, proved)| decide(guards, *proved).is_err());
    Ok(refused.map(|(account, _)| *account).collect())
}

fn decide(guards: Guards, proved: Qualifications) -> Result<(), Refusal> {
    let Qualifications { kind, has_email, has_phone, is_member } = proved;
    let is_unlisted = guards.who == Who::Members && !is_member;
    let needs = guards.needs(kind, has_email, has_phone).or(is_unlisted.then_some(Who::Members));
    let Some(needs) = needs else { return Ok(()) };
    let reason = match needs {
        Who::Anyone | Who::Account => Reason::AccountOnly,
        Who::Email => Reason::VerifiedOnly,
        Who::Phone => Reason::PhoneOnly,
        Who::Members if kind == AccountKind::Guest => Reason::MembersOnly,
        Who::Members => Reason::NotMember,
    };
    Err(Code::Forbidden.because(reason).needing(needs))
}

/// Returns an account's qualifications, with its membership of `list`. The account is read in the
/// same batch as the list, since a crowd of first visits would each miss the cache of accounts.
async fn for_list(
    cx: &ClaimsContext,
    list: MemberListId,
    account: AccountId,
) -> Result<Qualifications> {
    cx.state.member_look_ups.submit(cx.for_batches(), list, account, read_batch).await
}

async fn read_batch(
    cx: ClaimsContext,
    list: MemberListId,
    accounts: Vec<AccountId>,
) -> Result<Vec<Result<Qualifications>>> {
    let all = qualifications::read(&mut *cx.infra.db.conn().await?, Some(list), &accounts).await?;
    Ok(all.into_iter().map(Ok).collect())
}
