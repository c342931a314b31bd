//! Reads the branches that a form or a request names, by id or by name.

use std::collections::{BTreeMap, HashMap};

use crate::{
    id::BranchId,
    name,
    refusal::{At, Reason, Refusal},
    shop::{Branch, MAX_NAME_CHARS, Shop},
    text,
};

/// The field for a pasted list of names.
pub const LIST_FIELD: &str = "branch_list";
/// Starts the name of each field for one typed name. A number follows it.
pub const NAME_FIELD: &str = "branch_name_";
const SEPARATORS: [char; 6] = [',', ';', '\t', '，', '；', '、'];

/// Finds many of a shop's branches, closed ones too, without going through them all for each.
pub struct BranchIndex<'a> {
    by_id: HashMap<BranchId, &'a Branch>,
    by_name: HashMap<&'a str, &'a Branch>,
    by_folded_name: HashMap<String, &'a Branch>,
}

impl<'a> BranchIndex<'a> {
    pub fn new(branches: &'a [Branch]) -> Self {
        Self {
            by_id: branches.iter().map(|it| (it.id, it)).collect(),
            by_name: branches.iter().map(|it| (it.name.as_str(), it)).collect(),
            by_folded_name: branches.iter().map(|it| (name::fold(&it.name), it)).collect(),
        }
    }

    pub fn named(&self, typed: &str) -> Option<&'a Branch> {
        self.by_name.get(typed).or_else(|| self.by_folded_name.get(&name::fold(typed))).copied()
    }

    /// Finds a branch by its id or its name. The refusal repeats what was typed.
    pub fn find(&self, typed: &str) -> Result<&'a Branch, Reason> {
        let typed = typed.trim();
        let by_id = typed.parse::<BranchId>().ok().and_then(|id| self.by_id.get(&id).copied());
        by_id.or_else(|| self.named(typed)).ok_or_else(|| Reason::NoBranchNamed {
            name: typed.chars().take(MAX_NAME_CHARS).collect(),
        })
    }
}

/// Returns the branches whose checkboxes, `branch_{id}`, are ticked.
pub fn ticked(fields: &BTreeMap<String, String>) -> impl Iterator<Item = BranchId> {
    fields.keys().filter_map(|key| key.strip_prefix("branch_")?.parse().ok())
}

/// Returns the lines that were typed or pasted.
pub fn typed(fields: &BTreeMap<String, String>) -> impl Iterator<Item = &str> {
    let texts = fields.iter().filter(|(key, _)| *key == LIST_FIELD || key.starts_with(NAME_FIELD));
    texts.flat_map(|(_, typed)| typed.lines()).filter_map(text::filled)
}

/// Returns every branch that a form ticks or names. A line is one name if a branch has it, and is
/// otherwise split at commas and the like.
pub fn read(fields: &BTreeMap<String, String>, shop: &Shop) -> Result<Vec<BranchId>, Refusal> {
    let (mut ids, mut index) = (Vec::from_iter(ticked(fields)), None);
    for line in typed(fields) {
        let index = index.get_or_insert_with(|| BranchIndex::new(&shop.branches));
        let whole = index.find(line);
        let names = Vec::from_iter(line.split(SEPARATORS).filter_map(text::filled));
        if whole.is_ok() || names.is_empty() {
            ids.push(whole.at("branches")?.id);
            continue;
        }
        for name in names {
            ids.push(index.find(name).at("branches")?.id);
        }
    }
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}
