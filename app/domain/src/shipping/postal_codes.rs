//! Postal codes as people type them, and as their country writes them.

use crate::{refusal::Reason, text};

/// The longest code of a country whose form is not known here.
const MAX_CHARS: usize = 12;

/// The countries, the forms of their codes, and an example. In a form, `9` is a digit, `A` a letter
/// and `*` either. Anything else is punctuation, which people may leave out.
const FORMS: [(&str, &str, &str); 17] = [
    ("US PR", "99999|99999-9999", "97205"),
    ("CA", "A9A 9A9", "K1A 0B1"),
    ("GB", "A9 9AA|A9* 9AA|AA9 9AA|AA9* 9AA", "SW1A 1AA"),
    ("IE", "A9* ****", "D02 X285"),
    ("NL", "9999 AA", "1012 AB"),
    ("MT", "AAA 9999|AAA 99", "VLT 1117"),
    ("JP", "999-9999", "100-0001"),
    ("BR", "99999-999", "01310-100"),
    ("PL", "99-999", "00-950"),
    ("PT", "9999-999", "1000-001"),
    ("CZ GR SE SK", "999 99", "110 00"),
    ("TW", "999|99999|999999", "100"),
    ("IS", "999", "101"),
    ("AT AU BE BG CH CY DK HU LI LU LV NO NZ PH SI ZA", "9999", "2000"),
    ("DE EE ES FI FR HR ID IT KR LT MC MX MY TH TR UA", "99999", "10115"),
    ("CN IN RO RU SG", "999999", "100000"),
    ("IL", "9999999", "6100000"),
];

fn known(country: &str) -> Option<(&'static str, &'static str)> {
    let found = FORMS.iter().find(|(codes, ..)| codes.split(' ').any(|code| code == country));
    found.map(|(_, forms, example)| (*forms, *example))
}

/// Returns the forms that a country's codes may have, if they are known.
pub(super) fn patterns(country: &str) -> Option<&'static str> {
    known(country).map(|(forms, _)| forms)
}

/// Reads a code in any case and width, with any punctuation, and with or without the country's
/// letters before it, as in `D-10115`.
pub(super) fn read(typed: &str, country: &str) -> Result<String, Reason> {
    let plain = text::plain(typed).to_uppercase();
    let Some((forms, example)) = known(country) else { return text::line(&plain, MAX_CHARS) };
    let bare = plain.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let prefixes = ["", country, &country[..1]];
    let mut readings = prefixes.iter().filter_map(|prefix| bare.strip_prefix(*prefix));
    let written = readings.find_map(|code| forms.split('|').find_map(|form| fill(form, code)));
    written.ok_or_else(|| Reason::NotPostalCode { example: example.to_owned() })
}

/// Writes `code` in a form, if it fits.
fn fill(form: &str, code: &str) -> Option<String> {
    let mut rest = code.chars();
    let next = |slot: char| match slot {
        '9' => rest.next().filter(char::is_ascii_digit),
        'A' => rest.next().filter(char::is_ascii_uppercase),
        '*' => rest.next(),
        mark => Some(mark),
    };
    let written: String = form.chars().map(next).collect::<Option<_>>()?;
    rest.next().is_none().then_some(written)
}
