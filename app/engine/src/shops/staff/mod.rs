//! The people who work in a shop, and their invitations.

mod manage;
mod store;

pub(super) use self::store::{SWEEP_INVITATIONS, add, is_staffed, post_of, withdraw_all_by};
pub(crate) use self::{manage::leave_all_shops, store::owners};
pub use self::{
    manage::{InvitationInput, accept, invitations, invite, members, offer, remove, withdraw},
    store::{Invitation, Member, Post},
};
