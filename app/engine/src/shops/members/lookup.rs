//! Answers the other features' questions about who is on a list.

use std::collections::HashSet;

use dibs_domain::{
    holder::Holder,
    id::{MemberListId, ShopId},
    refusal::Reason,
};
use dibs_infra::{Result, db::Conn};

use super::{
    lists::MAX_LISTS,
    store::{lists, people},
};

/// Returns those of the holders that are on the list. Nobody is on a list that was deleted.
pub async fn among(
    conn: &mut Conn,
    list: MemberListId,
    holders: &[&Holder],
) -> Result<HashSet<Holder>> {
    // The generation is not joined in, so that MySQL can plan nothing but look-ups by the whole key.
    // An answer counts only if it is still the list's afterwards, since an old one is being deleted.
    let mut current = lists::generation(conn, list).await?;
    while let Some(generation) = current {
        let found = people::known(conn, generation, holders).await?;
        current = lists::generation(conn, list).await?;
        if current == Some(generation) {
            return Ok(found);
        }
    }
    Ok(HashSet::new())
}

/// Refuses a list that is not the shop's. In a transaction, the list cannot be deleted until that
/// ends.
pub async fn require_list(conn: &mut Conn, shop: ShopId, list: MemberListId) -> Result<()> {
    match lists::hold(conn, shop, list).await? {
        true => Ok(()),
        false => Err(Reason::UnknownMemberList.at("member_list_id").into()),
    }
}

/// Returns the holders of whoever has this one on the shop's lists. A list on which several members
/// share it adds nothing, since it cannot say who is meant.
pub async fn known_as(conn: &mut Conn, shop: ShopId, holder: &Holder) -> Result<HashSet<Holder>> {
    let mut holders = HashSet::new();
    for list in lists::of_shop(conn, shop, MAX_LISTS).await? {
        let found = people::with_holder(conn, list.generation, holder, 2).await?;
        if let [only] = &found[..] {
            holders.extend(only.holders().cloned());
        }
    }
    Ok(holders)
}
