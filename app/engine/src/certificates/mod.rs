//! The site's TLS certificate. One job orders and renews it. Every node reads its row each second,
//! and so can answer the authority's challenge and serve the newest certificate.
//!
//! It owns the table `certificates`.

mod background;
mod context;
mod jobs;
mod ordering;
mod resealing;
mod row;
mod schedule;
mod serving;
mod store;
mod watching;

pub use dibs_infra::acme::{AcmeOptions, Cause, Failure};

pub(crate) use self::{
    background::register,
    context::{CertificateState, CertificatesContext},
};
pub use self::{
    resealing::reseal,
    serving::{Status, key_authorization, status, tls_config},
    watching::{retry_now, start},
};
