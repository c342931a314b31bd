//! Code that the pages of drops and offers share: the `Grab` island, what a visitor must do before
//! they get its button, and the forms that are posted without the wasm.

mod failed;
mod posting;
mod reloading;
mod state;
mod wording;

pub use self::{
    failed::Posted,
    posting::{Handled, handle, take_step},
    reloading::refreshing,
    state::{ClaimForm, Visit},
    wording::{guard_facts, words},
};
