//! Tests of what shoppers are told about guards.

use dibs_domain::{draw::Allocation, guards::Guards, who::Who};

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
