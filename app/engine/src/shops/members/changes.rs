//! Adds and removes one member.

use dibs_domain::{
    holder::Holder,
    id::MemberListId,
    member::{MAX_MEMBERS, Member},
    refusal::{Code, Reason},
};
use dibs_infra::{Result, boxed, db::Tx, idempotency::Put};

use super::{
    merging::{self, Entry},
    reads::read_holder,
    store::{
        changes::{self, Change},
        lists::{self, LockedList},
        people, uploads,
    },
};
use crate::{
    quotas,
    shops::{
        ManagerAuth,
        activity::{self, Event},
        context::ShopsContext,
    },
};

/// Adds whoever has this holder, unless a member has it already, and returns the member.
#[boxed]
pub async fn add(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    id: MemberListId,
    typed: &str,
) -> Result<Put<Member>> {
    let holder = read_holder(cx, auth, typed).await?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let mut list = lists::lock(&mut tx, auth.shop().id, id).await?;
    let found = people::with_holder(&mut tx, list.generation, &holder, 1).await?.pop();
    let (is_new, member) = (found.is_none(), found.unwrap_or_else(|| Member::new(holder.clone())));
    if is_new {
        if list.members >= MAX_MEMBERS {
            let reason = Reason::MemberListFull { max: MAX_MEMBERS.into() };
            return Err(Code::Conflict.because(reason).into());
        }
        quotas::MEMBERS.require(&mut tx, list.shop.0, 1).await?;
        people::insert(&mut tx, list.generation, std::slice::from_ref(&member));
        list.members += 1;
        record(&mut tx, activity_id, auth, Event::MemberAdded { name: list.name.clone() })?;
    }
    log_and_save(&mut tx, &mut list, vec![holder], true).await?;
    tx.commit().await.map(|()| Put { value: member, is_new })
}

/// Removes the member who has this holder, with all their others. It is no error if nobody has it.
#[boxed]
pub async fn remove(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    id: MemberListId,
    typed: &str,
) -> Result<()> {
    let holder = read_holder(cx, auth, typed).await?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let mut list = lists::lock(&mut tx, auth.shop().id, id).await?;
    let mut found = merging::remove(&mut tx, list.generation, &holder).await?;
    if found.len() > 1 {
        return Err(Code::Conflict.because(Reason::SharedByMembers).at("holder").into());
    }
    let mut holders = vec![holder];
    if let Some(member) = found.pop() {
        list.members = list.members.saturating_sub(1);
        record(&mut tx, activity_id, auth, Event::MemberRemoved { name: list.name.clone() })?;
        // Log the member's own holder too, since an unfinished upload may name them only by that.
        holders.insert(0, member.holder);
        holders.dedup();
    }
    log_and_save(&mut tx, &mut list, holders, false).await?;
    tx.commit().await
}

/// Repeats a logged change in a generation, and returns the change in its number of members.
pub async fn replay(tx: &mut Tx, generation: u64, change: Change) -> Result<i32> {
    if change.is_added {
        return merging::merge(tx, generation, vec![(Member::new(change.holder), Entry::Newer)])
            .await;
    }
    Ok(-i32::from(merging::remove(tx, generation, &change.holder).await?.len() == 1))
}

/// Saves the list. If an unfinished upload could undo the change, this logs it for that upload to
/// repeat, even if it changed nothing now.
async fn log_and_save(
    tx: &mut Tx,
    list: &mut LockedList,
    holders: Vec<Holder>,
    is_added: bool,
) -> Result<()> {
    if uploads::count_unfinished(tx, list.id).await? > 0 {
        for holder in holders {
            let change = Change { turn: list.next_turn(), holder, is_added };
            changes::insert(tx, list, &change);
        }
    }
    lists::save(tx, list);
    Ok(())
}

/// Adds a line to the activity log, unless the caller is an API key. A system that syncs a list
/// would otherwise bury every other line.
fn record(tx: &mut Tx, id: u64, auth: &ManagerAuth, event: Event) -> Result<()> {
    match auth.actor().account() {
        Some(_) => activity::record(tx, id, auth, None, event),
        None => Ok(()),
    }
}
