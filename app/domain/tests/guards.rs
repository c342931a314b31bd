//! Tests of what guards are stored as, and of what shoppers are told about them.

use dibs_domain::{draw::Allocation, guards::Guards, who::Who};
use serde_json::json;

#[test]
fn guards_from_before_there_was_a_who_are_read_and_hashed_as_they_were() {
    let stored = json!({ "verified_only": true, "proof_of_work": false });
    let guards = Guards::new(None, None, Some(true), None);
    assert_eq!(json!(guards), stored);
    assert_eq!(serde_json::from_value(stored).ok(), Some(guards));
}

#[test]
fn shoppers_are_told_each_requirement_once() {
    for (who, verified_only, allocation, expected) in [
        (Who::Anyone, false, Allocation::FirstCome, "who-anyone"),
        (Who::Anyone, false, Allocation::Draw, "who-email"),
        (Who::Email, true, Allocation::FirstCome, "who-email"),
        (Who::Phone, false, Allocation::Draw, "who-phone"),
        (Who::Phone, true, Allocation::Draw, "who-phone verified_only"),
    ] {
        let guards = Guards { who, verified_only, ..Guards::default() }.under(allocation);
        assert_eq!(Vec::from_iter(guards.names()).join(" "), expected);
    }
}
