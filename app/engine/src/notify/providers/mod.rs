//! The mail server and the provider of texts that the operator sets on their page.
//!
//! Each channel's settings are sealed in MySQL, and every node polls them. A node on which a
//! variable sets a channel ignores them. The callers check that it is the operator who asks.

mod applying;
mod changing;
mod resealing;
mod state;
mod store;
mod testing;
mod view;

pub(crate) use self::{
    applying::{refresh, start_polling},
    changing::change,
    state::ProviderState,
    testing::test,
    view::view,
};
pub use self::{
    resealing::reseal,
    view::{ChannelView, Source},
};
