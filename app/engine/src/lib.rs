//! The Redis and MySQL core of Dibs. It knows nothing of HTTP or Leptos.
//!
//! Callers use the [`flows`]. Those call owners, each the only writer of its tables and keys, and
//! both stand on mechanisms, which know no business.

mod engine;
mod error;
pub mod flows;
mod localizer;
mod mechanisms;
mod owners;
pub mod shapes;

pub use engine::{Engine, Options};
pub use error::{Error, Result};
pub use localizer::{Letter, Localizer};
pub use mechanisms::{
    alerts::{Alerts, Digest, Trouble},
    backup,
    clock::Clock,
    db::for_the_crowd,
    files::Download,
    keys::Secret,
    leases::{Lease, Leases},
    list_reader,
    mailer::MailOptions,
    migrate::check as check_schema,
    paging::{Page, Paged},
    poster::use_ring_for_tls,
    redis::RedisSite,
};
pub use owners::{
    accounts::Account,
    activity::{Activity, Event},
    auth::{ManagerAuth, StaffAuth},
    sessions::{Session, SessionId},
};
