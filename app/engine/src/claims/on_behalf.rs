//! Grabs that a shop's own system makes for its customers, each under the shop's own reference.
//!
//! They queue for each drop, and a batch is decided under the drop's lock by the rules of any grab.
//! They have no gate, since a shop's system is no crowd. A reference is hashed into a ticket id, and
//! stored with its coupon, so that a repeat returns it.

use std::collections::HashSet;

use dibs_domain::{
    coupon::Coupon,
    holder::Holder,
    id::{CouponId, MemberListId, ShopId, TemplateId},
    refusal::{Code, Reason},
    shop,
    who::Who,
};
use dibs_infra::{Result, db::Conn, locks};

use super::{
    claim::{ShopClaim, Win},
    claimable::LockedClaimable,
    context::ClaimsContext,
    qualifications,
};
use crate::{
    coupons::{
        self, Source,
        issuing::{ExtraLookup, Issuing},
        wallet,
    },
    identity::mailboxes,
    shops::members,
};

/// Decides a batch of one drop's claims in one transaction, and returns an answer for each, in order.
pub async fn run(
    cx: ClaimsContext,
    (shop, id): (ShopId, TemplateId),
    claims: Vec<ShopClaim>,
) -> Result<Vec<Result<Win<Coupon>>>> {
    let (tickets, holders): (Vec<_>, Vec<_>) =
        claims.iter().map(|claim| (claim.ticket, claim.holder.clone())).unzip();
    let ids = cx.infra.ids.take(claims.len()).await?;
    let mut tx = cx.infra.db.begin().await?;
    // The drop's lock is not enough, since one reference may be sent for two drops at once.
    locks::take_deferred(&mut tx, "claim refs", shop.0);
    let mut won = coupons::claimed_under(&mut tx, &tickets).await?;
    let earlier_winners = Vec::from_iter(won.values().filter_map(|coupon| coupon.wallet));
    let mut issuing = Issuing::lock(&mut tx, id, &holders, ExtraLookup::Tickets(&[])).await?;
    let mut listed = None;
    if let Some(list) = issuing.template.spec.guards.member_list {
        listed = Some(members_among(&mut tx, list, &holders).await?);
    }

    let (mut answers, mut addresses, mut new_refs) = (Vec::new(), Vec::new(), Vec::new());
    for (claim, coupon) in claims.iter().zip(ids) {
        if let Some(first) = won.get(&claim.ticket) {
            answers.push(repeat(first, id, claim));
            continue;
        }
        let issued = grant(&mut issuing, CouponId(coupon), claim, listed.as_ref());
        if let Ok(coupon) = &issued {
            won.insert(claim.ticket, coupon.clone());
            new_refs.push((claim.ticket, coupon.id));
            let address = claim.holder.contact().filter(|_| claim.holder.email().is_some());
            addresses.extend(address.map(|address| (address, claim.holder.clone())));
        }
        answers.push(issued.map(|prize| Win { prize, is_repeat: false }));
    }
    // From now on, the mailbox's other spellings find what these addresses have grabbed.
    mailboxes::record(&mut tx, &addresses).await?;
    issuing.write(&mut tx)?;
    coupons::record_claims(&mut tx, &new_refs);
    tx.commit().await?;
    wallet::invalidate(&cx.coupons, &earlier_winners).await;
    Ok(answers)
}

/// Answers a claim whose reference has already won `first`.
fn repeat(first: &Coupon, template: TemplateId, claim: &ShopClaim) -> Result<Win<Coupon>> {
    if first.template != template || first.holder.as_ref() != Some(&claim.holder) {
        return Err(Code::Conflict.because(Reason::RefReused).into());
    }
    Ok(Win { prize: first.clone(), is_repeat: true })
}

/// Issues a claim's coupon in memory, or refuses it. `listed` has the batch's members, if the drop is
/// only for those.
fn grant(
    issuing: &mut Issuing,
    id: CouponId,
    claim: &ShopClaim,
    listed: Option<&HashSet<Holder>>,
) -> Result<Coupon> {
    if issuing.is_shop_suspended() {
        return Err(shop::suspended().into());
    }
    if listed.is_some_and(|listed| !listed.contains(&claim.holder)) {
        return Err(Code::Forbidden.because(Reason::HolderNotMember).needing(Who::Members).into());
    }
    issuing.phase().require_open()?;
    Ok(issuing.issue(id, Some(&claim.holder), Source::Drop(claim.ticket))?)
}

/// Returns those of the holders who are on a list. An account is if it could take a ticket as a member.
async fn members_among(
    conn: &mut Conn,
    list: MemberListId,
    holders: &[Holder],
) -> Result<HashSet<Holder>> {
    let mut listed = members::among(conn, list, &Vec::from_iter(holders)).await?;
    let accounts = Vec::from_iter(holders.iter().filter_map(Holder::account));
    if !accounts.is_empty() {
        let proved = qualifications::read(conn, Some(list), &accounts).await?;
        let found = accounts.into_iter().zip(proved).filter(|(_, proved)| proved.is_member);
        listed.extend(found.map(|(account, _)| Holder::Account(account)));
    }
    Ok(listed)
}
