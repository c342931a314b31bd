//! The keys with which a shop's own systems call the API.

mod manage;
mod store;

pub(super) use self::store::{AllApiKeys, SWEEP_REVOKED, get};
pub use self::{
    manage::{KeyInput, authorize, create, list, revoke, shop_of},
    store::ApiKey,
};
