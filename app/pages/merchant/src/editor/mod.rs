//! The pages that make a new offer, and the form that creates and edits a coupon.

mod conditions;
mod discount;
mod essentials;
mod fixed;
mod folds;
mod giving;
mod goals;
mod page;
mod parts;
mod posted;
mod presets;
mod saving;
mod tiers;
mod trial;
mod who;

pub(crate) use self::{
    goals::choose_goal,
    parts::{beside_preview, heading_of_new},
    saving::{create, save, show_edit, show_new},
    who::WhoChoices,
};
