//! Tests of reading a store's discount codes.

use std::{fs, path::Path};

use dibs_lists::{Workbook, codes};

/// Sums up a file, such as `2 A1, 3 B2 used, 4 invalid`, or says why it was refused.
fn gist(path: &Path) -> String {
    let mut lines = Vec::new();
    let outcome = codes::read(path, "US", |row| {
        let notes = [(row.is_used == Some(true), " used"), (row.is_inactive, " inactive")];
        let notes = String::from_iter(notes.iter().filter(|it| it.0).map(|it| it.1));
        let fault: Option<&'static str> = row.fault.map(Into::into);
        let code = fault.unwrap_or(row.code.as_str());
        lines.push(format!("{} {code}{notes}", row.number));
    });
    lines.extend(outcome.err().map(|why| <&str>::from(why).to_owned()));
    lines.join(", ")
}

#[test]
fn codes_are_found_in_what_stores_export_and_kept_as_written() {
    let cases = [
        ("007\r\naBc-1\n\n A B \n12E45\n", "1 007, 2 aBc-1, 4 A B, 5 12E45"),
        ("\u{feff}Code,,\n=\"007\",,\n'008,,\n'TIS,,\nCode,,\n", "2 007, 3 008, 4 'TIS"),
        ("Single-use codes\nA,1\nB2\nC3\n", "2 A,1, 3 B2, 4 C3"),
        ("A1\nCODE\n", "1 A1, 2 CODE"),
        ("Spring sale\n\n券码\n春-1\n", "4 春-1"),
        (
            "Name,Value,Value Type,Times Used In Total,Status\n\
             A1,-5.0,fixed_amount,0,Active\nB2,-5.0,fixed_amount,1,Expired\n",
            "2 A1, 3 B2 used inactive",
        ),
        ("Name,Email,Discount Code\n#1001,a@x.example,A1\n#1001,,\n", "2 A1, 3 invalid"),
        (
            "ID;post_title;post_status;usage_count\n7;a1;publish;0\n8;b2;trash;\n",
            "2 a1, 3 b2 inactive",
        ),
        ("Coupon code,Orders,Amount discounted\na1,2,10\n", "2 a1 used"),
        ("Discounts report\nDiscount Name\tAmount\n000123\t$5\nB2\t$5\n", "3 000123, 4 B2"),
        ("Code\n1.23457E+11\nA\u{7}1\n", "2 lost_digits, 3 invalid"),
        ("Name,Email\nAna,a@x.example\nBen,b@x.example\n", "no_column"),
        ("A1,10%\nB2,10%\n", "no_column"),
        ("A1\nB2\n\"C3\n", "unclosed_quote"),
        ("Code\n", "empty"),
        ("", "empty"),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    for (content, expected) in cases {
        fs::write(&file, content).unwrap();
        assert_eq!(gist(file.path()), expected, "{content}");
    }
    fs::write(&file, format!("{}\nA1", "x".repeat(256))).unwrap();
    assert_eq!(gist(file.path()), "1 invalid, 2 A1");
}

#[test]
fn a_workbook_is_read_unless_its_codes_run_on_in_another_sheet() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (rows_a_sheet, expected) in [(3, "2 001, 3 002"), (2, "ambiguous_sheets")] {
        let mut book = Workbook::with_sheets_of(rows_a_sheet, vec!["Code".into()]).unwrap();
        for code in ["001", "002"] {
            book.push(&[code.into()]).unwrap();
        }
        book.save(file.path()).unwrap();
        assert_eq!(gist(file.path()), expected);
    }
}
