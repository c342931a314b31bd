//! Shops and their branches, with validation of time zones and countries.

use std::sync::LazyLock;

use isocountry::CountryCode;
use jiff::{
    Timestamp,
    civil::Date,
    tz::{TimeZone, TimeZoneDatabase},
};
use serde::{Deserialize, Serialize};

use crate::{
    colour::Colour,
    id::{BranchId, PictureId, ShopId},
    locale::Locale,
    money::Currency,
    name,
    refusal::{At, Code, Reason, Refusal},
    text,
};

pub const MAX_NAME_CHARS: usize = 100;
/// The most branches that a shop may have, counting closed ones.
pub const MAX_BRANCHES: usize = 2_000;
/// ISO 3166 has assigned Kosovo no code. CLDR, banks and phone number data all use this one.
const KOSOVO: (&str, &str) = ("XK", "Kosovo");

static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

#[derive(Clone, Debug, Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShopInput {
    pub name: String,
    pub currency: String,
    pub time_zone: String,
    pub country: String,
    /// Of its mail; by default, Chinese for a shop in China and English elsewhere.
    pub language: Option<String>,
    /// The username of the merchant that the operator opens the shop for; else the caller.
    pub owner: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Shop {
    pub id: ShopId,
    pub name: String,
    pub currency: Currency,
    pub time_zone: TimeZone,
    /// The country's ISO 3166-1 alpha-2 code.
    pub country: String,
    pub language: Locale,
    pub colour: Option<Colour>,
    pub logo: Option<PictureId>,
    /// True if the operator has suspended the shop.
    pub is_suspended: bool,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub id: BranchId,
    pub name: String,
    /// It keeps its name for the records, and takes no more redemptions.
    pub is_closed: bool,
}

/// Returns the refusal for whatever acts for a suspended shop or buys from it.
pub fn suspended() -> Refusal {
    Code::Forbidden.because(Reason::ShopSuspended)
}

impl Shop {
    pub fn new(id: ShopId, input: &ShopInput) -> Result<Self, Refusal> {
        let country = country(&input.country).at("country")?;
        let language = match input.language.as_deref().and_then(text::filled) {
            Some(tag) => Locale::from_tag(tag).ok_or(Reason::UnknownLanguage).at("language")?,
            None if country == "CN" => Locale::Chinese,
            None => Locale::English,
        };
        Ok(Self {
            id,
            name: name::parse(&input.name, MAX_NAME_CHARS).at("name")?,
            currency: Currency::parse(&input.currency).at("currency")?,
            time_zone: time_zone(&input.time_zone).at("time_zone")?,
            country,
            language,
            colour: None,
            logo: None,
            is_suspended: false,
            branches: Vec::new(),
        })
    }

    pub fn require_active(&self) -> Result<(), Refusal> {
        if self.is_suspended { Err(suspended()) } else { Ok(()) }
    }

    pub fn day(&self, time: Timestamp) -> Date {
        self.time_zone.to_datetime(time).date()
    }

    pub fn branch(&self, id: BranchId) -> Option<&Branch> {
        self.branches.iter().find(|branch| branch.id == id)
    }

    pub fn open_branches(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|branch| !branch.is_closed)
    }

    pub fn find_branch(&self, typed: Option<&str>) -> Result<Option<BranchId>, Refusal> {
        let branch = self.find_any_branch(typed)?;
        self.require_open(branch).map(|()| branch)
    }

    /// Finds a branch by id or name, even a closed one. In a shop with no branches, any text gives
    /// `None`.
    pub fn find_any_branch(&self, typed: Option<&str>) -> Result<Option<BranchId>, Refusal> {
        let Some(typed) = typed.and_then(text::filled).filter(|_| !self.branches.is_empty()) else {
            return Ok(None);
        };
        let id = typed.parse().ok();
        let exact = self.branches.iter().find(|b| Some(b.id) == id || b.name == typed);
        let found = exact.or_else(|| {
            let folded = name::fold(typed);
            self.branches.iter().find(|branch| name::fold(&branch.name) == folded)
        });
        Ok(Some(found.ok_or(Reason::UnknownBranch).at("branch")?.id))
    }

    pub fn require_open(&self, branch: Option<BranchId>) -> Result<(), Refusal> {
        let is_closed =
            branch.and_then(|id| self.branch(id)).is_some_and(|branch| branch.is_closed);
        if is_closed { Err(Reason::UnknownBranch.at("branch")) } else { Ok(()) }
    }

    pub fn zone_name(&self) -> &str {
        self.time_zone.iana_name().unwrap_or_default()
    }
}

/// Finds a zone in the database that is built into Dibs, so that every node has the same zones and
/// the same rules. `TimeZone::get` would ask the system, whose database may lack some.
pub fn time_zone(typed: &str) -> Result<TimeZone, Reason> {
    let zone = ZONES.get(&text::plain(typed).replace(' ', "_")).ok();
    let is_a_place = |zone: &TimeZone| zone.iana_name().is_some_and(|name| name != "Factory");
    zone.filter(is_a_place).ok_or(Reason::UnknownTimeZone)
}

pub fn country(typed: &str) -> Result<String, Reason> {
    let code = text::plain(typed).to_ascii_uppercase();
    if countries().any(|(known, _)| known == code) { Ok(code) } else { Err(Reason::UnknownCountry) }
}

/// Lists every country's code and English name.
pub fn countries() -> impl Iterator<Item = (&'static str, &'static str)> {
    CountryCode::iter().map(|country| (country.alpha2(), country.name())).chain([KOSOVO])
}

/// Lists the time zones that are named for a place.
pub fn time_zones() -> impl Iterator<Item = String> {
    const REGIONS: [&str; 9] = [
        "Africa",
        "America",
        "Arctic",
        "Asia",
        "Atlantic",
        "Australia",
        "Europe",
        "Indian",
        "Pacific",
    ];
    let names = ZONES.available().map(|name| name.to_string());
    names.filter(|name| name.split_once('/').is_some_and(|(region, _)| REGIONS.contains(&region)))
}
