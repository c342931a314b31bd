//! A parcel's carrier and tracking number.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    name,
    refusal::{At, Reason, Refusal},
    text,
};

const MAX_CARRIER_CHARS: usize = 50;
const MAX_NUMBER_CHARS: usize = 100;

/// The start of a carrier's name, and the address to which a tracking number is added.
const TRACKING_PAGES: [(&str, &str); 6] = [
    ("australia post", "https://auspost.com.au/mypost/track/#/details/"),
    ("dhl", "https://www.dhl.com/global-en/home/tracking.html?tracking-id="),
    ("fedex", "https://www.fedex.com/fedextrack/?trknbr="),
    ("royal mail", "https://www.royalmail.com/track-your-item#/tracking-results/"),
    ("ups", "https://www.ups.com/track?tracknum="),
    ("usps", "https://tools.usps.com/go/TrackConfirmAction?tLabels="),
];

#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TrackingInput {
    /// Such as `UPS`, in up to 50 characters.
    pub carrier: Option<String>,
    /// The carrier's number for the parcel, in up to 100 characters.
    pub tracking: Option<String>,
}

/// Who carries a parcel, and under which number. It is hashed for idempotency keys, so keep the names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tracking {
    pub carrier: Option<String>,
    pub number: Option<String>,
}

impl Tracking {
    pub fn new(input: &TrackingInput) -> Result<Self, Refusal> {
        let carrier = read(input.carrier.as_deref(), MAX_CARRIER_CHARS).at("carrier")?;
        let number = read(input.tracking.as_deref(), MAX_NUMBER_CHARS).at("tracking")?;
        if number.as_deref().is_some_and(is_in_scientific_notation) {
            return Err(Reason::TrackingRounded.at("tracking"));
        }
        Ok(Self { carrier, number })
    }

    /// True if both have the same number, or both have none. Case and spaces do not count.
    pub fn has_number_of(&self, other: &Self) -> bool {
        let fold = |it: &Self| it.number.as_ref().map(|it| it.replace(' ', "").to_uppercase());
        fold(self) == fold(other)
    }

    /// Returns the parcel's page at its carrier, if that is a known one.
    pub fn link(&self) -> Option<String> {
        let carrier = format!("{} ", name::fold(self.carrier.as_deref()?));
        let number = self.number.as_deref()?.replace([' ', '-'], "");
        let (_, page) =
            TRACKING_PAGES.iter().find(|(it, _)| carrier.starts_with(&format!("{it} ")))?;
        number.chars().all(|c| c.is_ascii_alphanumeric()).then(|| format!("{page}{number}"))
    }
}

fn read(typed: Option<&str>, max_chars: usize) -> Result<Option<String>, Reason> {
    let plain = text::plain(&typed.unwrap_or_default().replace(text::is_invisible, ""));
    let words = Vec::from_iter(plain.split_whitespace()).join(" ");
    text::filled(&words).map(|it| text::line(it, max_chars)).transpose()
}

/// True for a number such as `9.4001E+21`, which is all that a spreadsheet keeps of a long one.
fn is_in_scientific_notation(number: &str) -> bool {
    number.contains(['e', 'E'])
        && number.contains(['.', ',', '+'])
        && number.replace(',', ".").parse::<f64>().is_ok()
}
