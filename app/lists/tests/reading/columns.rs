//! Tests of finding a list's header and its customers' columns.

use dibs_lists::Choice;

use crate::{assert_gists, gist, survey};

#[test]
fn somebody_elses_column_never_becomes_the_recipient() {
    assert_gists(
        "US",
        &[
            (
                "Name,Account Manager Email,Email,Phone\nA,m@x.example,a@x.example\nB,m@x.example,,2025550143",
                "2 email:a@x.example, 3 phone:+12025550143",
            ),
            ("Name,Phone,Stylist email\nA,2025550143,s@x.example", "2 phone:+12025550143"),
            ("Email,Groomer email\na@x.example,\n,g@x.example", "2 email:a@x.example, 3 blank"),
            (
                "Phone,Groomer email\n2025550143,g@x.example\n2025550144,g@x.example",
                "2 phone:+12025550143, 3 phone:+12025550144",
            ),
            (
                "First Name,E-mail Address,Assistant's Phone,Business Fax,Company Main Phone,Home Phone\n\
             A,,2025550101,2025550102,2025550103,2025550143\nB,,2025550101,2025550102,2025550103,",
                "2 phone:+12025550143, 3 blank",
            ),
            ("Customer,Sales Rep Email\nA,r@x.example\nB,r@x.example", "no_column"),
            (
                "Name,Staff email\nA,a@x.example\nB,b@x.example",
                "2 email:a@x.example, 3 email:b@x.example",
            ),
        ],
    );
    assert_gists(
        "CN",
        &[
            (
                "昵称,会员手机,店员手机号\n甲,13800138000,13900139000\n乙,,13900139000",
                "2 phone:+8613800138000, 3 blank",
            ),
            ("买家支付宝账号,联系手机\na@x.example,13800138000", "2 phone:+8613800138000"),
        ],
    );

    let list = "Name,Referred by,Email\nA,r@x.example,a@x.example";
    let (_, layout) = survey(list, "US", Choice::default());
    assert_eq!((layout.columns, layout.ignored_columns), (vec![2], vec![1]));
    assert_eq!(gist(list, "US", Some(1)), "2 email:r@x.example");
}

#[test]
fn a_mobile_comes_before_a_landline() {
    assert_gists(
        "CN",
        &[
            (
                "联系电话,联系手机\n010-12345678,13800138000\n010-12345679,",
                "2 phone:+8613800138000, 3 phone:+861012345679",
            ),
            ("电话1,电话2\n010-12345678,13800138000", "2 phone:+8613800138000"),
            ("电话\n010-12345678 / 13800138000", "2 phone:+8613800138000"),
            ("010-12345678,13800138000", "1 phone:+8613800138000"),
        ],
    );
    // An American number does not show what it rings, so only a heading or a label can.
    assert_gists(
        "US",
        &[
            ("Phone,Customer cell number\n2025550143,2025550144", "2 phone:+12025550144"),
            (
                "Phone 1 - Label,Phone 1 - Value,Phone 2 - Label,Phone 2 - Value\nHome,2025550143,Mobile,2025550144",
                "2 phone:+12025550144",
            ),
        ],
    );
}

#[test]
fn a_second_address_is_a_fallback_and_no_ambiguity() {
    assert_gists(
        "US",
        &[
            (
                "E-mail 2 - Value,E-mail 1 - Value\nb@x.example,a@x.example\nc@x.example,",
                "2 email:a@x.example, 3 email:c@x.example",
            ),
            ("Secondary email,Primary email\nb@x.example,a@x.example", "2 email:a@x.example"),
            ("Shipping Phone,Billing Phone\n2025550144,2025550143", "2 phone:+12025550143"),
            (
                "Work email,Home email\na@x.example,\n,b@x.example",
                "2 email:a@x.example, 3 email:b@x.example",
            ),
            ("Work email;Home email\na@x.example;b@x.example", "ambiguous_columns"),
            ("a@x.example;b@x.example\nc@x.example;d@x.example", "ambiguous_columns"),
        ],
    );
}

#[test]
fn one_known_heading_does_not_hide_the_other_columns() {
    assert_gists(
        "US",
        &[
            (
                "Phone,Contact\n2025550143,a@x.example\n,b@x.example\n2025550144,",
                "2 email:a@x.example, 3 email:b@x.example, 4 phone:+12025550144",
            ),
            ("Phone,Sähköposti\n2025550143,a@x.example", "2 email:a@x.example"),
            (
                "Email,Puhelin\na@x.example,\n,202-555-0143",
                "2 email:a@x.example, 3 phone:+12025550143",
            ),
            ("Contact,Phone\nJ.Smith,2025550143", "2 phone:+12025550143"),
        ],
    );
}

#[test]
fn a_column_of_dates_amounts_or_ids_is_not_taken_for_phone_numbers() {
    assert_gists(
        "DE",
        &[
            (
                "Name;Kontakt;Stand\nA;a@x.example;04.03.2021\nB;;2023-11-09",
                "2 email:a@x.example, 3 blank",
            ),
            ("Name;E-Mail;Wert\nA;;30123,45\nB;;4012345", "2 blank, 3 blank"),
            ("A;a@x.example;30159\nB;;40210", "1 email:a@x.example, 2 blank"),
            (
                "Name;Telefon\nA;2021-03-04\nB;04.03.2021\nC;30123,45\nD;30123.456\nE;030/1234567",
                "2 not_phone, 3 not_phone, 4 not_phone, 5 not_phone, 6 phone:+49301234567",
            ),
        ],
    );
    assert_gists(
        "US",
        &[
            ("Email Address,OPTIN_IP,Customer No\n,201.55.50.132,2025550143", "2 blank"),
            ("Name,Order number\nA,2025550143", "no_column"),
            ("Name,Number\nA,2025550143", "2 phone:+12025550143"),
            (
                "Name,Phone\nA,\"20,255,501.43\"\nB,\"2,025,550,143\"",
                "2 not_phone, 3 phone:+12025550143",
            ),
        ],
    );
}

#[test]
fn a_bad_first_row_is_reported_and_not_taken_for_a_header() {
    for (first, fault) in [
        ("Ann,ann.example", "not_email"),
        ("Ann,ann.gmail.com", "not_email"),
        ("Ann,ann.mail.example", "not_email"),
        ("Ann,ann at mail dot example", "not_email"),
        ("Ann,annexample", "not_email"),
        ("Ann,no email", "not_email"),
        ("Ann,n/a", "blank"),
        ("Ann,", "blank"),
        ("Ann,,Email", "blank"),
    ] {
        let found = gist(format!("{first}\nBob,b@x.example"), "US", None);
        assert_eq!(found, format!("1 {fault}, 2 email:b@x.example"), "{first}");
    }
    assert_gists(
        "US",
        &[
            ("Name,Osoite\nBob,b@x.example", "2 email:b@x.example"),
            ("Email list\nEmail\nb@x.example", "3 email:b@x.example"),
        ],
    );
}
