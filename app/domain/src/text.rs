//! Validation of text and whole numbers as people type them.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use url::Url;

use crate::{money, refusal::Reason};

const MAX_URL_CHARS: usize = 2_000;

/// Trims, and turns full-width and other compatibility forms into their plain ones.
pub fn plain(typed: &str) -> String {
    typed.nfkc().collect::<String>().trim().to_owned()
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
    money::decimal(typed, 0).map_err(|reason| match reason {
        Reason::Required => reason,
        _ => Reason::NotWholeNumber,
    })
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
