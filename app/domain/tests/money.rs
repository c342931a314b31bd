//! Tests that amounts are written as CLDR writes them.

#![allow(clippy::unwrap_used)]

use dibs_domain::money::Currency;

#[test]
fn an_amount_has_its_standard_symbol_and_its_thousands_separated() {
    for (code, amount, short, exact) in [
        ("CHF", 300, "CHF 3", "CHF 3.00"),
        ("EGP", 300, "EGP 3", "EGP 3.00"),
        ("GBP", 305, "£3.05", "£3.05"),
        ("CAD", 99_900, "CA$999", "CA$999.00"),
        ("USD", 123_456_700, "$1,234,567", "$1,234,567.00"),
        ("USD", -150, "-$1.50", "-$1.50"),
        ("VND", 50_000, "₫50,000", "₫50,000"),
        ("KWD", 1_000_050, "KWD 1,000.050", "KWD 1,000.050"),
    ] {
        let currency = Currency::parse(code).unwrap();
        assert_eq!(currency.show(amount), short.replace(' ', "\u{a0}"));
        assert_eq!(currency.exact(amount), exact.replace(' ', "\u{a0}"));
    }
}

#[test]
fn an_amount_is_read_with_its_local_sign_or_as_it_was_shown() {
    for (code, typed, amount) in [
        ("CAD", "$5", Some(500)),
        ("CAD", "CA$5", Some(500)),
        ("THB", "฿5", Some(500)),
        ("USD", "$1,200", Some(120_000)),
        // In Tunisia this is 1.2 dinars.
        ("TND", "TND 1,200", None),
    ] {
        assert_eq!(Currency::parse(code).unwrap().read(typed).ok(), amount, "{typed}");
    }
}
