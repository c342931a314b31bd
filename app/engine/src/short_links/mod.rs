//! Short, readable addresses for published offers, such as `/s/marias/friday-coffee`.
//!
//! It owns the table `short_links`. An offer gets its slug from its name when its link is first
//! asked for, and keeps it when it is renamed, since the link may be printed by then.

mod context;
mod links;
mod store;

pub(crate) use self::context::{LinkCaches, ShortLinksContext};
pub use self::links::{find, recent_slug, slug};
