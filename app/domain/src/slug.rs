//! Slugs: the readable parts of short links, such as `marias` in `/s/marias`.

use pinyin::ToPinyin;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{refusal::Reason, text};

pub const MAX_CHARS: usize = 40;

/// Makes a slug from a name, with pinyin for Chinese. It is empty if the name has no letter or digit.
pub fn suggest(name: &str) -> String {
    let mut spelled = String::new();
    for character in name.nfkc().filter(|c| !"'’‘`ʼ".contains(*c)) {
        // `deunicode` has readings for Chinese too, but rare ones: it spells 咖啡 "ka pei".
        if let Some(syllable) = character.to_pinyin() {
            spelled.extend([" ", syllable.plain().replace('ü', "v").as_str(), " "]);
        } else if character.is_alphanumeric() || is_combining_mark(character) {
            spelled += deunicode::deunicode_char(character).unwrap_or_default();
        } else {
            spelled.push(' ');
        }
    }
    let spelled = spelled.replace('\'', "").to_ascii_lowercase();
    let mut slug = String::new();
    for word in spelled.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()) {
        if slug.is_empty() {
            slug.extend(word.chars().take(MAX_CHARS));
        } else if slug.len() + word.len() < MAX_CHARS {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    slug
}

/// Validates a typed slug: letters, digits and single hyphens between them. Capitals are lowered
/// and spaces become hyphens. It needs a letter, so that it cannot be taken for an id.
pub fn parse(typed: &str) -> Result<String, Reason> {
    let slug = text::plain(typed).to_ascii_lowercase().replace(' ', "-");
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric());
    if slug.is_empty() {
        Err(Reason::Required)
    } else if !slug.split('-').all(is_word) || !slug.bytes().any(|b| b.is_ascii_alphabetic()) {
        Err(Reason::NotSlug)
    } else if slug.len() > MAX_CHARS {
        Err(Reason::TooLong { max: MAX_CHARS as i64 })
    } else {
        Ok(slug)
    }
}

/// Returns a valid slug for a shop of this name. A number above 1 is added to its end.
pub fn for_shop(name: &str, number: u32) -> String {
    let suggested = suggest(name);
    let base = parse(&suggested).unwrap_or_else(|_| suggest(&format!("shop {suggested}")));
    let end = if number > 1 { format!("-{number}") } else { String::new() };
    let start = &base[..base.len().min(MAX_CHARS - end.len())];
    parse(&format!("{}{end}", start.trim_end_matches('-'))).unwrap_or_else(|_| format!("shop{end}"))
}
