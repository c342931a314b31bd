//! The people who work in a shop, and their invitations.

mod invitation_store;
mod inviting;
mod manage;
mod post;
mod store;

pub use self::{
    invitation_store::Invitation,
    inviting::{InvitationInput, accept, invitations, invite, joined_by, offer, withdraw},
    manage::{PostChange, change, member, members, remove},
    post::Post,
    store::Member,
};
pub(super) use self::{
    invitation_store::{SWEEP_INVITATIONS, withdraw_all_by},
    store::{add, is_staffed, post_of},
};
pub(crate) use self::{manage::leave_all_shops, store::owners};
