//! What every request needs: the caller, translations, and the mapping of errors to responses.

mod account_changes;
mod address;
mod branch_upload;
mod brief_times;
mod calendar;
mod code_messages;
mod context;
mod coupon_wording;
mod discount_wording;
mod download;
mod emails;
mod embed;
mod extract;
mod language;
mod list_form;
mod localizer;
mod login_codes;
mod mail_html;
mod mail_values;
mod member_lists;
mod offer_times;
mod own_codes;
mod payments;
mod picture_form;
mod places;
mod problem;
pub mod second_factor;
pub mod server_functions;
mod session_cookie;
pub mod sessions;
mod shipping;
mod shop_pages;
mod short_links;
pub mod sign_in_links;
mod signing_in;
mod site;
mod sms;
mod test_message;
mod test_shop_paths;
mod upload;
mod who_warnings;
mod wording;

pub use branch_upload::PastedBranches;
pub use context::{CALLER, Peer, RequestContext, RequestMeta};
pub use extract::{
    AtCampaign, AtClaimable, BranchManagerSession, FormBody, InShop, Item, ManagerSession,
    PathParams, QueryParams, StaffSession,
};
pub use language::Language;
pub use list_form::position;
pub use localizer::Texts;
pub use picture_form::{PictureForm, PicturesForm};
pub use places::guess_country;
pub use problem::{Failure, Problem, ProblemBody, RequestId};
pub use short_links::long_path;
pub use site::{
    SHARED, Settings, Site, campaign_path, claimable_path, logo_path, photo_path, picture_path,
    picture_path_of, shop_path, sizes_path,
};
pub use test_shop_paths::TestShopPaths;
pub use wording::BRANCHES_NAMED;
