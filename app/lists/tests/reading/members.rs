//! Tests of reading a list as members, who may have customer ids.

use dibs_lists::Choice;

use super::survey;

#[test]
fn a_column_holds_customer_ids_only_if_its_heading_or_the_merchant_says_so() {
    for (content, column, expected) in [
        ("Customer ID\n1042\nA-7\n1042.0", None, "2 customer:1042, 3 customer:A-7, 4 duplicate"),
        ("Spring\nLoyalty no.\n12e3\n1.2E+17", None, "3 customer:12e3, 4 lost_digits"),
        ("会员卡号,手机号\n0071,\n,13800138000", None, "2 customer:0071, 3 phone:+8613800138000"),
        ("User ID,Email\n7,a@x.example\n8,a@x.example", None, "2 customer:7, 3 customer:8"),
        ("ID,Email\n1,a@x.example\n2,", None, "2 email:a@x.example, 3 blank"),
        ("ID,Points\nc1,5", None, "2 customer:c1"),
        ("Customer\nAna Lee", None, "no_column"),
        ("Username\nana", None, "no_column"),
        ("Badge,Email\nB-1,a@x.example", Some(0), "2 customer:B-1"),
    ] {
        let choice = Choice { column, as_members: true, ..Choice::default() };
        assert_eq!(survey(content, "CN", choice).0, expected, "{content}");
    }
    let long = format!("Customer ID\n{}\n{}", "x".repeat(129), "x".repeat(700));
    let choice = Choice { as_members: true, ..Choice::default() };
    assert_eq!(survey(long, "CN", choice).0, "2 not_customer_id, 3 not_customer_id");
}

#[test]
fn the_layout_names_every_column_that_a_member_is_known_by() {
    let list = "Member no.,Name,Email,Mobile\n007,Ana,a@x.example,202-555-0143";
    let choice = Choice { as_members: true, ..Choice::default() };
    assert_eq!(survey(list, "US", choice).1.columns, [2, 3, 0]);
    assert_eq!(survey(list, "US", Choice::default()).1.columns, [2]);
}
