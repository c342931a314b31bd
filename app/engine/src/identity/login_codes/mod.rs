//! One-time codes, by mail or text, which prove an address or a number and sign its owner in.
//!
//! It owns the table `login_codes`, whose rows are also what the limits count. So all nodes share
//! those, and Redis holds none. Asking for a code reads no account, and so reveals none. To follow
//! a code, read `requesting`, `delivery`, `redeeming` and `opening`, in that order.

mod bot_check;
mod caps;
mod checker;
mod code;
mod delivery;
mod history;
mod id;
mod jobs;
mod limits;
mod opening;
mod queues;
mod redeeming;
mod requesting;
mod requests;
mod spending;
mod store;

pub use self::{
    bot_check::challenge,
    code::{LIFETIME, digits},
    delivery::{CodeMail, CodeMessage},
    id::{CodeAttempt, CodeId},
    requesting::request,
    requests::{Caller, CodeRequest, CodeSender, SignedIn},
};
pub(crate) use self::{delivery::register, queues::CodeQueues, redeeming::redeem, spending::spend};
pub(super) use self::{
    id::{read_digits, without_fillers},
    spending::spend_own,
    store::erase_of_account,
};
