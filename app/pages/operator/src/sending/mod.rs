//! The pages on which the operator sets and tests mail and texts.

pub mod channel;
mod fields;
mod form;
pub mod overview;
mod summary;
mod testing;
