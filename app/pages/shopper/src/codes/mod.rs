//! Signing in by a code without leaving a shopper's page: to take part, to be reminded, or to keep
//! what a guest has won. `kit::code_form` has the fields.

pub mod keeping;
pub mod prompt;
pub mod requirement;
pub mod steps;
