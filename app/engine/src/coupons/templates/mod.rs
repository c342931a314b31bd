//! Templates: the kinds of coupon that a merchant defines and publishes.

pub(crate) mod automatic;
mod cache;
mod changes;
mod deleting;
mod drafts;
mod events;
mod locked;
pub mod photos;
mod reads;
mod row;
mod skus;
mod store;
mod views;

pub use self::store::Listing;
pub(super) use self::{
    cache::published,
    row::{TemplateKey, from_row},
    store::{in_shop, listed},
};
pub(crate) use self::{
    cache::{reconcile, with_ids},
    deleting::hold,
    locked::LockedTemplate,
    row::note_change,
    store::{current, has_public_code, many},
};
pub use self::{
    changes::{edit, edit_with_photo, restock, step},
    deleting::delete_draft,
    drafts::{create, create_with_photo, duplicate},
    reads::{get, list, product_names, sendable},
    skus::{SkuSpellings, sku_spellings},
    views::{CouponDetails, DropView, PublishedTemplate, TemplateWithStock},
};
