//! Adds people to a generation that may have them already, and removes them from it.

use std::collections::HashMap;

use dibs_domain::{holder::Holder, member::Member};
use dibs_infra::{Result, db::Tx};

use super::store::people;

/// Says what an entry's details do to those of a member who is the same person.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// They take the place of the member's. If there is no such member, the person is added.
    Newer,
    /// They only fill gaps, as a file's later row about a person does.
    Repeat,
}

/// Merges entries into a generation, in order. Returns the change in its number of members, which
/// can be negative, since an entry may show two members to be one person.
pub async fn merge(tx: &mut Tx, generation: u64, entries: Vec<(Member, Entry)>) -> Result<i32> {
    let before = related(tx, generation, &entries).await?;
    let mut working_set = WorkingSet::default();
    for member in before.values() {
        working_set.insert(member.clone());
    }
    for (member, entry) in entries {
        working_set.merge(member, entry);
    }
    let after = working_set.members;
    people::delete(tx, generation, &missing_from(&before, &after));
    people::insert(tx, generation, &missing_from(&after, &before));
    Ok(after.len() as i32 - before.len() as i32)
}

/// Removes the member who has this holder, if there is exactly one. Returns whom it found, of whom
/// there are at most two.
pub async fn remove(tx: &mut Tx, generation: u64, holder: &Holder) -> Result<Vec<Member>> {
    let found = people::with_holder(tx, generation, holder, 2).await?;
    if found.len() == 1 {
        people::delete(tx, generation, &found);
    }
    Ok(found)
}

type Members = HashMap<Holder, Member>;

/// Reads the stored members who may be the same person as one of the entries.
async fn related(tx: &mut Tx, generation: u64, entries: &[(Member, Entry)]) -> Result<Members> {
    let (mut own, mut all) = (Vec::new(), Vec::new());
    for (member, _) in entries {
        // A customer id is never an alias.
        if !matches!(member.holder, Holder::Customer(_)) {
            own.push(&member.holder);
        }
        all.extend(member.holders());
    }
    let by_alias = people::one_for_each_alias(tx, generation, &own).await?;
    all.extend(&by_alias);
    let found = people::by_holders(tx, generation, &all).await?;
    Ok(found.into_iter().map(|member| (member.holder.clone(), member)).collect())
}

/// Returns those of `these` that `others` lacks, or has with other details.
fn missing_from(these: &Members, others: &Members) -> Vec<Member> {
    these.values().filter(|it| others.get(&it.holder) != Some(*it)).cloned().collect()
}

/// The members that a batch of entries concerns, in memory.
#[derive(Default)]
struct WorkingSet {
    members: Members,
    /// For each alias, the holder of a member who had it when last seen.
    by_alias: HashMap<Holder, Holder>,
}

impl WorkingSet {
    fn insert(&mut self, member: Member) {
        for alias in &member.aliases {
            self.by_alias.insert(alias.clone(), member.holder.clone());
        }
        self.members.insert(member.holder.clone(), member);
    }

    /// Takes out the member whose own holder this is, or else one who has it as an alias.
    fn take(&mut self, holder: &Holder) -> Option<Member> {
        if let Some(member) = self.members.remove(holder) {
            return Some(member);
        }
        let own = self.by_alias.get(holder)?;
        let still_has_it = self.members.get(own)?.aliases.contains(holder);
        if still_has_it { self.members.remove(own) } else { None }
    }

    /// Makes one member of the entry, the member who has its holder, and any who are known by
    /// nothing better than one of its aliases.
    fn merge(&mut self, new: Member, entry: Entry) {
        let mut same = Vec::from_iter(self.take(&new.holder));
        same.extend(new.aliases.iter().filter_map(|alias| self.members.remove(alias)));
        match (same.into_iter().reduce(Member::join), entry) {
            (Some(old), Entry::Newer) => self.insert(new.join(old)),
            (Some(old), Entry::Repeat) => self.insert(old.join(new)),
            (None, Entry::Newer) => self.insert(new),
            (None, Entry::Repeat) => {}
        }
    }
}
