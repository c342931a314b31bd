//! The filter that narrows a list of orders or of redemptions.

#![allow(unused_qualifications, reason = "utoipa's macros write them")]

use std::str::FromStr;

use jiff::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    id::BranchId,
    local_time::{self, DayBoundary},
    refusal::{At, Reason, Refusal},
    shop::Shop,
    text,
};

const MAX_SEARCH_CHARS: usize = 300;
/// Fewer characters of a code would match nearly every one.
pub const MIN_PART_CHARS: usize = 3;

/// The filter as it was typed. An empty field narrows nothing.
#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FilterInput {
    /// A code or an order's number, three or more of its characters, or the shop's own reference.
    pub q: Option<String>,
    pub status: Option<String>,
    /// The first day, in the shop's zone, or a time.
    pub from: Option<String>,
    /// The last day, in the shop's zone, or a time, which is exclusive.
    pub until: Option<String>,
    /// A branch's id or name.
    pub branch: Option<String>,
}

/// A checked filter for records whose status is an `S`.
pub struct Filter<S> {
    pub search: Option<String>,
    pub status: Option<S>,
    pub from: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// The branches to show, or `None` for the whole shop.
    pub branches: Option<Vec<BranchId>>,
}

impl FilterInput {
    /// Checks the filter for a caller who may be limited to their `own` branches.
    pub fn check<S: FromStr>(
        &self,
        shop: &Shop,
        own: Option<&[BranchId]>,
    ) -> Result<Filter<S>, Refusal> {
        let time = |typed, edge| local_time::read(typed, &shop.time_zone, edge);
        let from = filled(&self.from).map(|typed| time(typed, DayBoundary::Start));
        let until = filled(&self.until).map(|typed| time(typed, DayBoundary::End));
        let (from, until) = (from.transpose().at("from")?, until.transpose().at("until")?);
        if from.zip(until).is_some_and(|(from, until)| until <= from) {
            return Err(Reason::EndsBeforeStart.at("until"));
        }
        let branches = match shop.find_any_branch(self.branch.as_deref())? {
            Some(id) if own.is_some_and(|own| !own.contains(&id)) => {
                return Err(Reason::NotOwnBranch.at("branch"));
            }
            Some(id) => Some(vec![id]),
            None => own.map(<[BranchId]>::to_vec),
        };
        let search = filled(&self.q).map(|typed| text::line(typed, MAX_SEARCH_CHARS));
        let status =
            filled(&self.status).map(|typed| typed.parse::<S>().map_err(|_| Reason::UnknownStatus));
        Ok(Filter {
            search: search.transpose().at("q")?,
            status: status.transpose().at("status")?,
            from,
            until,
            branches,
        })
    }

    /// Returns each field's name and text, for an address.
    pub fn pairs(&self) -> [(&'static str, &str); 5] {
        let fields = [
            ("q", &self.q),
            ("status", &self.status),
            ("from", &self.from),
            ("until", &self.until),
            ("branch", &self.branch),
        ];
        fields.map(|(name, typed)| (name, filled(typed).unwrap_or_default()))
    }
}

fn filled(typed: &Option<String>) -> Option<&str> {
    typed.as_deref().and_then(text::filled)
}
