//! What every request needs: the caller, translations, and the mapping of errors to responses.

mod address;
mod calendar;
mod download;
mod extract;
mod language;
mod letters;
mod localizer;
mod problem;
pub mod sessions;
mod site;
mod upload;
mod visit;
mod wording;

pub use extract::{AtCampaign, AtClaimable, Fields, InShop, Item, Member, Params, Route, Staff};
pub use language::Language;
pub use problem::{Failure, Problem, ProblemBody, RequestId};
pub use site::{
    SHARED, Settings, Site, campaign_path, claimable_path, logo_path, picture_path, shop_path,
};
pub use upload::position;
pub use visit::{Arrival, CALLER, Peer, Visit};
