//! The countries that a sale ships to, as a merchant types them.

use crate::{locale::Locale, name, place, refusal::Reason, text};

const EUROPEAN_UNION: &str =
    "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK";
/// A list may name a country more than once, so this is more than there are.
const MAX_LISTED: usize = 1_000;
const MAX_QUOTED_CHARS: usize = 60;

/// Each country's everyday names that are not its name in the table of places.
const OTHER_NAMES: [(&str, &str); 11] = [
    ("AE", "uae|阿联酋"),
    ("CN", "mainland china|中国大陆|中国内地|大陆|内地"),
    ("CZ", "czech republic"),
    ("GB", "uk|britain|great britain"),
    ("HK", "hong kong|香港|中国香港"),
    ("KR", "korea"),
    ("MO", "macao|macau|澳门|中国澳门"),
    ("NL", "holland|the netherlands"),
    ("TR", "turkey"),
    ("TW", "中国台湾"),
    ("US", "usa|united states of america"),
];

/// Returns the code of the country that has this code, or this name in either language.
pub fn find(typed: &str) -> Option<&'static str> {
    let wanted = fold(typed);
    if let Some(country) = place::country(&wanted.to_uppercase()) {
        return Some(country.code);
    }
    let by_name = place::countries().iter().find(|country| {
        [Locale::English, Locale::Chinese].iter().any(|it| fold(country.name.of(*it)) == wanted)
    });
    let by_other = OTHER_NAMES.iter().find(|(_, names)| names.split('|').any(|it| it == wanted));
    by_name.map(|country| country.code).or(by_other.map(|(code, _)| *code))
}

fn fold(typed: &str) -> String {
    name::fold(typed).replace('.', "").replace(" and ", " & ")
}

/// Returns a country's name, or its code if it has none.
pub fn name_of(code: &str, locale: Locale) -> &str {
    place::country(code).map_or(code, |country| country.name.of(locale))
}

/// Returns what a country's name is sorted by, which for a Chinese one is its pinyin.
pub fn sort_key(country: &str) -> String {
    deunicode::deunicode(country).to_lowercase()
}

/// True if the codes, which have no repeats, are those of every country.
pub fn is_worldwide(codes: &[String]) -> bool {
    codes.len() == place::countries().len()
}

/// Turns a list of countries and groups into codes, in the order given and without repeats.
pub(super) fn check(listed: &[String]) -> Result<Vec<String>, Reason> {
    let mut codes: Vec<String> = Vec::new();
    for entry in text::at_most(text::at_least_one(listed)?, MAX_LISTED)? {
        let unknown =
            || Reason::NoCountryNamed { name: entry.chars().take(MAX_QUOTED_CHARS).collect() };
        let named: Vec<&str> = match fold(entry).as_str() {
            "eu" | "european union" | "欧盟" => EUROPEAN_UNION.split(' ').collect(),
            "worldwide" | "全球" => place::countries().iter().map(|it| it.code).collect(),
            _ => vec![find(entry).ok_or_else(unknown)?],
        };
        for code in named {
            if !codes.iter().any(|known| known == code) {
                codes.push(code.to_owned());
            }
        }
    }
    Ok(codes)
}

/// Splits what was typed into one field.
pub(crate) fn split(typed: &str) -> Vec<String> {
    let plain = text::plain(typed);
    plain.split([',', ';', '、', '\n']).filter_map(text::filled).map(str::to_owned).collect()
}

/// Writes codes as the text that [`split`] and [`check`] turn back into them.
pub(crate) fn typed(codes: &[String], locale: Locale) -> String {
    let (everywhere, comma) = match locale {
        Locale::English => ("Worldwide", ", "),
        Locale::Chinese => ("全球", "、"),
    };
    if is_worldwide(codes) {
        return everywhere.to_owned();
    }
    let names = codes.iter().map(|code| match name_of(code, locale) {
        // A name with a comma would be read back as two countries, so its code is used.
        known if known.contains([',', '、']) => code.as_str(),
        known => known,
    });
    Vec::from_iter(names).join(comma)
}
