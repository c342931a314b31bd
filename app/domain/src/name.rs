//! The names that people give to shops, branches, coupons and other things.

use unicode_normalization::char::is_combining_mark;

use crate::{refusal::Reason, text};

/// Unicode counts this as a symbol, though it shows nothing.
const BLANK_BRAILLE: char = '\u{2800}';

/// Validates a name, which is one line that shows something. Invisible characters may be part of
/// it, since emoji and some scripts need them.
pub fn parse(typed: &str, max_chars: usize) -> Result<String, Reason> {
    let name = text::line(typed, max_chars)?;
    let shows = |c: char| !(c.is_whitespace() || is_blank(c) || is_combining_mark(c));
    if name.chars().any(shows) { Ok(name) } else { Err(Reason::Required) }
}

/// Returns the form in which names are compared. Case, width, invisible characters and the way
/// that an accent is encoded do not count. Accents do: Bình Thạnh is not Bình Thành.
pub fn fold(name: &str) -> String {
    text::plain(&name.replace(is_blank, "")).to_lowercase()
}

fn is_blank(character: char) -> bool {
    character == BLANK_BRAILLE || text::is_invisible(character)
}
