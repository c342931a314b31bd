//! What every request needs: the caller, translations, and the mapping of errors to responses.

mod address;
mod branch_upload;
mod brief_times;
mod calendar;
mod context;
mod coupon_wording;
mod download;
mod emails;
mod extract;
mod language;
mod localizer;
mod mail_html;
mod offer_times;
mod picture_form;
mod places;
mod problem;
pub mod server_functions;
pub mod sessions;
mod short_links;
mod site;
mod upload;
mod wording;

pub use branch_upload::PastedBranches;
pub use context::{CALLER, Peer, RequestContext, RequestMeta};
pub use extract::{
    AtCampaign, AtClaimable, BranchManagerSession, FormBody, InShop, Item, ManagerSession,
    PathParams, QueryParams, StaffSession,
};
pub use language::Language;
pub use localizer::Texts;
pub use picture_form::PictureForm;
pub use places::guess_country;
pub use problem::{Failure, Problem, ProblemBody, RequestId};
pub use short_links::long_path;
pub use site::{
    SHARED, Settings, Site, campaign_path, claimable_path, logo_path, photo_path, picture_path,
    shop_path,
};
pub use upload::position;
pub use wording::BRANCHES_NAMED;
