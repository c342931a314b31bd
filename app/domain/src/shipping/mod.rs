//! Shipping: how a sale's goods reach their buyers, delivery addresses, and tracking numbers.

mod address;
mod address_form;
pub mod countries;
mod delivery;
mod formats;
mod matching;
mod parcel;
mod postal_codes;
mod regions;
mod tracking;

pub use self::{
    address::{Address, AddressInput},
    address_form::AddressForm,
    delivery::{Delivery, Method},
    formats::{Format, Need, Part},
    matching::match_key,
    parcel::{KEPT_DAYS_AFTER_SHIPPING, Parcel, address_expiry, check_address_is_open},
    tracking::{Tracking, TrackingInput},
};
