//! Tests of what the operator runs and sees.

mod nodes;
mod oversight;
mod oversight_pages;
mod reconciler;
mod status;
mod workers;
