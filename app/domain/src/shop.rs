//! Shops and their branches, with validation of time zones and countries.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

pub use crate::place::time_zone;
use crate::{
    colour::Colour,
    former_zones::FormerZones,
    id::{BranchId, PictureId, ShopId},
    locale::Locale,
    money::Currency,
    name, place,
    refusal::{At, Code, Reason, Refusal},
    text,
};

pub const MAX_NAME_CHARS: usize = 100;
/// The most branches that a shop may have, counting closed ones.
pub const MAX_BRANCHES: usize = 2_000;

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
    /// Opens a test shop, for good: it is never listed, takes only a Stripe test key, and shows its
    /// mail and texts in place of sending them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_test: bool,
}

#[derive(Clone, Debug)]
pub struct Shop {
    pub id: ShopId,
    pub name: String,
    /// Its part of its short address, `/s/{slug}`.
    pub slug: String,
    pub currency: Currency,
    pub time_zone: TimeZone,
    pub former_zones: FormerZones,
    /// The country's ISO 3166-1 alpha-2 code.
    pub country: String,
    pub language: Locale,
    pub colour: Option<Colour>,
    pub logo: Option<PictureId>,
    /// True if its offers are shown on the site's front page.
    pub is_listed: bool,
    /// True if the operator has suspended the shop.
    pub is_suspended: bool,
    /// True if it was opened as a test shop. That never changes.
    pub is_test: bool,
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
    /// Validates a new shop. Its id stands in for its slug until it is given one.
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
            former_zones: FormerZones::default(),
            slug: id.to_string(),
            country,
            language,
            colour: None,
            logo: None,
            is_listed: !input.is_test,
            is_suspended: false,
            is_test: input.is_test,
            branches: Vec::new(),
        })
    }

    pub fn require_active(&self) -> Result<(), Refusal> {
        if self.is_suspended { Err(suspended()) } else { Ok(()) }
    }

    /// Returns the day on which a moment is counted, by the zone that the shop had at that moment.
    pub fn day(&self, time: Timestamp) -> Date {
        self.former_zones.at(time, &self.time_zone).to_datetime(time).date()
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

pub fn country(typed: &str) -> Result<String, Reason> {
    let code = text::plain(typed).to_ascii_uppercase();
    place::country(&code).map(|found| found.code.to_owned()).ok_or(Reason::UnknownCountry)
}
