//! The people who work in a shop, and their invitations.

mod inviting;
mod manage;
mod post;
mod store;

pub(super) use self::store::{SWEEP_INVITATIONS, add, is_staffed, post_of, withdraw_all_by};
pub use self::{
    inviting::{InvitationInput, accept, invitations, invite, joined_by, offer, withdraw},
    manage::{PostChange, change, member, members, remove},
    post::Post,
    store::{Invitation, Member},
};
pub(crate) use self::{manage::leave_all_shops, store::owners};
