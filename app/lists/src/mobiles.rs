//! Tells which country a mobile number is in, which decides whether it may be texted.

use std::collections::BTreeMap;

use phonenumber::metadata::DATABASE;

use crate::{Recipient, Row};

const MAX_CALLING_CODE_DIGITS: usize = 3;

/// Returns the country of a valid number in E.164 form, such as `US`, unless it cannot be a
/// mobile's. It tries only the patterns for mobiles, which is far quicker than parsing the number.
pub fn mobile_country(number: &str) -> Option<&'static str> {
    let digits = number.strip_prefix('+')?;
    let (countries, national) = (1..=MAX_CALLING_CODE_DIGITS).find_map(|length| {
        let (code, national) = digits.split_at_checked(length)?;
        Some((DATABASE.region(&code.parse::<u16>().ok()?)?, national))
    })?;
    countries.into_iter().find(|country| {
        let pattern = DATABASE.by_id(*country).and_then(|it| it.descriptors().mobile());
        pattern.is_some_and(|pattern| pattern.is_match(national))
    })
}

/// Adds to each country's count the rows that go to one of its mobiles, and do not refuse texts.
pub fn count_mobiles(rows: &[Row], counts: &mut BTreeMap<String, u32>) {
    for row in rows.iter().filter(|row| !row.is_opted_out) {
        if let Ok(Recipient::Phone(number)) = &row.recipient
            && let Some(country) = mobile_country(number)
        {
            *counts.entry(country.to_owned()).or_default() += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::mobile_country;

    #[test]
    fn countries_that_share_a_calling_code_are_told_apart_and_only_mobiles_count() {
        for (number, country) in [
            ("+12125550123", Some("US")),
            ("+14165550123", Some("CA")),
            ("+18762101234", Some("JM")),
            ("+447400123456", Some("GB")),
            ("+8613800138000", Some("CN")),
            ("+18005550123", None),
            ("+19002345678", None),
            ("+442079460000", None),
            ("+861012345678", None),
            ("+", None),
        ] {
            assert_eq!(mobile_country(number), country, "{number}");
        }
    }
}
