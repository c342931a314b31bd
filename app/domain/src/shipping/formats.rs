//! What an address is made of in each country, what its parts are called, and their order.

use super::postal_codes;

/// A part of an address that has a field on the form. The country is always asked for first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Name,
    Lines,
    City,
    Region,
    PostalCode,
    Phone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// The country's addresses have no such part. One that is sent anyway is kept.
    Unused,
}

/// The order in which a country writes an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// As in `Portland OR 97205`.
    CityRegionPostal,
    /// As in `10115 Berlin`.
    PostalCity,
    /// The town, the county and the postal code each have a line.
    Stacked,
    /// The country is one city, which is not asked for.
    CityState,
    /// From the province down to the door, with the postal code last.
    Chinese,
    /// From the postal code down to the door.
    PostalFirst,
}

/// One country's form of address. Each label is the key of a message.
#[derive(Clone, Copy)]
pub struct Format {
    pub(super) layout: Layout,
    pub line_labels: [&'static str; 2],
    pub city_label: &'static str,
    pub region: Need,
    pub region_label: &'static str,
    pub postal_code: Need,
    pub postal_label: &'static str,
    /// True if its postal codes have no letters, so that a phone can show its keypad.
    pub is_postal_numeric: bool,
    /// True if its couriers take no parcel without a number to call.
    pub needs_phone: bool,
}

const WITHOUT_POSTAL_CODES: &str = "AE AG AO AW BF BI BJ BO BS BW BZ CD CF CG CI CM DJ DM ER FJ GA GD \
    GM GQ GY HK ML MO MR QA RW SB SC SL SR ST SY TD TG TO TV UG VU YE ZW";
const POSTAL_CODE_BEFORE_CITY: &str =
    "AT BE BG CH CY CZ DE DK EE ES FI FR GR HR HU IS IT LI LT LU MY MX NL NO PL PT RO SE SI SK TR";

impl Format {
    pub fn of(country: &str) -> Self {
        let plain = Self::plain(country);
        let with_region = |region_label| Self { region: Need::Required, region_label, ..plain };
        match country {
            "US" => Self { postal_label: "address-zip", ..with_region("address-state") },
            "CA" | "IT" | "ES" => with_region("address-province"),
            "AU" => Self {
                city_label: "address-suburb",
                postal_label: "address-postcode",
                ..with_region("address-state")
            },
            "BR" | "MX" | "MY" => with_region("address-state"),
            "IN" => Self { postal_label: "address-pin", ..with_region("address-state") },
            "AE" => with_region("address-emirate"),
            "GB" | "NZ" => Self {
                layout: Layout::Stacked,
                city_label: "address-town",
                region: Need::Unused,
                postal_label: "address-postcode",
                ..plain
            },
            "IE" => Self {
                layout: Layout::Stacked,
                city_label: "address-town",
                region_label: "address-county",
                postal_code: Need::Optional,
                postal_label: "address-eircode",
                ..plain
            },
            "HK" => Self { layout: Layout::Stacked, city_label: "address-district", ..plain },
            "GI" | "MC" | "MO" | "SG" | "VA" => {
                Self { layout: Layout::CityState, region: Need::Unused, ..plain }
            }
            "CN" => Self {
                layout: Layout::Chinese,
                line_labels: ["address-district-street", "address-building"],
                postal_code: Need::Optional,
                postal_label: "address-postal-optional",
                needs_phone: true,
                ..with_region("address-province")
            },
            "JP" => Self { layout: Layout::PostalFirst, ..with_region("address-prefecture") },
            "KR" | "TW" => Self { layout: Layout::PostalFirst, ..plain },
            _ => plain,
        }
    }

    /// Returns what follows from a country's postal codes alone.
    fn plain(country: &str) -> Self {
        let is_among = |codes: &str| codes.split_whitespace().any(|code| code == country);
        let (layout, region) = match is_among(POSTAL_CODE_BEFORE_CITY) {
            true => (Layout::PostalCity, Need::Unused),
            false => (Layout::CityRegionPostal, Need::Optional),
        };
        let patterns = postal_codes::patterns(country);
        let (postal_code, postal_label) = match patterns {
            Some(_) => (Need::Required, "address-postal"),
            None if is_among(WITHOUT_POSTAL_CODES) => (Need::Unused, "address-postal-optional"),
            None => (Need::Optional, "address-postal-optional"),
        };
        Self {
            layout,
            line_labels: ["address-street", "address-unit"],
            city_label: "address-city",
            region,
            region_label: "address-region",
            postal_code,
            postal_label,
            is_postal_numeric: patterns.is_some_and(|all| !all.contains(['A', '*'])),
            needs_phone: false,
        }
    }

    /// Lists the parts that the form asks for, in the country's order.
    pub fn parts(&self) -> Vec<Part> {
        use Part::{City, Lines, Name, Phone, PostalCode, Region};
        let order: &[Part] = match self.layout {
            Layout::CityRegionPostal | Layout::Stacked => {
                &[Name, Lines, City, Region, PostalCode, Phone]
            }
            Layout::PostalCity => &[Name, Lines, PostalCode, City, Region, Phone],
            Layout::CityState => &[Name, Lines, PostalCode, Phone],
            Layout::Chinese => &[Name, Phone, Region, City, Lines, PostalCode],
            Layout::PostalFirst => &[Name, PostalCode, Region, City, Lines, Phone],
        };
        let is_used = |part: &Part| match part {
            Region => self.region != Need::Unused,
            PostalCode => self.postal_code != Need::Unused,
            _ => true,
        };
        order.iter().copied().filter(is_used).collect()
    }
}
