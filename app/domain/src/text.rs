//! Validation of text and numbers as people type them.

use std::ops::RangeInclusive;

use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use unicode_normalization::UnicodeNormalization;
use url::Url;

use crate::refusal::Reason;

const MAX_URL_CHARS: usize = 2_000;

/// Trims, and turns full-width and other compatibility forms into their plain ones.
pub fn plain(typed: &str) -> String {
    typed.nfkc().collect::<String>().trim().to_owned()
}

/// True for zero-width spaces, direction marks, soft hyphens and the like.
pub fn is_invisible(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// Trims a field, and returns `None` if it was left empty.
pub fn filled(typed: &str) -> Option<&str> {
    Some(typed.trim()).filter(|text| !text.is_empty())
}

/// Validates a required, single line of text.
pub fn line(typed: &str, max_chars: usize) -> Result<String, Reason> {
    let text = paragraphs(filled(typed).ok_or(Reason::Required)?, max_chars)?;
    if text.contains(['\n', '\t']) { Err(Reason::ControlCharacter) } else { Ok(text) }
}

/// Validates optional text that may have several lines.
pub fn paragraphs(typed: &str, max_chars: usize) -> Result<String, Reason> {
    let text = typed.trim().replace("\r\n", "\n");
    if text.chars().count() > max_chars {
        return Err(Reason::TooLong { max: max_chars as i64 });
    }
    if text.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
        return Err(Reason::ControlCharacter);
    }
    Ok(text)
}

/// Parses a count such as `1000`, `1,000` or `1 000`.
pub fn whole_number(typed: &str) -> Result<i64, Reason> {
    decimal(typed, 0).map_err(|reason| match reason {
        Reason::Required => reason,
        _ => Reason::NotWholeNumber,
    })
}

/// Formats a number with commas between thousands, as both English and Chinese do.
pub fn with_thousands(number: u64) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", with_thousands(number / 1_000), number % 1_000),
    }
}

pub fn within(number: i64, range: RangeInclusive<u32>) -> Result<u32, Reason> {
    let (min, max) = (i64::from(*range.start()), i64::from(*range.end()));
    u32::try_from(number).ok().filter(|n| range.contains(n)).ok_or(Reason::OutOfRange { min, max })
}

pub fn at_most<T>(items: &[T], max: usize) -> Result<&[T], Reason> {
    if items.len() > max { Err(Reason::TooMany { max: max as i64 }) } else { Ok(items) }
}

pub fn at_least_one<T>(items: &[T]) -> Result<&[T], Reason> {
    if items.is_empty() { Err(Reason::Required) } else { Ok(items) }
}

/// Parses an `http` or `https` URL.
pub fn web_address(typed: &str) -> Result<Url, Reason> {
    let url = Url::parse(&line(typed, MAX_URL_CHARS)?).map_err(|_| Reason::NotWebAddress)?;
    line(url.as_str(), MAX_URL_CHARS)?;
    if matches!(url.scheme(), "http" | "https") { Ok(url) } else { Err(Reason::NotWebAddress) }
}

/// Reads a number with a point or a comma as its decimal mark, scaled by ten to the `places`.
pub fn decimal(typed: &str, places: u32) -> Result<i64, Reason> {
    let plain = plain(typed).replace([' ', '\'', '’'], "").replace('。', ".");
    let unsigned = plain.strip_prefix('-').unwrap_or(&plain);
    if plain.is_empty() {
        return Err(Reason::Required);
    }
    if !unsigned.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',')
        || !unsigned.contains(|c: char| c.is_ascii_digit())
    {
        return Err(Reason::NotNumber);
    }
    let (whole, fraction) = split(unsigned, places)?;
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > places as usize {
        return Err(Reason::TooPrecise { max: places.into() });
    }
    let digits = format!("0{}{fraction:0<1$}", whole.replace(['.', ','], ""), places as usize);
    // Only overflow can fail here, and every caller's range check refuses `i64::MAX`.
    let number = digits.parse().unwrap_or(i64::MAX);
    Ok(if plain.starts_with('-') { -number } else { number })
}

/// Splits a number at its decimal mark, which it tells apart from thousands separators.
fn split(number: &str, places: u32) -> Result<(&str, &str), Reason> {
    let Some(at) = number.rfind(['.', ',']) else { return Ok((number, "")) };
    let (before, mark, after) = (&number[..at], &number[at..=at], &number[at + 1..]);
    let other = if mark == "." { "," } else { "." };
    if grouped(number, mark) {
        // "1,200" means 1200 to some people and 1.2 to others.
        return match (before.contains(mark), places, mark) {
            (true, ..) | (_, 0, _) => Ok((number, "")),
            (_, 3.., ".") => Ok((before, after)),
            _ => Err(Reason::AmbiguousNumber),
        };
    }
    if before.contains(['.', ',']) && !grouped(before, other) {
        return Err(Reason::NotNumber);
    }
    Ok((before, after))
}

fn grouped(number: &str, mark: &str) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    number.split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && digits(group))
    })
}
