//! Tells when two addresses are the same door, however each was spelt.

use sha2::{Digest, Sha256};

use super::{
    address::Address,
    formats::{Format, Need},
};
use crate::text;

/// Each word is followed by its abbreviation.
const ABBREVIATIONS: &str = "street:st saint:st str:st avenue:ave av:ave road:rd drive:dr lane:ln \
    boulevard:blvd court:ct place:pl terrace:ter square:sq highway:hwy parkway:pkwy crescent:cres \
    circle:cir north:n south:s east:e west:w floor:fl building:bldg";
/// The words that only announce a number.
const FILLERS: &str = "apartment apt flat unit suite ste room rm number no nr";
/// A ZIP code is the same with or without its last four digits.
const ZIP_DIGITS: usize = 5;

/// Returns a key that ignores the recipient, the phone, case, accents, punctuation, the division
/// into lines and common abbreviations. Two flats of one building have different keys.
pub fn match_key(address: &Address) -> [u8; 16] {
    let is_required = Format::of(&address.country).postal_code == Need::Required;
    let area = match address.postal_code.as_deref().filter(|_| is_required) {
        Some(zip) if address.country == "US" => zip.chars().take(ZIP_DIGITS).collect(),
        Some(code) => code.to_owned(),
        None => fold(address.city.trim_end_matches('市')),
    };
    let street = fold(&address.lines.join(" "));
    let hash = Sha256::digest(format!("{}|{area}|{street}", address.country));
    std::array::from_fn(|index| hash[index])
}

fn fold(typed: &str) -> String {
    let visible = text::plain(typed).replace(text::is_invisible, "").replace(['号', '室'], " ");
    let ascii = deunicode::deunicode(&visible).to_lowercase().replace("strasse", "str");
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !FILLERS.split(' ').any(|it| it == *word)).map(abbreviated).collect()
}

fn abbreviated(word: &str) -> &str {
    let mut pairs = ABBREVIATIONS.split_whitespace().filter_map(|pair| pair.split_once(':'));
    pairs.find(|(long, _)| *long == word).map_or(word, |(_, short)| short)
}
