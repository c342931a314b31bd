//! The Redis and MySQL core of Dibs. It knows nothing of HTTP or Leptos.
//!
//! Callers use the [`flows`]. Those call owners, each the only writer of its tables and keys, and
//! both stand on mechanisms, which know no business.

mod engine;
mod error;
pub mod flows;
mod mechanisms;
mod owners;

pub use engine::{Engine, Options};
pub use error::{Error, Result};
pub use mechanisms::{
    clock::Clock,
    keys::Secret,
    paging::{Page, Paged},
};
pub use owners::{
    accounts::Account,
    activity::{Activity, Event},
    sessions::{Session, SessionId},
    shops::Access,
};
