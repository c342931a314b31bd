//! Who may take part in a drop or a sale, in answers and in edits.

use dibs_domain::{draw::Allocation, guards, id::MemberListId, who::Who};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Guards {
    who: Who,
    /// The list that a shopper must be on, if `who` is `members`.
    member_list_id: Option<MemberListId>,
    /// Asks for a verified email address besides.
    verified_only: bool,
    /// Each ticket takes a solved challenge.
    proof_of_work: bool,
}

impl Guards {
    pub fn of(guards: guards::Guards) -> Self {
        let guards::Guards { who, member_list, verified_only, proof_of_work } = guards;
        Self { who, member_list_id: member_list, verified_only, proof_of_work }
    }
}

/// Completes a PATCH body that sets `who`, so that it also clears what the `old` one brought with
/// it: a member list, or a draw's `verified_only`. A field that the body names is left as it is.
pub fn complete_patch(
    patch: &Map<String, Value>,
    old: Option<Who>,
    allocation: Option<Allocation>,
) -> Map<String, Value> {
    let mut fields = patch.clone();
    let Some(Ok(new)) = patch.get("who").map(Option::<Who>::deserialize) else { return fields };
    let implies = |who: Option<Who>| {
        who.unwrap_or_default().implies_verified_only(allocation.unwrap_or_default())
    };
    if new != Some(Who::Members) {
        fields.entry("member_list_id").or_insert(Value::Null);
    }
    if implies(old) && !implies(new) {
        fields.entry("verified_only").or_insert(Value::Bool(false));
    }
    fields
}
