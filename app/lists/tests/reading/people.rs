//! Tests of reading a row as a person: its cells, its duplicates and its consent.

use crate::assert_gists;

#[test]
fn a_placeholder_does_not_hide_the_cell_beside_it_but_a_typo_is_reported() {
    for empty in
        ["n/a", "-", "NULL", "'null", "无", "No", "#N/A", "0", "keine", "noemail@x.example"]
    {
        let list = format!("Email,Mobile,Phone\n{empty},{empty},2025550143");
        assert_gists("US", &[(&list, "2 phone:+12025550143")]);
    }
    assert_gists(
        "US",
        &[
            ("Mobile,Phone\n000-000-0000,2025550143", "2 phone:+12025550143"),
            ("Username,Account ID\nNULL,7\n-,\nana,", "2 account:7, 3 blank, 4 username:ana"),
            ("Email,Phone\na@x,2025550143\na.x.example,2025550144", "2 not_email, 3 not_email"),
        ],
    );
}

#[test]
fn of_several_values_in_a_cell_the_first_counts() {
    for separator in [" ::: ", "; ", ",", " / ", " ", "\n", "、", "；"] {
        let list = format!(
            "Name,Email,Phone\nA,\"a@x.example{separator}b@x.example\"\nB,,\"202-555-0143{separator}202-555-0144\""
        );
        assert_gists("US", &[(&list, "2 email:a@x.example, 3 phone:+12025550143")]);
    }
    assert_gists(
        "US",
        &[(
            "Name,Email\nA,ann smith@x.example\nB,\"b@x,example\"\nC,c@x.example;",
            "2 not_email, 3 not_email, 4 email:c@x.example",
        )],
    );
}

#[test]
fn a_row_of_totals_or_a_repeated_header_is_nobody() {
    assert_gists(
        "US",
        &[
            (
                "Name,Phone,Points\nTotal Wine,2025550143,3\nGrand total:,2025550144,3",
                "2 phone:+12025550143, 3 not_person",
            ),
            (
                "Username,Points\nana,3\nUsername,Points\nTotal,3",
                "2 username:ana, 3 not_person, 4 not_person",
            ),
        ],
    );
    assert_gists(
        "CN",
        &[("手机,姓名\n13800138000,甲\n13800138001,合计", "2 phone:+8613800138000, 3 not_person")],
    );
}

#[test]
fn the_sum_of_the_numbers_above_is_nobody_even_without_a_label() {
    let people = "2 phone:+12025550143, 3 phone:+12125550134";
    assert_gists(
        "US",
        &[
            ("Phone\n2025550143\n2125550134\n4151100277", &format!("{people}, 4 not_person")),
            (
                "Name,Phone,Plan\nA,2025550143,Total\nB,2125550134,Basic\nTotal,2025550144,checked",
                &format!("{people}, 4 not_person"),
            ),
        ],
    );
    assert_gists(
        "CN",
        &[(
            "手机\n13800138001\n13900139002\n13700137003\n41400414006",
            "2 phone:+8613800138001, 3 phone:+8613900139002, 4 phone:+8613700137003, 5 not_person",
        )],
    );
}

#[test]
fn a_calling_code_in_a_column_of_its_own_says_where_a_number_is() {
    assert_gists(
        "US",
        &[(
            "Country code,Phone\n+44,2079460143\n86,13800138000\n1,4165550143\nUS,2025550143\n44,+12025550144",
            "2 phone:+442079460143, 3 phone:+8613800138000, 4 phone:+14165550143, 5 phone:+12025550143, \
         6 phone:+12025550144",
        )],
    );
}

#[test]
fn a_forms_questions_are_a_header_and_its_answers_count() {
    let read = "2 email:a@x.example opted out, 3 email:b@x.example";
    assert_gists(
        "US",
        &[
            (
                "\"Your email, please\",May we send offers (marketing)?\na@x.example,\"No, thanks\"\nb@x.example,Yes",
                read,
            ),
            ("Osoite,Newsletter\na@x.example,no\nb@x.example,yes", read),
        ],
    );
}

#[test]
fn invisible_marks_and_a_domains_other_spelling_make_no_second_person() {
    assert_gists(
        "DE",
        &[
            (
                "Email\nana@x.example\na\u{ad}na@x.example\n\u{fe0f}ana@x.example\nana\u{3164}@x\u{34f}.example",
                "2 email:ana@x.example, 3 duplicate, 4 duplicate, 5 duplicate",
            ),
            (
                "Email\na@bücher.example\na@xn--bcher-kva.example",
                "2 email:a@bücher.example, 3 duplicate",
            ),
            (
                "Email\na@xn--bcher-kva.example\na@BÜCHER.example",
                "2 email:a@xn--bcher-kva.example, 3 duplicate",
            ),
        ],
    );
}

#[test]
fn a_phone_alone_matches_an_address_with_that_phone_but_two_addresses_are_two_people() {
    let [ben, ann, phone] =
        ["Ben,ben@x.example,212-555-0134", "Ann,ann@x.example,212-555-0134", "Ben,,(212) 555 0134"];
    assert_gists(
        "US",
        &[
            (&format!("{ben}\n{phone}"), "1 email:ben@x.example, 2 duplicate"),
            (
                &format!("{ben}\n{phone}\n{ann}"),
                "1 email:ben@x.example, 2 duplicate, 3 email:ann@x.example",
            ),
            (
                &format!("Name,Email,Phone\n{phone}\n{ben}\n{ann}\nBen,ben@x.example"),
                "2 phone:+12125550134, 3 duplicate, 4 email:ann@x.example, 5 duplicate",
            ),
            ("Email,Username\nben@x.example,ben\n,Ben", "2 email:ben@x.example, 3 duplicate"),
            (
                "Email,Email 2\nann@x.example,ben@x.example\nben@x.example",
                "2 email:ann@x.example, 3 email:ben@x.example",
            ),
        ],
    );
}

#[test]
fn a_refusal_of_marketing_is_read_however_an_export_words_it() {
    for (heading, refusal, other) in [
        ("Accepts Email Marketing", "no", "yes"),
        ("Newsletter", "FALSE", ""),
        ("marketing_opt_in", "0", "1"),
        ("Email Subscription Status", "unsubscribed", "unknown"),
        ("Email Marketing Consent", "NEVER_SUBSCRIBED", "SUBSCRIBED"),
        ("Status", "Opted out", "declined"),
        ("Email Opt Out", "true", "false"),
        ("UNSUB_TIME", "2024-03-04 10:00:00", ""),
        ("Allow email", "N", "Y"),
        ("是否退订", "是", "否"),
        ("是否接收邮件", "否", "是"),
    ] {
        let list = format!("Email,{heading}\na@x.example,{refusal}\nb@x.example,{other}");
        assert_gists("US", &[(&list, "2 email:a@x.example opted out, 3 email:b@x.example")]);
    }
    assert_gists(
        "US",
        &[
            (
                "Email,Phone,Accepts Email Marketing,Accepts SMS Marketing\n\
             a@x.example,,yes,no\n,2025550143,no,yes\n,2025550144,yes,no",
                "2 email:a@x.example, 3 phone:+12025550143, 4 phone:+12025550144 opted out",
            ),
            ("Mobile,Phone\n2025550143,0", "2 phone:+12025550143"),
            (
                "Email,Email verified,Tax Exempt,Newsletter opens\na@x.example,no,no,0\nb@x.example,yes,no,4",
                "2 email:a@x.example, 3 email:b@x.example",
            ),
        ],
    );
}
