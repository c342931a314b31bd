//! The mail server and the provider of texts, as the operator types them into a form.

mod fields;
mod provider;
mod settings;

pub use self::{
    provider::{Channel, Provider},
    settings::{Fields, ProviderSettings, SECRET_FIELD},
};
