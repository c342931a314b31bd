//! Tests of what the operator runs and sees.

mod nodes;
mod oversight;
mod reconciler;
mod status;
