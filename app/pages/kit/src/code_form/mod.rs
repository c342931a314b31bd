//! The form with which someone proves an address or a number: first the address, then the six
//! digits that were sent to it. It posts to the page that shows it, and needs no JavaScript.
//!
//! A page renders [`CodeForm::new`] with [`CodeForm::view`]. Its handler reads a [`Posted`] and
//! calls [`submit`], which sends the code and gives back the form to show next. Once digits are
//! typed it gives back a `CodeAttempt` instead, for the page to sign in with or use as proof. If
//! that is refused, the page shows [`CodeForm::refused`].
//!
//! The form's fields are `step`, `to`, `code_id`, `code` and `solution`.

mod resuming;
mod state;
mod submitting;
mod views;
mod ways;

pub use self::{
    state::{Accepts, CodeForm, Posted},
    submitting::{Outcome, submit},
    views::Placement,
    ways::{deliverable, remindable},
};
