//! The part of a drop's or a sale's form that sets its guards.
//!
//! A form shows [simplified](Guards::simplified) guards, so it has the checkbox `verified_only` only
//! beside `phone` and `members`.

use std::collections::BTreeMap;

use crate::{guards::Guards, who::Who};

/// Returns the values of the fields `who` and `member_list_id`.
pub fn typed(guards: Guards) -> (String, String) {
    let list = guards.member_list.map(|id| id.to_string());
    (<&str>::from(guards.simplified().who).to_owned(), list.unwrap_or_default())
}

/// Reads the guards from a form, and ignores the fields that its `who` hides.
pub fn read(who: &str, member_list_id: &str, ticked: &BTreeMap<String, String>) -> Guards {
    let who: Option<Who> = who.parse().ok();
    let has_checkbox = !matches!(who, Some(Who::Anyone | Who::Account | Who::Email));
    Guards {
        who: who.unwrap_or_default(),
        member_list: member_list_id.parse().ok().filter(|_| who == Some(Who::Members)),
        verified_only: has_checkbox && ticked.contains_key("verified_only"),
        proof_of_work: ticked.contains_key("proof_of_work"),
    }
}

/// Returns the guards to save after an edit. If the `typed` ones admit the same people as the
/// `stored` ones, the stored way of saying so is kept.
pub fn edited(stored: Guards, typed: Guards) -> Guards {
    let kept = Guards { proof_of_work: typed.proof_of_work, ..stored };
    if kept.simplified() == typed.simplified() { kept } else { typed }
}
