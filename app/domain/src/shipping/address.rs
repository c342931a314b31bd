//! A delivery address: its validation, and the way that it is written on a parcel.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    countries,
    formats::{Format, Layout, Need},
    postal_codes, regions,
};
use crate::{
    locale::Locale,
    name,
    refusal::{At, Reason, Refusal},
    text,
};

const MAX_LINES: usize = 3;
const MAX_PART_CHARS: usize = 100;
const MAX_PHONE_CHARS: usize = 40;
const MIN_PHONE_DIGITS: usize = 6;
/// Unicode's main blocks of Latin letters and their modifiers end here.
const LAST_LATIN: char = '\u{2FF}';

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AddressInput {
    /// Who receives the parcel.
    pub name: String,
    /// One to three lines: the street, the building, the flat.
    pub lines: Vec<String>,
    pub city: String,
    /// The state or province, which some countries need.
    pub region: Option<String>,
    /// Most countries need one.
    pub postal_code: Option<String>,
    /// The two-letter code of a country that the sale ships to.
    pub country: String,
    pub phone: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Address {
    pub name: String,
    pub lines: Vec<String>,
    pub city: String,
    pub region: Option<String>,
    pub postal_code: Option<String>,
    pub country: String,
    pub phone: Option<String>,
}

impl Address {
    /// Validates an address by the rules of its country, which must be among those `served`.
    pub fn new(input: &AddressInput, served: &[String]) -> Result<Self, Refusal> {
        let typed = text::line(&input.country, MAX_PART_CHARS).at("country")?;
        let country = countries::find(&typed).ok_or(Reason::UnknownCountry).at("country")?;
        if !served.iter().any(|code| code == country) {
            return Err(Reason::NotShippedThere.at("country"));
        }
        let format = Format::of(country);
        let city = match text::filled(&input.city) {
            None if format.layout == Layout::CityState => {
                countries::name_of(country, Locale::English)
            }
            _ => input.city.as_str(),
        };
        let region = |typed: &str| regions::read(part(typed)?, country);
        let postal_code = |typed: &str| postal_codes::read(typed, country);
        Ok(Self {
            name: part(&input.name).at("name")?,
            lines: street(&input.lines)?,
            city: part(city).at("city")?,
            region: optional(input.region.as_deref(), format.region, &region).at("region")?,
            postal_code: optional(input.postal_code.as_deref(), format.postal_code, &postal_code)
                .at("postal_code")?,
            country: country.to_owned(),
            phone: optional(input.phone.as_deref(), Need::Optional, &phone).at("phone")?,
        })
    }

    /// Returns the lines of a label, from the recipient to the country, whose name is in `locale`.
    pub fn label(&self, locale: Locale) -> Vec<String> {
        let (city, street) = (self.city.as_str(), self.lines.clone());
        let [region, postal] =
            [&self.region, &self.postal_code].map(|it| it.as_deref().unwrap_or_default());
        let line = |parts: &[&str]| {
            Vec::from_iter(parts.iter().copied().filter(|it| !it.is_empty())).join(" ")
        };
        // In Latin letters, an East Asian address too runs from the street up.
        let is_latin = street.iter().all(|it| is_in_latin(it)) && is_in_latin(city);
        let body = match Format::of(&self.country).layout {
            Layout::Chinese if !is_latin => {
                [vec![line(&[region, city])], street, vec![line(&[postal])]].concat()
            }
            Layout::PostalFirst if !is_latin => {
                [vec![line(&[postal, region, city])], street].concat()
            }
            Layout::PostalCity => [street, vec![line(&[postal, city, region])]].concat(),
            Layout::Stacked => {
                [street, [city, region, postal].map(str::to_owned).to_vec()].concat()
            }
            _ => [street, vec![line(&[city, region, postal])]].concat(),
        };
        let country = countries::name_of(&self.country, locale).to_owned();
        let all = [self.name.clone()].into_iter().chain(body).chain([country]);
        all.filter(|it| !it.is_empty()).collect()
    }
}

/// True if a text has no letter of another script. Accents and curly quotes do not count.
fn is_in_latin(written: &str) -> bool {
    text::plain(written).chars().all(|c| !c.is_alphabetic() || c <= LAST_LATIN)
}

/// Validates one part. The line breaks and runs of spaces that come with pasting become one space.
fn part(typed: &str) -> Result<String, Reason> {
    name::parse(&Vec::from_iter(typed.split_whitespace()).join(" "), MAX_PART_CHARS)
}

/// Validates the lines that are not blank.
fn street(typed: &[String]) -> Result<Vec<String>, Refusal> {
    let filled = typed.iter().enumerate().filter(|(_, line)| !says_nothing(line));
    let read = |(index, line): (usize, &String)| part(line).at(&format!("lines[{index}]"));
    let lines: Vec<String> = filled.map(read).collect::<Result<_, _>>()?;
    text::at_least_one(&lines).and_then(|all| text::at_most(all, MAX_LINES)).at("lines")?;
    Ok(lines)
}

/// True for a field that is blank, or has what people type when they have nothing to put there.
fn says_nothing(typed: &str) -> bool {
    let folded = name::fold(typed);
    !folded.contains(char::is_alphanumeric) || ["n/a", "none", "无"].contains(&folded.as_str())
}

fn optional(
    typed: Option<&str>,
    need: Need,
    read: &dyn Fn(&str) -> Result<String, Reason>,
) -> Result<Option<String>, Reason> {
    match typed.filter(|it| !says_nothing(it)).map(str::trim) {
        None if need == Need::Required => Err(Reason::Required),
        filled => filled.map(read).transpose(),
    }
}

/// Keeps a number as it was typed, since it is only for a courier to read.
fn phone(typed: &str) -> Result<String, Reason> {
    let number = text::line(&text::plain(&typed.replace(text::is_invisible, "")), MAX_PHONE_CHARS)?;
    let is_number = number.chars().filter(char::is_ascii_digit).count() >= MIN_PHONE_DIGITS;
    if is_number && !number.contains('@') { Ok(number) } else { Err(Reason::NotPhone) }
}
