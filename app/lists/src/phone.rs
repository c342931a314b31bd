//! Parses phone numbers, and tells them from the dates and amounts that have as many digits.

use phonenumber::{Mode, PhoneNumber, Type, country, metadata::DATABASE};

use crate::cell;

/// With its trunk prefix and its area code, a landline's number has at least this many digits.
const MIN_DIALLED_DIGITS: usize = 9;

/// The country assumed for phone numbers that have no country code.
pub type Country = Option<country::Id>;

pub struct Phone {
    pub e164: String,
    pub is_landline: bool,
}

pub fn read(value: &str, country: Country) -> Option<Phone> {
    let is_filler =
        |c: char| c.is_whitespace() || matches!(c, '-' | '.' | ',' | '(' | ')' | '/' | '‐'..='―');
    let number = value.trim_start_matches("tel:").replace(is_filler, "");
    if !is_digits(number.trim_start_matches('+')) || is_date(value) || is_amount(value) {
        return None;
    }
    // Given a country, the library also strips that country's prefixes from a foreign number.
    let abroad = |digits: &str| valid(None, &format!("+{digits}"));
    let home_code = country.and_then(|id| Some(DATABASE.by_id(id.as_ref())?.country_code()));
    let exit_code = if home_code == Some(1) { "011" } else { "+" };
    let dialled =
        ["+", "00", exit_code].into_iter().find_map(|prefix| abroad(number.strip_prefix(prefix)?));
    let at_home = || {
        let (code, national) =
            (home_code?.to_string(), Some(&number).filter(|n| !n.starts_with('+'))?);
        // A numeric cell loses its plus sign. Only the shop's own country code is safe to assume.
        let unplussed = national.starts_with(&code).then(|| abroad(national)).flatten();
        unplussed
            .or_else(|| valid(country, &format!("+{code}{national}")))
            .or_else(|| valid(country, national))
    };
    let number = dialled.or_else(at_home)?;
    Some(Phone {
        e164: number.format().mode(Mode::E164).to_string(),
        is_landline: !matches!(
            number.number_type(&DATABASE),
            Type::Mobile | Type::FixedLineOrMobile
        ),
    })
}

/// Returns the code that numbers in a country start with, such as 86 for `CN`.
pub fn calling_code(country: &str) -> Option<u16> {
    Some(DATABASE.by_id(country)?.country_code())
}

/// Returns the main country that has a calling code, such as `+44`.
pub fn country_of(calling_code: &str) -> Country {
    let code: u16 = calling_code.parse().ok()?;
    DATABASE.region(&code)?.first()?.parse().ok()
}

/// True if a number is long and starts as one is dialled, which an id or an amount seldom does.
pub fn is_written_for_dialling(value: &str) -> bool {
    value.starts_with(['+', '0', '(']) && cell::digits(value).count() >= MIN_DIALLED_DIGITS
}

fn valid(country: Country, number: &str) -> Option<PhoneNumber> {
    phonenumber::parse(country, number).ok().filter(phonenumber::is_valid)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// True for a year, a month and a day, with the year first or last.
fn is_date(value: &str) -> bool {
    let is_year = |part: &str| {
        part.len() == 2 || (part.len() == 4 && (part.starts_with("19") || part.starts_with("20")))
    };
    let is_day = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|n: u8| n <= 31);
    ['-', '.', '/'].into_iter().any(|mark| {
        let parts: Vec<&str> = value.trim_end_matches('.').split(mark).map(str::trim).collect();
        matches!(parts[..], [first, middle, last] if is_day(middle)
            && ((is_year(first) && is_day(last)) || (is_day(first) && is_year(last))))
    })
}

/// True for a negative number, or one with a decimal mark, such as `30123.5` or `1.234.567,89`.
fn is_amount(value: &str) -> bool {
    let has_fraction = |mark: char| {
        value.split_once(mark).is_some_and(|(whole, fraction)| {
            let is_grouped = whole.contains(['.', ',', ' ']);
            let is_dialled = whole != "0" && whole.starts_with(['+', '0', '(']);
            is_digits(fraction)
                && !is_dialled
                && !whole.contains('-')
                && (!is_grouped || fraction.len() <= 2)
        })
    };
    value.starts_with('-') || has_fraction('.') || has_fraction(',')
}
