//! What a cell's text looks like, before it is parsed.

use dibs_domain::text;

/// No cell of addresses or numbers needs to be longer, however it is formatted.
const MAX_CELL_BYTES: usize = 600;
/// Fewer digits than this are no attempt at a phone number.
const MIN_ATTEMPT_DIGITS: usize = 5;
/// A piece of a cell is taken for a phone number of its own only if it has this many digits.
const MIN_PHONE_DIGITS: usize = 7;

/// What people and programs write for "no value", besides mere punctuation and zeros.
const PLACEHOLDERS: &str = "n/a n.a. k.a. null none nil undefined unknown missing yes no true false \
    无 無 暂无 没有 空 未知 未填 未填写 未绑定 是 否";
/// The mailboxes that tills are given for a customer who has no address.
const PLACEHOLDER_MAILBOXES: &str = "none null unknown noemail no-email nomail noreply no-reply";

/// True if `word` is one of the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Returns a text's letters and digits, in lower case.
pub fn compact(cell: &str) -> String {
    bare(cell).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Strips the invisible marks that come with pasting, and the quotes and prefixes that make a
/// spreadsheet keep a number as text. A cell that is too long becomes one that is valid as nothing.
pub fn bare(cell: &str) -> String {
    let cell = cell.trim();
    if cell.len() > MAX_CELL_BYTES {
        return "too\nlong @".to_owned();
    }
    let is_invisible = |c: char| match c {
        ' '..='~' => false,
        _ => text::is_invisible(c) || (c.is_control() && !c.is_whitespace()),
    };
    let cell = cell.replace(is_invisible, "");
    let cell = if cell.is_ascii() { cell } else { text::plain(&cell) };
    cell.trim().trim_start_matches(['=', '`']).trim_matches(['"', '\'']).trim().to_owned()
}

/// True if a bare cell is empty, or says that there is no value.
pub fn is_placeholder(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    match cell.split_once('@') {
        Some((mailbox, _)) => is_among(mailbox, PLACEHOLDER_MAILBOXES),
        None => {
            !cell.contains(|c: char| c.is_alphanumeric() && c != '0')
                || is_among(cell.trim_matches(['#', '(', ')', '<', '>', '[', ']']), PLACEHOLDERS)
        }
    }
}

/// True if a bare cell has an `@`, or is a word with a dot in it, as is an address that lost its `@`.
pub fn looks_like_address(cell: &str) -> bool {
    let is_dotted =
        || cell.trim_end_matches('.').contains('.') && cell.contains(char::is_alphabetic);
    cell.contains('@') || (is_dotted() && !cell.contains(char::is_whitespace))
}

/// True if a bare cell has enough digits for a phone number, and not just one of them repeated.
pub fn looks_like_number(cell: &str) -> bool {
    let first = digits(cell).next();
    digits(cell).count() >= MIN_ATTEMPT_DIGITS && digits(cell).any(|digit| Some(digit) != first)
}

pub fn digits(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(u8::is_ascii_digit)
}

/// Splits a bare cell into values, if every piece of it looks like a whole address or number.
/// Slashes and spaces are tried last, since they also occur inside one value.
pub fn several_values(cell: &str) -> Option<Vec<&str>> {
    ["", "/", "/ "].into_iter().find_map(|more| {
        let is_separator = |c| ",;|\t\r\n、".contains(c) || more.contains(c);
        let pieces = cell.split(":::").flat_map(|piece| piece.split(is_separator)).map(str::trim);
        let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
        let is_whole =
            |piece: &&str| piece.contains('@') || digits(piece).count() >= MIN_PHONE_DIGITS;
        (pieces != [cell] && !pieces.is_empty() && pieces.iter().all(is_whole)).then_some(pieces)
    })
}
