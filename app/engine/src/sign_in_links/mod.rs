//! Sign-in links, by which a shop's own site or app brings its customer in with no typing.
//!
//! It owns the tables `shop_customers` and `used_sign_in_links`. Making a link stores nothing. The
//! session that it opens is that shop's customer, and counts nowhere else.

mod background;
mod batch;
mod context;
mod link;
mod making;
mod redeeming;
mod store;

pub(crate) use self::{
    background::register,
    context::{LinkQueue, SignInLinksContext},
};
pub use self::{
    link::{BrowserId, LIFETIME},
    making::make,
    redeeming::{Preview, preview, redeem},
};
